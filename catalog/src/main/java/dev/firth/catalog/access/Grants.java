package dev.firth.catalog.access;

import dev.firth.catalog.sql.ObjectType;
import dev.firth.catalog.store.Entries;
import dev.firth.catalog.store.Entry;
import dev.firth.catalog.store.Jdbc;
import dev.firth.catalog.store.Trail;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The store's grants. Holding a role is {@code USAGE} on it. */
public record Grants(Jdbc jdbc) {
    private static final String SELECT = "SELECT object, grantee, privilege, future FROM firth_grants WHERE ";

    /** With a type in {@code future}, it gives nothing itself, and is copied to each such thing made in the object. */
    public record Grant(
            String object,
            String grantee,
            Privilege privilege,
            @Nullable ObjectType future) {
        public Grant(String object, String grantee, Privilege privilege) {
            this(object, grantee, privilege, null);
        }

        private Object[] values() {
            return new Object[] {object, grantee, privilege.name(), future == null ? "" : future.name()};
        }
    }

    public static Grants of(Entries entries) {
        return new Grants(entries.jdbc());
    }

    public void add(Grant grant) throws SQLException {
        jdbc.edit("INSERT INTO firth_grants VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING", grant.values());
    }

    /** False if it was not there. */
    public boolean remove(Grant grant) throws SQLException {
        return jdbc.edit(
                "DELETE FROM firth_grants WHERE object = ? AND grantee = ? AND privilege = ? AND future = ?",
                grant.values());
    }

    public List<Grant> on(Trail trail) throws SQLException {
        List<String> ids = trail.entries().stream().map(Entry::id).toList();
        return select("object IN " + Jdbc.marks(ids), ids);
    }

    public List<Grant> to(Collection<String> grantees) throws SQLException {
        return select("grantee IN " + Jdbc.marks(grantees), grantees);
    }

    /** Who holds which role directly. */
    public List<Grant> ofRoles() throws SQLException {
        return select("object IN (SELECT id FROM firth_entries WHERE kind = 'role')", List.of());
    }

    /** A user or a role, with the roles that it has now. */
    public Principal principal(Entry grantee) throws SQLException {
        return new Principal(grantee.id(), grantee.name(), withRoles(List.of(grantee.id(), Principal.EVERYONE)));
    }

    /** These users or roles, and every role that they hold, at any remove. */
    public Set<String> withRoles(Collection<String> grantees) throws SQLException {
        Set<String> all = new HashSet<>(grantees);
        for (List<String> fresh = List.copyOf(all); !fresh.isEmpty(); ) {
            fresh = jdbc
                    .select(
                            row -> row.getString(1),
                            "SELECT object FROM firth_grants JOIN firth_entries ON id = object"
                                    + " WHERE privilege = 'USAGE' AND kind = 'role' AND grantee IN "
                                    + Jdbc.marks(fresh),
                            fresh.toArray())
                    .stream()
                    .filter(all::add)
                    .toList();
        }
        return all;
    }

    /** Gives what is new the grants that waited for it, and its maker the ownership. */
    public void welcome(Trail made, Principal maker) throws SQLException {
        for (Grant grant : on(made)) {
            if (grant.future == made.last().kind().type) {
                int granted = made.entries().stream().map(Entry::id).toList().indexOf(grant.object);
                give(made, grant.grantee, grant.privilege, granted + 1);
            }
        }
        own(made.last(), maker);
    }

    /** False where there is nothing to own, or the maker owns all anyway. */
    public boolean own(@Nullable Entry made, Principal maker) throws SQLException {
        if (made == null || maker.administrator()) {
            return false;
        }
        add(new Grant(made.id(), maker.id(), Privilege.OWNERSHIP));
        return true;
    }

    /** False where there is nothing to copy them to. */
    public boolean copy(Entry from, @Nullable Trail to) throws SQLException {
        if (to == null) {
            return false;
        }
        addAll(on(Trail.of(from)), to.last().id());
        return true;
    }

    /** Gives the same on another object. */
    public void addAll(List<Grant> grants, String object) throws SQLException {
        for (Grant grant : grants) {
            add(new Grant(object, grant.grantee, grant.privilege, grant.future));
        }
    }

    /** The target need not be an entry. */
    public void move(String from, String to) throws SQLException {
        addAll(select("object = ?", List.of(from)), to);
        jdbc.edit("DELETE FROM firth_grants WHERE object = ?", from);
    }

    /** A privilege, with {@code USAGE} on the way to it from this step of the trail on. */
    public void give(Trail trail, String grantee, Privilege privilege, int from) throws SQLException {
        for (Entry step : trail.entries().subList(from, trail.entries().size())) {
            if (step.kind().isContainer()) {
                add(new Grant(step.id(), grantee, Privilege.USAGE));
            }
        }
        add(new Grant(trail.last().id(), grantee, privilege));
    }

    private List<Grant> select(String condition, Collection<String> values) throws SQLException {
        return jdbc.select(
                row -> new Grant(
                        row.getString(1),
                        row.getString(2),
                        Privilege.valueOf(row.getString(3)),
                        row.getString(4).isEmpty() ? null : ObjectType.valueOf(row.getString(4))),
                SELECT + condition,
                values.toArray());
    }
}
