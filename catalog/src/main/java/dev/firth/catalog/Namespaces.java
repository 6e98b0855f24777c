package dev.firth.catalog;

import dev.firth.catalog.access.Privilege;
import dev.firth.catalog.access.Rights;
import dev.firth.catalog.sql.ObjectType;
import dev.firth.catalog.store.Entries;
import dev.firth.catalog.store.Entry;
import dev.firth.catalog.store.Names;
import dev.firth.catalog.store.Store;
import dev.firth.catalog.store.Trail;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.NamespaceNotEmptyException;

/** The namespaces of one database. Creating one creates those above it. */
final class Namespaces implements SupportsNamespaces {
    /** Before each property's key in an entry's body, which leaves the other keys free for Firth. */
    static final String PROPERTY = "property.";

    private final Store store;
    private final Tree tree;

    Namespaces(Store store, Tree tree) {
        this.store = store;
        this.tree = tree;
    }

    @Override
    public void createNamespace(Namespace namespace, Map<String, String> properties) {
        if (namespace.isEmpty()) {
            throw Names.refusal("is empty");
        }
        store.write(entries -> {
            Trail present = tree.namespace(entries, namespace);
            if (present != null) {
                if (!Rights.sees(entries, tree.principal(), present)) {
                    Rights.require(entries, tree.principal(), present.parent(), Privilege.CREATE_SCHEMA);
                }
                throw new AlreadyExistsException("Namespace already exists: %s", namespace);
            }
            return change(entries, tree.makeNamespace(entries, namespace), properties, Set.of());
        });
    }

    @Override
    public List<Namespace> listNamespaces(Namespace parent) {
        return store.read(entries -> {
            Trail above = parent.isEmpty() ? Trail.of(tree.database()) : tree.requireNamespace(entries, parent);
            return tree.children(entries, above, ObjectType.SCHEMA).stream()
                    .map(child -> above.to(child).namespace())
                    .toList();
        });
    }

    @Override
    public Map<String, String> loadNamespaceMetadata(Namespace namespace) {
        // Iceberg's replies ask a map whether it holds null, which a sorted one refuses.
        return new LinkedHashMap<>(store.<Map<String, String>>read(entries ->
                Entry.below(tree.requireNamespace(entries, namespace).last().body(), PROPERTY)));
    }

    @Override
    public boolean dropNamespace(Namespace namespace) {
        return store.write(entries -> {
            Trail trail = namespace.isEmpty() ? null : tree.namespace(entries, namespace);
            if (trail == null || !Rights.sees(entries, tree.principal(), trail)) {
                return false;
            }
            Rights.require(entries, tree.principal(), trail, Privilege.OWNERSHIP);
            if (!entries.children(trail.last().id()).isEmpty()) {
                throw new NamespaceNotEmptyException("Namespace %s is not empty", namespace);
            }
            entries.delete(trail.last());
            return true;
        });
    }

    @Override
    public boolean setProperties(Namespace namespace, Map<String, String> properties) {
        return store.write(entries -> change(entries, tree.requireNamespace(entries, namespace), properties, Set.of()));
    }

    @Override
    public boolean removeProperties(Namespace namespace, Set<String> keys) {
        return store.write(entries -> change(entries, tree.requireNamespace(entries, namespace), Map.of(), keys));
    }

    private boolean change(Entries entries, Trail trail, Map<String, String> set, Set<String> removed)
            throws SQLException {
        Rights.require(entries, tree.principal(), trail, Privilege.OWNERSHIP);
        Map<String, String> body = new TreeMap<>(trail.last().body());
        set.forEach((key, value) -> body.put(PROPERTY + key, value));
        removed.forEach(key -> body.remove(PROPERTY + key));
        return entries.replace(trail.last().withBody(body));
    }
}
