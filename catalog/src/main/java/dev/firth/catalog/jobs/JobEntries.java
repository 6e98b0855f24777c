package dev.firth.catalog.jobs;

import dev.firth.catalog.CatalogNames;
import dev.firth.catalog.access.Accounts;
import dev.firth.catalog.access.Grants;
import dev.firth.catalog.access.Principal;
import dev.firth.catalog.access.Privilege;
import dev.firth.catalog.access.Rights;
import dev.firth.catalog.sql.ObjectType;
import dev.firth.catalog.store.Entries;
import dev.firth.catalog.store.Entry;
import dev.firth.catalog.store.Jdbc;
import dev.firth.catalog.store.Names;
import dev.firth.catalog.store.Trail;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The entries of jobs, and what they refer to, over one connection of the store. */
final class JobEntries {
    private static final String OWNER = Entry.USES + "owner";
    private static final String SPEC = "spec";
    private static final Pattern CONNECTION = Pattern.compile("(?s)(?:[a-z]+:)?conn:([^/]*).*");

    private final Entries entries;
    private final boolean shared;

    /**
     * A job's entry.
     *
     * @param owner a user's id
     * @param spec all else about it, as JSON
     */
    record Saved(String id, ObjectType type, String name, long revision, String owner, String spec) {}

    /** What is granted on a job. Each includes those before it. */
    enum Power {
        SEE,
        RUN,
        EDIT
    }

    JobEntries(Entries entries, boolean shared) {
        this.entries = entries;
        this.shared = shared;
    }

    Jdbc jdbc() {
        return entries.jdbc();
    }

    /** In milliseconds, by the one clock that all servers of this store share: PostgreSQL's, or else this machine's. */
    long now() throws SQLException {
        return shared
                ? jdbc().select(row -> row.getLong(1), "SELECT (extract(epoch FROM clock_timestamp()) * 1000)::bigint")
                        .get(0)
                : System.currentTimeMillis();
    }

    @Nullable
    Saved find(ObjectType type, String name) throws SQLException {
        Entry entry = entries.find(Entry.ROOT, Entry.Kind.of(type), name);
        return entry == null ? null : saved(entry);
    }

    @Nullable
    Saved withId(String id) throws SQLException {
        Entry entry = entries.withId(id);
        return entry == null ? null : saved(entry);
    }

    /** By name. */
    List<Saved> all(ObjectType type) throws SQLException {
        return entries.all(Entry.Kind.of(type)).stream().map(JobEntries::saved).toList();
    }

    /** Returns its id. */
    String insert(ObjectType type, String name, Principal owner, String spec) throws SQLException {
        Entry entry =
                Entry.create(Entry.ROOT, Entry.Kind.of(type), Names.valid(name), Map.of(OWNER, owner.id(), SPEC, spec));
        entries.insert(entry);
        Grants.of(entries).own(entry, owner);
        return entry.id();
    }

    /** False if the job is gone or has changed since it was read. */
    boolean replace(Saved old, String name, String owner, String spec) throws SQLException {
        Entry entry = entries.withId(old.id);
        return entry != null
                && entry.revision() == old.revision
                && entries.replace(entry.movedTo(Entry.ROOT, Names.valid(name))
                        .with(OWNER, owner)
                        .with(SPEC, spec));
    }

    /** Takes the ownership from a job's owner, and grants it to another user. */
    void transfer(Saved job, Principal to) throws SQLException {
        Grants.of(entries).remove(new Grants.Grant(job.id, job.owner, Privilege.OWNERSHIP));
        Grants.of(entries).own(entries.withId(job.id), to);
    }

    void delete(Saved job) throws SQLException {
        entries.delete(Objects.requireNonNull(entries.withId(job.id)));
    }

    /** With the roles that it has now. Null if it is disabled or gone. */
    @Nullable
    Principal user(String id) throws SQLException {
        Entry user = entries.withId(id);
        return user == null || user.is(Accounts.DISABLED)
                ? null
                : Grants.of(entries).principal(user);
    }

    /** Null if there is no such user. */
    @Nullable
    String userId(String name) throws SQLException {
        Entry user = entries.findTop(Entry.Kind.USER, name);
        return user == null ? null : user.id();
    }

    Map<String, String> names(Collection<String> ids) throws SQLException {
        Map<String, String> names = new HashMap<>();
        entries.withIds(ids).forEach(entry -> names.put(entry.id(), entry.name()));
        return names;
    }

    /** By the id of each job on which anything is granted. An administrator needs no grant. */
    Map<String, Power> powers(Principal principal) throws SQLException {
        Map<String, Power> powers = new HashMap<>();
        for (Map.Entry<String, Privilege> grant : jdbc().select(
                        row -> Map.entry(row.getString(1), Privilege.valueOf(row.getString(2))),
                        "SELECT object, privilege FROM firth_grants JOIN firth_jobs ON id = object WHERE grantee IN "
                                + Jdbc.marks(principal.holders()),
                        principal.holders().toArray())) {
            Power power = grant.getValue() == Privilege.OWNERSHIP
                    ? Power.EDIT
                    : grant.getValue() == Privilege.OPERATE ? Power.RUN : Power.SEE;
            powers.merge(grant.getKey(), power, (one, other) -> one.compareTo(other) > 0 ? one : other);
        }
        return powers;
    }

    /** Of these ids, those of the tables that a principal may read and of the connections that it may use. */
    Set<String> readable(Principal principal, Collection<String> ids) throws SQLException {
        Rights rights = Rights.of(entries, principal);
        Map<String, Trail> parents = new HashMap<>();
        Set<String> readable = new HashSet<>();
        for (Entry entry : entries.withIds(ids)) {
            boolean isConnection = entry.kind() == Entry.Kind.CONNECTION;
            if (!isConnection && !parents.containsKey(entry.parent())) {
                parents.put(entry.parent(), entries.trail(entry).parent());
            }
            Trail trail = isConnection
                    ? Trail.of(entry)
                    : Objects.requireNonNull(parents.get(entry.parent())).to(entry);
            if (rights.reads(trail)) {
                readable.add(entry.id());
            }
        }
        return readable;
    }

    /** The id of the table or the connection that an address names. It is empty for what no grant covers. */
    String idOf(String address) throws SQLException {
        Matcher connection = CONNECTION.matcher(address);
        if (connection.matches()) {
            Entry entry = entries.findTop(Entry.Kind.CONNECTION, connection.group(1));
            return entry == null ? "" : entry.id();
        }
        return Objects.requireNonNullElse(CatalogNames.tableId(entries, address), "");
    }

    private static Saved saved(Entry entry) {
        return new Saved(
                entry.id(),
                entry.kind().type,
                entry.name(),
                entry.revision(),
                entry.required(OWNER),
                entry.required(SPEC));
    }
}
