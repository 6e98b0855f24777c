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
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.metrics.MetricsReporter;
import org.apache.iceberg.view.BaseMetastoreViewCatalog;
import org.apache.iceberg.view.View;
import org.apache.iceberg.view.ViewOperations;
import org.jspecify.annotations.Nullable;

/**
 * The tables and views of one database, as an Iceberg catalog. Mirrors and links are listed, and are loaded through {@link
 * Database}.
 */
public final class Relations extends BaseMetastoreViewCatalog {
    private final Store store;
    private final Publisher publisher;
    private final Tree tree;
    private final Followers followers;

    Relations(Publisher publisher, Followers followers) {
        this.store = publisher.store();
        this.publisher = publisher;
        this.tree = publisher.tree();
        this.followers = followers;
    }

    @Override
    public String name() {
        return tree.database().name();
    }

    @Override
    public List<TableIdentifier> listTables(Namespace namespace) {
        return list(namespace, ObjectType.TABLE);
    }

    @Override
    public List<TableIdentifier> listViews(Namespace namespace) {
        return list(namespace, ObjectType.VIEW);
    }

    @Override
    public boolean tableExists(TableIdentifier name) {
        return store.find(entries -> tree.relation(entries, name, ObjectType.TABLE)) != null;
    }

    @Override
    public boolean viewExists(TableIdentifier name) {
        return store.find(entries -> tree.relation(entries, name, ObjectType.VIEW)) != null;
    }

    /** A mirror or a link is only unlinked, whatever is asked. */
    @Override
    public boolean dropTable(TableIdentifier name, boolean purge) {
        Pointer dropped = drop(name, ObjectType.TABLE);
        if (purge && dropped != null && dropped.kind() == Entry.Kind.TABLE) {
            publisher.purge(dropped);
        }
        return dropped != null;
    }

    @Override
    public boolean dropView(TableIdentifier name) {
        return drop(name, ObjectType.VIEW) != null;
    }

    @Override
    public void renameTable(TableIdentifier from, TableIdentifier to) {
        rename(from, to, Entry.Kind.TABLE);
    }

    @Override
    public void renameView(TableIdentifier from, TableIdentifier to) {
        rename(from, to, Entry.Kind.VIEW);
    }

    @Override
    public Table registerTable(TableIdentifier name, String metadata) {
        return registerTable(name, metadata, false);
    }

    @Override
    public Table registerTable(TableIdentifier name, String metadata, boolean overwrite) {
        tree.principal().requireAdministrator("register a table");
        if (!overwrite && tableExists(name)) {
            throw new AlreadyExistsException("Table already exists: %s", name);
        }
        Pointer pointer = publisher.pointer(name, Entry.Kind.TABLE);
        publisher.publish(List.of(publisher.registration(overwrite ? pointer : pointer.asFree(), metadata)));
        return loadTable(name);
    }

    @Override
    public View registerView(TableIdentifier name, String metadata) {
        tree.principal().requireAdministrator("register a view");
        Pointer pointer = publisher.pointer(name, Entry.Kind.VIEW).asFree();
        store.read(pointer::requireGranted);
        publisher.publish(List.of(publisher.registration(pointer, metadata)));
        return loadView(name);
    }

    @Override
    protected TableOperations newTableOps(TableIdentifier name) {
        return new NativeTable(publisher, () -> publisher.pointer(name, Entry.Kind.TABLE));
    }

    @Override
    protected ViewOperations newViewOps(TableIdentifier name) {
        return new NativeView(publisher, () -> publisher.pointer(name, Entry.Kind.VIEW));
    }

    @Override
    protected String defaultWarehouseLocation(TableIdentifier name) {
        store.read(entries -> tree.requireNamespace(entries, name.namespace()));
        return publisher
                .placement(publisher.pointer(name, Entry.Kind.TABLE))
                .newFolder()
                .toString();
    }

    @Override
    protected MetricsReporter metricsReporter() {
        return report -> {};
    }

    /** Refuses a table or view that the principal may not drop or rename, or that a lake's search would bring back. */
    Entry movable(Entries entries, Trail trail) throws SQLException {
        Rights.require(entries, tree.principal(), trail, Privilege.OWNERSHIP);
        if (followers.isRediscovered(trail.last())) {
            throw CatalogErrors.followedIsReadOnly(trail.identifier(), trail.last());
        }
        return trail.last();
    }

    private List<TableIdentifier> list(Namespace namespace, ObjectType type) {
        return store.read(entries -> tree.children(entries, tree.requireNamespace(entries, namespace), type)).stream()
                .map(entry -> TableIdentifier.of(namespace, entry.name()))
                .toList();
    }

    private @Nullable Pointer drop(TableIdentifier name, ObjectType type) {
        Optional<Pointer> dropped = store.write(entries -> {
            Trail trail = tree.relation(entries, name, type);
            if (trail == null) {
                return Optional.empty();
            }
            Entry entry = movable(entries, trail);
            entries.delete(entry);
            return Optional.of(
                    new Pointer(tree, name, entry.kind(), entry, entries.withId(entry.optional(Entry.VOLUME))));
        });
        return dropped.orElse(null);
    }

    private void rename(TableIdentifier from, TableIdentifier to, Entry.Kind kind) {
        store.write(entries -> {
            Trail parent = tree.requireNamespace(entries, to.namespace());
            Trail trail = tree.relation(entries, from, kind.type);
            if (trail == null) {
                throw CatalogErrors.missing(kind, from);
            }
            Entry entry = movable(entries, trail);
            Rights.require(entries, tree.principal(), parent, Privilege.toCreate(kind.type));
            Entry rival = tree.occupant(entries, to);
            if (rival != null && !rival.equals(entry)) {
                throw new AlreadyExistsException(
                        "Cannot rename %s to %s. %s already exists",
                        from, to, rival.kind().type.noun());
            }
            return entries.replace(entry.movedTo(parent.last().id(), Names.valid(to.name())));
        });
    }
}
