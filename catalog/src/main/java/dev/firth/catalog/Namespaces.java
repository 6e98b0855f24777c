package dev.firth.catalog;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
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
public final class Namespaces implements SupportsNamespaces {
    /** Before each property's key in an entry's body, which leaves the other keys free for Firth. */
    private static final String PROPERTY = "property.";

    private final Store store;
    private final Tree tree;

    Namespaces(Store store, Tree tree) {
        this.store = store;
        this.tree = tree;
    }

    @Override
    public void createNamespace(Namespace namespace, Map<String, String> properties) {
        if (namespace.isEmpty()) {
            throw CatalogErrors.badName("is empty");
        }
        store.write(entries -> {
            if (tree.namespace(entries, namespace) != null) {
                throw new AlreadyExistsException("Namespace already exists: %s", namespace);
            }
            return change(entries, tree.makeNamespace(entries, namespace), properties, Set.of());
        });
    }

    @Override
    public List<Namespace> listNamespaces(Namespace parent) {
        List<Namespace> namespaces = new ArrayList<>();
        for (Entry child : store.read(entries ->
                entries.children((parent.isEmpty() ? tree.database() : tree.requireNamespace(entries, parent)).id()))) {
            if (child.kind() == Entry.Kind.NAMESPACE) {
                String[] levels = Arrays.copyOf(parent.levels(), parent.length() + 1);
                levels[parent.length()] = child.name();
                namespaces.add(Namespace.of(levels));
            }
        }
        return namespaces;
    }

    @Override
    public Map<String, String> loadNamespaceMetadata(Namespace namespace) {
        Map<String, String> properties = new LinkedHashMap<>();
        store.read(entries -> tree.requireNamespace(entries, namespace)).body().forEach((key, value) -> {
            if (key.startsWith(PROPERTY)) {
                properties.put(key.substring(PROPERTY.length()), value);
            }
        });
        return properties;
    }

    @Override
    public boolean dropNamespace(Namespace namespace) {
        return store.write(entries -> {
            Entry entry = namespace.isEmpty() ? null : tree.namespace(entries, namespace);
            if (entry == null) {
                return false;
            } else if (!entries.children(entry.id()).isEmpty()) {
                throw new NamespaceNotEmptyException("Namespace %s is not empty", namespace);
            }
            entries.delete(entry);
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

    private static boolean change(Entries entries, Entry entry, Map<String, String> set, Set<String> removed)
            throws SQLException {
        Map<String, String> body = new TreeMap<>(entry.body());
        set.forEach((key, value) -> body.put(PROPERTY + key, value));
        removed.forEach(key -> body.remove(PROPERTY + key));
        return entries.replace(entry.withBody(body));
    }
}
