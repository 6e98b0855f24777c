package dev.firth.catalog;

import java.sql.SQLException;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What one principal may do. What it holds no privilege on does not exist for it. */
final class Rights {
    private final Principal principal;
    private final Map<String, Set<Privilege>> granted = new HashMap<>();

    private Rights(Principal principal, List<Grants.Grant> grants) {
        this.principal = principal;
        for (Grants.Grant grant : grants) {
            if (grant.future() == null && principal.holders().contains(grant.grantee())) {
                granted.computeIfAbsent(grant.object(), absent -> EnumSet.noneOf(Privilege.class))
                        .add(grant.privilege());
            }
        }
    }

    /** For questions about any number of objects. */
    static Rights of(Entries entries, Principal principal) throws SQLException {
        return new Rights(
                principal,
                principal.administrator() ? List.of() : entries.grants().to(principal.holders()));
    }

    static Set<Privilege> held(Entries entries, Principal principal, Trail trail) throws SQLException {
        return new Rights(
                        principal,
                        principal.administrator() ? List.of() : entries.grants().on(trail))
                .held(trail);
    }

    static boolean sees(Entries entries, Principal principal, Trail trail) throws SQLException {
        return principal.administrator() || !held(entries, principal, trail).isEmpty();
    }

    static void require(Entries entries, Principal principal, Trail trail, Set<Privilege> needed) throws SQLException {
        Set<Privilege> held = held(entries, principal, trail);
        List<Privilege> missing =
                needed.stream().filter(privilege -> !held.contains(privilege)).toList();
        if (!missing.isEmpty()) {
            throw CatalogErrors.notGranted(principal, missing, trail);
        }
    }

    static void require(Entries entries, Principal principal, Trail trail, Privilege needed) throws SQLException {
        require(entries, principal, trail, EnumSet.of(needed));
    }

    boolean sees(Trail trail) {
        return !held(trail).isEmpty();
    }

    /** Whether it may select from a table, or use a connection. */
    boolean reads(Trail trail) {
        return held(trail).contains(trail.last().kind() == Entry.Kind.CONNECTION ? Privilege.USAGE : Privilege.SELECT);
    }

    Set<Privilege> held(Trail trail) {
        Set<Privilege> held = EnumSet.noneOf(Privilege.class);
        if (principal.administrator()) {
            held.add(Privilege.OWNERSHIP);
        }
        for (Entry step : trail.entries()) {
            held.remove(Privilege.USAGE);
            Set<Privilege> own = granted.getOrDefault(step.id(), Set.of());
            if (step.kind().isContainer() && !own.contains(Privilege.USAGE) && !own.contains(Privilege.OWNERSHIP)) {
                // The way is shut to grants from here on. What is held from above still holds.
                break;
            }
            held.addAll(own);
        }
        if (held.contains(Privilege.OWNERSHIP)) {
            return EnumSet.allOf(Privilege.class);
        }
        held.retainAll(Privilege.on(trail.last().kind().type));
        return held;
    }
}
