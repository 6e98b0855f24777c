package dev.firth.catalog;

import dev.firth.catalog.access.Grants;
import dev.firth.catalog.access.Principal;
import dev.firth.catalog.access.Privilege;
import dev.firth.catalog.access.Rights;
import dev.firth.catalog.sql.ObjectType;
import dev.firth.catalog.store.Entries;
import dev.firth.catalog.store.Entry;
import dev.firth.catalog.store.Names;
import dev.firth.catalog.store.Trail;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.jspecify.annotations.Nullable;

/**
 * The names in one database, as one principal sees them. They are exact: case counts, and a dot or a slash is a
 * character like any other.
 */
record Tree(Entry database, Principal principal) {

    static final int DEEPEST = 32;

    /** The database itself for the empty namespace, and null if there is no such namespace. Grants do not count. */
    @Nullable
    Trail namespace(Entries entries, Namespace namespace) throws SQLException {
        Trail trail = nearest(entries, namespace);
        return trail.entries().size() > namespace.length() ? trail : null;
    }

    /** The deepest level that exists. */
    Trail nearest(Entries entries, Namespace namespace) throws SQLException {
        Trail trail = Trail.of(database);
        for (String level : namespace.levels()) {
            Entry child = entries.find(trail.last().id(), Entry.Kind.NAMESPACE, level);
            if (child == null) {
                break;
            }
            trail = trail.to(child);
        }
        return trail;
    }

    /** Never the empty one, which holds only namespaces. */
    Trail requireNamespace(Entries entries, Namespace namespace) throws SQLException {
        Trail trail = namespace.isEmpty() ? null : namespace(entries, namespace);
        if (trail == null || !Rights.sees(entries, principal, trail)) {
            throw CatalogErrors.noNamespace(namespace);
        }
        return trail;
    }

    /** Makes the levels that are missing. */
    Trail makeNamespace(Entries entries, Namespace namespace) throws SQLException {
        if (namespace.length() > DEEPEST) {
            throw CatalogErrors.tooDeep();
        }
        Trail trail = nearest(entries, namespace);
        for (int level = trail.entries().size() - 1; level < namespace.length(); level++) {
            trail = add(entries, trail, Entry.Kind.NAMESPACE, namespace.level(level), Map.of());
        }
        return trail;
    }

    /** What the principal sees in a database or a namespace. */
    List<Entry> children(Entries entries, Trail parent, ObjectType type) throws SQLException {
        Rights rights = Rights.of(entries, principal);
        return entries.children(parent.last().id()).stream()
                .filter(child -> child.kind().type == type && rights.sees(parent.to(child)))
                .toList();
    }

    /** The table or view of this name, or null. Grants do not count. */
    @Nullable
    Entry occupant(Entries entries, TableIdentifier name) throws SQLException {
        Trail trail = trail(entries, name);
        return trail == null ? null : trail.last();
    }

    /** Null unless the name is that of such a thing, and the principal sees it. */
    @Nullable
    Trail relation(Entries entries, TableIdentifier name, ObjectType type) throws SQLException {
        Trail trail = trail(entries, name);
        return trail != null && trail.last().kind().type == type && Rights.sees(entries, principal, trail)
                ? trail
                : null;
    }

    /** Refuses a name that is taken, or whose namespace is missing. */
    Trail addRelation(Entries entries, TableIdentifier name, Entry.Kind kind, Map<String, String> body)
            throws SQLException {
        Trail parent = requireNamespace(entries, name.namespace());
        Rights.require(entries, principal, parent, Privilege.toCreate(kind.type));
        Entry rival = entries.find(parent.last().id(), kind, name.name());
        if (rival != null) {
            throw CatalogErrors.exists(kind, rival, name);
        }
        return add(entries, parent, kind, name.name(), body);
    }

    private Trail add(Entries entries, Trail parent, Entry.Kind kind, String name, Map<String, String> body)
            throws SQLException {
        Rights.require(entries, principal, parent, Privilege.toCreate(kind.type));
        // The database was read before this transaction.
        if (entries.withId(database.id()) == null) {
            throw CatalogErrors.noNamespace(parent.namespace());
        }
        Trail made = parent.to(Entry.create(parent.last().id(), kind, Names.valid(name), body));
        entries.insert(made.last());
        Grants.of(entries).welcome(made, principal);
        return made;
    }

    private @Nullable Trail trail(Entries entries, TableIdentifier name) throws SQLException {
        Trail parent = namespace(entries, name.namespace());
        Entry entry = parent == null ? null : entries.find(parent.last().id(), Entry.Kind.TABLE, name.name());
        return parent == null || entry == null ? null : parent.to(entry);
    }
}
