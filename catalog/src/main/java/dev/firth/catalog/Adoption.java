package dev.firth.catalog;

import dev.firth.catalog.store.Entries;
import dev.firth.catalog.store.Entry;
import dev.firth.catalog.store.Store;
import dev.firth.catalog.store.Trail;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.TableIdentifier;
import org.jspecify.annotations.Nullable;

/**
 * Makes a linked database's entries agree with sightings. A table that was renamed keeps its entry, and so its grants.
 * One that took another's name never inherits that one's.
 */
record Adoption(LinkedCatalog linked) {
    /** So that no other writer waits long. */
    private static final int IN_ONE_TRANSACTION = 250;

    /** Under which {@link Entries#using} finds a table of this database. */
    static String key(Entry database, String identity) {
        return database.id() + " " + identity;
    }

    /** Returns the entries that are new, or whose state is. What changed in the store meanwhile is left as it is. */
    List<Entry> apply(List<Sighting> sightings) {
        List<Sighting> loose = sightings.stream()
                .filter(sighting -> sighting.before().entry() != null && !sighting.keepsEntry())
                .toList();
        List<Sighting> news = sightings.stream().filter(this::isNews).toList();
        if (!loose.isEmpty()) {
            write(entries -> rehome(entries, loose, news));
        }
        List<Entry> changed = new ArrayList<>();
        for (int from = 0; from < news.size(); from += IN_ONE_TRANSACTION) {
            List<Sighting> some = news.subList(from, Math.min(news.size(), from + IN_ONE_TRANSACTION));
            changed.addAll(write(entries -> {
                List<Entry> settled = new ArrayList<>();
                for (Sighting sighting : some) {
                    Stream.ofNullable(settle(entries, sighting)).forEach(settled::add);
                }
                return settled;
            }));
        }
        return changed;
    }

    /** Refuses once the database has been altered or dropped, since the sightings were made under its old rules. */
    <T> T write(Store.Work<T> work) {
        return linked.store().write(entries -> {
            if (!linked.database().equals(entries.withId(linked.database().id()))) {
                throw new FirthException(
                        ErrorCode.PUBLISH_CONTENDED, "The linked database was changed meanwhile", "Try again");
            }
            return work.run(entries);
        });
    }

    private boolean isNews(Sighting sighting) {
        Entry entry = sighting.before().entry();
        return !sighting.isGone()
                && (entry == null
                        || !sighting.keepsEntry()
                        || !sighting.state().equals(sighting.before().state())
                        || !entry.equals(described(entry, sighting)));
    }

    /** Entries whose names no longer hold their tables move to where those are now, or go. */
    private boolean rehome(Entries entries, List<Sighting> loose, List<Sighting> news) throws SQLException {
        Map<@Nullable String, Sighting> arrived = new HashMap<>();
        news.stream()
                .filter(sighting -> !sighting.keepsEntry() && sighting.identity() != null)
                .forEach(sighting -> arrived.put(sighting.identity(), sighting));
        Map<String, Sighting> moves = new LinkedHashMap<>();
        for (Sighting sighting : loose) {
            Entry entry = Objects.requireNonNull(sighting.before().entry());
            Sighting target = arrived.remove(sighting.before().identity());
            boolean isAsSeen = entry.equals(entries.withId(entry.id()));
            if (isAsSeen && target == null) {
                entries.delete(entry);
            } else if (isAsSeen && target != null) {
                // Out of the way first, since two tables may have swapped names.
                entries.replace(entry.movedTo(entry.parent(), "\1" + entry.id()));
                moves.put(entry.id(), target);
            }
        }
        for (Map.Entry<String, Sighting> move : moves.entrySet()) {
            Entry entry = Objects.requireNonNull(entries.withId(move.getKey()));
            TableIdentifier local = linked.names().local(move.getValue().name());
            if (linked.tree().occupant(entries, local) == null) {
                Trail parent = linked.tree().makeNamespace(entries, local.namespace());
                entries.replace(
                        described(entry, move.getValue()).movedTo(parent.last().id(), local.name()));
            } else {
                entries.delete(entry);
            }
        }
        return true;
    }

    private @Nullable Entry settle(Entries entries, Sighting seen) throws SQLException {
        TableIdentifier local = linked.names().local(seen.name());
        Sighting.Before now = linked.before(entries, local);
        Entry entry = now.entry();
        boolean moved = entry != null
                && !seen.keepsEntry()
                && seen.identity() != null
                && seen.identity().equals(now.identity());
        if (seen.keepsEntry() ? !now.equals(seen.before()) : entry != null && !moved) {
            return null;
        }
        Sighting sighting = seen;
        if (seen.delta() != null && (entry == null || entry.kind() != Entry.Kind.MIRROR)) {
            try {
                return addMirror(entries, seen, entry);
            } catch (FirthException e) {
                sighting = Sighting.failed(seen.name(), seen.before(), seen.identity(), e);
            }
        }
        if (entry == null) {
            entry = add(entries, described(blank(Entry.Kind.LINK, local), sighting), local);
        } else if (!entry.equals(described(entry, sighting))) {
            entries.replace(described(entry, sighting));
        }
        entries.states().put(entry.id(), sighting.state());
        return entry;
    }

    /** In place of the entry that the table had while it could not be mirrored. */
    private Entry addMirror(Entries entries, Sighting sighting, @Nullable Entry failed) throws SQLException {
        TableIdentifier local = linked.names().local(sighting.name());
        Entry mirror = new MirrorPlaces(linked.catalog())
                .place(
                        entries,
                        described(blank(Entry.Kind.MIRROR, local), sighting)
                                .with(Definition.LOCATION, String.valueOf(sighting.delta())),
                        null,
                        null);
        if (failed != null) {
            entries.delete(failed);
        }
        return add(entries, mirror, local);
    }

    private Entry add(Entries entries, Entry draft, TableIdentifier local) throws SQLException {
        linked.tree().makeNamespace(entries, local.namespace());
        return linked.tree()
                .addRelation(entries, local, draft.kind(), draft.body())
                .last();
    }

    private static Entry blank(Entry.Kind kind, TableIdentifier local) {
        return Entry.create(Entry.ROOT, kind, local.name(), Map.of());
    }

    /** The entry with all that follows from the sighting and from the database's own options. */
    private Entry described(Entry entry, Sighting sighting) {
        Entry database = linked.database();
        String identity = sighting.identity();
        Entry described = Definition.withRemoteName(entry, sighting.name())
                .with(Definition.IS_DISCOVERED, "true")
                .with(Entry.INTEGRATION, database.required(LinkRules.CATALOG))
                .with(Entry.VOLUME, database.optional(Entry.VOLUME))
                .with(Definition.TABLE_UUID, identity)
                .with(Entry.USES + "table", identity == null ? null : key(database, identity));
        if (entry.kind() != Entry.Kind.MIRROR) {
            return described;
        }
        Map<String, String> body = new TreeMap<>(described.body());
        Entry.below(database.body(), SyncSettings.PREFIX)
                .forEach((key, value) -> body.put(SyncSettings.PREFIX + key, value));
        return described
                .withBody(body)
                .with(Definition.AUTO_REFRESH, "true")
                .with(Definition.INTERVAL, database.required(LinkRules.INTERVAL));
    }
}
