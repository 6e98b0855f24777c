package dev.firth.catalog;

import dev.firth.catalog.store.Entry;
import java.util.List;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.CatalogHandlers;
import org.apache.iceberg.rest.requests.CreateTableRequest;

/** A database whose truth is the store. */
record StoreAuthority(Catalog catalog, Publisher publisher) implements Authority {
    @Override
    public SupportsNamespaces namespaces() {
        return new Namespaces(catalog.store(), publisher.tree());
    }

    @Override
    public boolean lookFor(TableIdentifier name) {
        return catalog.isHome(publisher.tree().database())
                && catalog.followers().lookFor(name);
    }

    @Override
    public Database.Made create(Namespace namespace, CreateTableRequest request) {
        Pointer pointer = publisher.pointer(TableIdentifier.of(namespace, request.name()), Entry.Kind.TABLE);
        catalog.store().read(pointer::requireGranted);
        TableMetadata table = (request.stageCreate()
                        ? CatalogHandlers.stageTableCreate(relations(), namespace, request)
                        : CatalogHandlers.createTable(relations(), namespace, request))
                .tableMetadata();
        if (request.stageCreate()) {
            // It refuses what the commit would, before anyone gets to write there.
            publisher.draft(pointer, null, table);
        }
        return new Database.Made(table, new Reach(publisher.files(pointer.volume()), null));
    }

    @Override
    public List<TableMetadata> commit(List<Database.Change> changes) {
        for (Database.Change change : changes) {
            TreeTable mirror = TreeTable.find(catalog, publisher.tree(), change.table());
            if (mirror != null) {
                return List.of(mirror.commit(change, changes.size() == 1));
            }
        }
        return new Commits(publisher).apply(changes);
    }

    @Override
    public boolean drop(TableIdentifier name, boolean purge) {
        return relations().dropTable(name, purge);
    }

    @Override
    public void rename(TableIdentifier from, TableIdentifier to) {
        relations().renameTable(from, to);
    }

    @Override
    public void register(TableIdentifier name, String metadata, boolean overwrite) {
        relations().registerTable(name, metadata, overwrite);
    }

    private Relations relations() {
        return new Relations(publisher, catalog.followers());
    }
}
