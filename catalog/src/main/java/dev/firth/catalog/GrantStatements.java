package dev.firth.catalog;

import dev.firth.catalog.access.Grants;
import dev.firth.catalog.access.Principal;
import dev.firth.catalog.access.Privilege;
import dev.firth.catalog.access.Rights;
import dev.firth.catalog.sql.ObjectType;
import dev.firth.catalog.sql.Statement;
import dev.firth.catalog.store.Entries;
import dev.firth.catalog.store.Entry;
import dev.firth.catalog.store.Store;
import dev.firth.catalog.store.Trail;
import dev.firth.formats.Json;
import dev.firth.query.Name;
import dev.firth.query.Rows;
import dev.firth.query.syntax.Token;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/** {@code GRANT}, {@code REVOKE} and {@code SHOW GRANTS}. An administrator grants anything, and an owner what it owns. */
record GrantStatements(Store store, Resolver names) {
    Rows grant(Statement.Grant grant) {
        return store.write(entries -> {
            Trail object = names.require(entries, grant.on());
            Rights.require(entries, names.principal(), object, Privilege.OWNERSHIP);
            // An owner may grant to users and roles that it does not see.
            Entry grantee = new Resolver(Principal.ADMIN, names.place())
                    .require(entries, grant.to())
                    .last();
            Set<Privilege> privileges = privileges(grant);
            requireSound(entries, grant, object.last(), grantee);
            List<Trail> objects = grant.each() == null || grant.future()
                    ? List.of(object)
                    : entries.below(object).stream()
                            .filter(inside -> inside.last().kind().type == grant.each())
                            .toList();
            // An owner opens no way that it does not own.
            int owned = 0;
            while (!Rights.held(
                            entries,
                            names.principal(),
                            new Trail(object.entries().subList(0, owned + 1)))
                    .contains(Privilege.OWNERSHIP)) {
                owned++;
            }
            for (Trail trail : objects) {
                for (Privilege privilege : privileges) {
                    apply(
                            Grants.of(entries),
                            grant,
                            trail,
                            new Grants.Grant(
                                    trail.last().id(), grantee.id(), privilege, grant.future() ? grant.each() : null),
                            owned);
                }
            }
            String done = "Statement executed successfully."
                    + (grant.each() == null || grant.future() ? "" : " " + objects.size() + " objects affected.");
            return Results.status(done + caveat(entries, grant, objects, grantee));
        });
    }

    Rows show(Statement.ShowGrants show) {
        List<Map<String, ?>> rows = new ArrayList<>();
        for (Commands.Granted grant : store.read(entries -> granted(entries, show))) {
            Commands.Named on = grant.on();
            rows.add(Json.object(
                    "name", on.type().isInDatabase() ? on.name() : Name.of(on.name()),
                    "granted_on", grant.future() == null ? on.type() : "FUTURE " + grant.future() + "S IN " + on.type(),
                    "grantee_name", grant.to().name(),
                    "granted_to", grant.to().type(),
                    "privilege", grant.privilege()));
        }
        rows.sort(Comparator.comparing(Object::toString));
        return Results.of(List.of("privilege", "granted_on", "name", "granted_to", "grantee_name"), rows);
    }

    List<Commands.Granted> granted(Entries entries, Statement.ShowGrants show) throws SQLException {
        Statement.Target target = show.target();
        Trail trail = target == null ? null : names.require(entries, target);
        List<Grants.Grant> grants;
        if (trail == null || show.relation().equals("TO")) {
            grants = Grants.of(entries)
                    .to(
                            trail == null
                                    ? names.principal().holders()
                                    : List.of(trail.last().id()));
        } else {
            Rights.require(entries, names.principal(), trail, Privilege.OWNERSHIP);
            // Also those on what holds it, since they reach it too.
            grants = Grants.of(entries).on(trail);
        }
        List<Commands.Granted> granted = new ArrayList<>();
        for (Grants.Grant grant : grants) {
            Entry object = entries.withId(grant.object());
            Entry grantee = entries.withId(grant.grantee());
            if (object != null
                    && grantee != null
                    && (grant.future() != null || !show.relation().equals("FUTURE"))) {
                granted.add(new Commands.Granted(
                        grant.privilege().toString(),
                        Commands.Named.of(entries.trail(object)),
                        grant.future(),
                        Commands.Named.of(Trail.of(grantee))));
            }
        }
        return granted;
    }

