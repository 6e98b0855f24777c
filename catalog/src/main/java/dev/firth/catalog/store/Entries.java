package dev.firth.catalog.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.formats.Json;
import dev.firth.query.Name;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The store's entries, and the way to its other tables, over one connection. */
public final class Entries {
    private static final String SELECT = "SELECT id, parent, kind, name, revision, body FROM firth_entries WHERE ";
    private static final int IDS_AT_ONCE = 500;

    private final Jdbc jdbc;

    public Entries(Jdbc jdbc) {
        this.jdbc = jdbc;
    }

    public States states() {
        return new States(jdbc);
    }

    public Jdbc jdbc() {
        return jdbc;
    }

    /** Of this kind, or of another in its scope. */
    public @Nullable Entry find(String parent, Entry.Kind kind, String name) throws SQLException {
        // PostgreSQL fails on a NUL, which no name has.
        return name.indexOf(0) >= 0
                ? null
                : first(select("parent = ? AND scope = ? AND name = ?", parent, kind.scope, name));
    }

    /** By any spelling of a name that was typed in a statement. */
    public @Nullable Entry find(String parent, Entry.Kind kind, Name name) throws SQLException {
        for (String spelling : name.spellings()) {
            Entry entry = find(parent, kind, spelling);
            if (entry != null) {
                return entry;
            }
        }
        return null;
    }

    /** Of what is in no database, by a name from outside a statement: exact, or else taken as an unquoted one. */
    public @Nullable Entry findTop(Entry.Kind kind, String name) throws SQLException {
        Entry exact = find(Entry.ROOT, kind, name);
        return exact != null ? exact : find(Entry.ROOT, kind, new Name(name, false));
    }

    /** Those whose names differ from this one in the case of ASCII letters, or not at all. */
    public List<Entry> findInAnyCase(String parent, Entry.Kind kind, String name) throws SQLException {
        return select("parent = ? AND scope = ? AND lower(name) = lower(?)", parent, kind.scope, name);
    }

    public @Nullable Entry withId(@Nullable String id) throws SQLException {
        return id == null ? null : first(select("id = ?", id));
    }

    /** Those of these that exist. */
    public List<Entry> withIds(Collection<String> ids) throws SQLException {
        List<String> all = List.copyOf(ids);
        List<Entry> found = new ArrayList<>();
        for (int from = 0; from < all.size(); from += IDS_AT_ONCE) {
            List<String> some = all.subList(from, Math.min(all.size(), from + IDS_AT_ONCE));
            found.addAll(select("id IN " + Jdbc.marks(some), some.toArray()));
        }
        return found;
    }

    /** From the entry's database, or from the entry itself if it is in none. */
    public Trail trail(Entry entry) throws SQLException {
        Entry parent = withId(entry.parent());
        return parent == null ? Trail.of(entry) : trail(parent).to(entry);
    }

    public List<Entry> children(String parent) throws SQLException {
        return select("parent = ?", parent);
    }

    /** What lies below, at any depth, each before what it holds. */
    public List<Trail> below(Trail top) throws SQLException {
        List<Trail> trails = new ArrayList<>();
        for (Entry child : children(top.last().id())) {
            trails.add(top.to(child));
            if (child.kind() == Entry.Kind.NAMESPACE) {
                trails.addAll(below(top.to(child)));
            }
        }
        return trails;
    }

    public List<Entry> all(Entry.Kind kind) throws SQLException {
        return select("kind = ?", kind.stored);
    }

    /** Those whose bodies have this value under a key that starts with {@link Entry#USES}. */
    public List<Entry> using(String used) throws SQLException {
        return select("id IN (SELECT entry FROM firth_uses WHERE used = ?)", digest(used));
    }

    /** It changes whenever the set of tables to refresh, or how to refresh one, may have. */
    public long generation() throws SQLException {
        return jdbc.select(row -> row.getLong(1), "SELECT generation FROM firth_generation")
                .get(0);
    }

    public void insert(Entry entry) throws SQLException {
        jdbc.edit(
                "INSERT INTO firth_entries (id, parent, scope, kind, name, revision, body) VALUES (?, ?, ?, ?, ?, ?, ?)",
                entry.id(),
                entry.parent(),
                entry.kind().scope,
                entry.kind().stored,
                entry.name(),
                entry.revision(),
                Json.write(entry.body()));
        changed(entry, entry.body());
    }

    /** False if the entry is gone, or no longer has the revision that it was read with. */
    public boolean replace(Entry entry) throws SQLException {
        boolean replaced = jdbc.edit(
                "UPDATE firth_entries SET parent = ?, name = ?, body = ?, revision = revision + 1"
                        + " WHERE id = ? AND revision = ?",
                entry.parent(),
                entry.name(),
                Json.write(entry.body()),
                entry.id(),
                entry.revision());
        if (replaced) {
            changed(entry, entry.body());
        }
        return replaced;
    }

    /** With its grants and its history, but not its children. */
    public void delete(Entry entry) throws SQLException {
        jdbc.edit("DELETE FROM firth_entries WHERE id = ?", entry.id());
        jdbc.edit("DELETE FROM firth_grants WHERE object = ? OR grantee = ?", entry.id(), entry.id());
        jdbc.change("DELETE FROM firth_refreshes WHERE entry = ?", entry.id());
        jdbc.change("DELETE FROM firth_freshness WHERE entry = ?", entry.id());
        states().remove(entry.id());
        changed(entry, Map.of());
    }

    private void changed(Entry entry, Map<String, String> body) throws SQLException {
        jdbc.change("DELETE FROM firth_uses WHERE entry = ?", entry.id());
        for (String used : new TreeSet<>(Entry.below(body, Entry.USES).values())) {
            jdbc.change("INSERT INTO firth_uses VALUES (?, ?)", entry.id(), digest(used));
        }
        if (entry.kind().isFollowed()
                || Set.of(Entry.Kind.VOLUME, Entry.Kind.INTEGRATION, Entry.Kind.DATABASE)
                        .contains(entry.kind())) {
            jdbc.change("UPDATE firth_generation SET generation = generation + 1");
        }
    }

    /** A location may be longer than PostgreSQL can index. */
    private static String digest(String used) {
        return UUID.nameUUIDFromBytes(used.getBytes(UTF_8)).toString();
    }

    /** Sorted here, since the two databases collate differently. */
    private List<Entry> select(String condition, Object... values) throws SQLException {
        List<Entry> entries = jdbc.select(
                row -> new Entry(
                        row.getString(1),
                        row.getString(2),
                        Entry.Kind.ofStored(row.getString(3)),
                        row.getString(4),
                        row.getLong(5),
                        Jdbc.texts(row.getString(6))),
                SELECT + condition,
                values);
        entries.sort(Comparator.comparing(Entry::name));
        return entries;
    }

    private static @Nullable Entry first(List<Entry> entries) {
        return entries.isEmpty() ? null : entries.get(0);
    }
}
