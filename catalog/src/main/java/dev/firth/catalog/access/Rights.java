package dev.firth.catalog.access;

import dev.firth.catalog.store.Entries;
import dev.firth.catalog.store.Entry;
import dev.firth.catalog.store.Trail;
import dev.firth.query.Name;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.sql.SQLException;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** What one principal may do. What it holds no privilege on does not exist for it. */
public final class Rights {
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
    public static Rights of(Entries entries, Principal principal) throws SQLException {
        return new Rights(
                principal,
                principal.administrator() ? List.of() : Grants.of(entries).to(principal.holders()));
    }

    public static Set<Privilege> held(Entries entries, Principal principal, Trail trail) throws SQLException {
        return new Rights(
                        principal,
                        principal.administrator()
                                ? List.of()
                                : Grants.of(entries).on(trail))
                .held(trail);
    }

    public static boolean sees(Entries entries, Principal principal, Trail trail) throws SQLException {
        return principal.administrator() || !held(entries, principal, trail).isEmpty();
    }

    public static void require(Entries entries, Principal principal, Trail trail, Set<Privilege> needed)
            throws SQLException {
        Set<Privilege> held = held(entries, principal, trail);
        List<Privilege> missing =
                needed.stream().filter(privilege -> !held.contains(privilege)).toList();
        if (!missing.isEmpty()) {
            throw notGranted(principal, missing, trail);
        }
    }

    public static void require(Entries entries, Principal principal, Trail trail, Privilege needed)
            throws SQLException {
        require(entries, principal, trail, EnumSet.of(needed));
    }

    public static FirthException notGranted(Principal principal, List<Privilege> missing, Trail trail) {
        String privileges = missing.stream().map(Privilege::toString).collect(Collectors.joining(", "));
        String object = trail.last().kind().type + " " + trail;
        return new FirthException(
                ErrorCode.NOT_GRANTED,
                "The user " + Name.of(principal.name()) + " lacks " + privileges + " on " + object,
                "Ask for: GRANT " + privileges + " ON " + object + " TO USER " + Name.of(principal.name()));
    }

    public boolean sees(Trail trail) {
        return !held(trail).isEmpty();
    }

    /** Whether it may select from a table, or use a connection. */
    public boolean reads(Trail trail) {
        return held(trail).contains(trail.last().kind() == Entry.Kind.CONNECTION ? Privilege.USAGE : Privilege.SELECT);
    }

    public Set<Privilege> held(Trail trail) {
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