    private static void apply(Grants grants, Statement.Grant grant, Trail trail, Grants.Grant row, int owned)
            throws SQLException {
        if (grant.revoke()) {
            grants.remove(row);
        } else {
            grants.give(trail, row.grantee(), grant.future() ? Privilege.USAGE : row.privilege(), owned);
            grants.add(row);
        }
    }

    /** A warning where a revoke leaves the privilege in force by another way, or a grant is out of reach. */
    private static String caveat(Entries entries, Statement.Grant grant, List<Trail> objects, Entry grantee)
            throws SQLException {
        Rights rights = Rights.of(entries, Grants.of(entries).principal(grantee));
        if (!grant.revoke()) {
            return objects.stream().allMatch(rights::sees)
                    ? ""
                    : " Warning: " + grant.to()
                            + " lacks USAGE on its database or schema, which their owner can grant.";
        }
        Set<Privilege> revoked = privileges(grant);
        return !grant.future() && objects.stream().anyMatch(trail -> !Collections.disjoint(rights.held(trail), revoked))
                ? " Warning: " + grant.to() + " still holds it through another grant. See SHOW GRANTS."
                : "";
    }

    private static void requireSound(Entries entries, Statement.Grant grant, Entry object, Entry grantee)
            throws SQLException {
        if (object.kind() != Entry.Kind.ROLE) {
            return;
        } else if (object.id().equals(Principal.EVERYONE) || grantee.id().equals(Principal.ADMIN.id())) {
            throw SqlErrors.refused(grant.on(), "is fixed for " + grant.to(), "Leave it as it is");
        } else if (!grant.revoke()
                && Grants.of(entries).withRoles(List.of(object.id())).contains(grantee.id())) {
            throw SqlErrors.refused(grant.on(), "holds " + grant.to() + " itself", "Roles cannot form a circle");
        }
    }

    private static Set<Privilege> privileges(Statement.Grant grant) {
        ObjectType type = Objects.requireNonNullElse(grant.each(), grant.on().type());
        Set<Privilege> possible = Privilege.on(type);
        Set<Privilege> privileges = EnumSet.noneOf(Privilege.class);
        for (Token word : grant.privileges()) {
            Set<Privilege> meant = switch (word.text()) {
                case "ALL" -> all(type, grant.revoke());
                case "WRITE" -> Privilege.write();
                case "TRUNCATE" -> Set.of(Privilege.DELETE);
                default ->
                    possible.stream()
                            .filter(privilege -> word.is(privilege.toString()))
                            .collect(Collectors.toSet());
            };
            if (meant.isEmpty() || !possible.containsAll(meant)) {
                throw word.error(
                        "this is no privilege on " + type + "S",
                        possible.isEmpty()
                                ? "They have none"
                                : "Use " + possible.toString().replaceAll("[\\[\\]]", ""));
            }
            privileges.addAll(meant);
        }
        return privileges;
    }

    /** As in Snowflake, {@code ALL} on a database or a schema gives nothing on the tables in it. */
    private static Set<Privilege> all(ObjectType type, boolean revoke) {
        Set<Privilege> all = Privilege.on(type);
        all.remove(Privilege.OWNERSHIP);
        if (!revoke && type == ObjectType.DATABASE) {
            all.retainAll(Set.of(Privilege.USAGE, Privilege.CREATE_SCHEMA));
        } else if (!revoke && type == ObjectType.SCHEMA) {
            all.removeAll(Privilege.on(ObjectType.TABLE));
        }
        return all;
    }
}
