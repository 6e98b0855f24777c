package dev.firth.catalog;

import dev.firth.catalog.access.Grants;
import dev.firth.catalog.access.Privilege;
import dev.firth.catalog.access.Rights;
import dev.firth.catalog.store.Names;
import dev.firth.catalog.store.Trail;
import dev.firth.storage.FirthException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;

/** The namespaces of a linked database. They are listed from the store, and changed in the other catalog. */
record RemoteNamespaces(Catalog catalog, Tree tree) implements SupportsNamespaces {

    @Override
    public List<Namespace> listNamespaces(Namespace parent) {
        return new Namespaces(catalog.store(), tree).listNamespaces(parent);
    }

    @Override
    public Map<String, String> loadNamespaceMetadata(Namespace namespace) {
        catalog.store().read(entries -> tree.requireNamespace(entries, namespace));
        LinkedCatalog linked = LinkedCatalog.open(catalog, tree.database());
        Map<String, String> properties = new LinkedHashMap<>();
        try {
            properties.putAll(linked.link()
                    .remote()
                    .read(remote -> remote.properties(linked.names().remote(namespace))));
        } catch (FirthException e) {
            if (!RemoteCatalog.isOutage(e)) {
                throw e;
            }
            properties.put(LoadedTable.STALE, e.getMessage());
        }
        return properties;
    }

    @Override
    public void createNamespace(Namespace namespace, Map<String, String> properties) {
        catalog.store().read(entries -> {
            Trail nearest = tree.nearest(entries, namespace);
            boolean isThere = !namespace.isEmpty() && nearest.entries().size() > namespace.length();
            Rights.require(entries, tree.principal(), isThere ? nearest.parent() : nearest, Privilege.CREATE_SCHEMA);
            return true;
        });
        LinkedCatalog linked = RemoteAuthority.writable(catalog, tree.database());
        if (!linked.names().admits(namespace)
                || linked.names().remote(namespace).length() > Tree.DEEPEST) {
            throw CatalogErrors.notLinked(namespace);
        }
        Stream.of(namespace.levels()).forEach(Names::valid);
        RemoteAuthority.requireExact(linked, namespace);
        requireNoLocation(properties.keySet());
        linked.client().createNamespace(linked.names().remote(namespace), properties);
        RemoteAuthority.afterWrite(() -> new Adoption(linked)
                .write(entries -> Grants.of(entries)
                        .own(linked.tree().makeNamespace(entries, namespace).last(), tree.principal())));
    }

    @Override
    public boolean dropNamespace(Namespace namespace) {
        try {
            LinkedCatalog linked = owned(namespace);
            linked.client().dropNamespace(linked.names().remote(namespace));
        } catch (NoSuchNamespaceException e) {
            return false;
        }
        RemoteAuthority.afterWrite(() -> catalog.store().write(entries -> {
            Trail trail = tree.namespace(entries, namespace);
            if (trail != null) {
                for (Trail left : entries.below(trail)) {
                    entries.delete(left.last());
                }
                entries.delete(trail.last());
            }
            return true;
        }));
        return true;
    }

    @Override
    public boolean setProperties(Namespace namespace, Map<String, String> properties) {
        return update(namespace, properties, Set.of());
    }

    @Override
    public boolean removeProperties(Namespace namespace, Set<String> keys) {
        return update(namespace, Map.of(), keys);
    }

    LinkedCatalog owned(Namespace namespace) {
        catalog.store().read(entries -> {
            Rights.require(entries, tree.principal(), tree.requireNamespace(entries, namespace), Privilege.OWNERSHIP);
            return true;
        });
        LinkedCatalog linked = RemoteAuthority.writable(catalog, tree.database());
        if (!linked.names().admits(namespace)) {
            throw CatalogErrors.notLinked(namespace);
        }
        return linked;
    }

    private boolean update(Namespace namespace, Map<String, String> set, Set<String> removed) {
        LinkedCatalog linked = owned(namespace);
        requireNoLocation(set.keySet());
        linked.client().updateNamespace(linked.names().remote(namespace), set, removed);
        return true;
    }

    /** Catalogs put new tables below a namespace's location. */
    private void requireNoLocation(Set<String> keys) {
        if (keys.stream().anyMatch(key -> key.toLowerCase(Locale.ROOT).contains("location"))) {
            tree.principal().requireAdministrator("choose the location of a namespace");
        }
    }
}
