package dev.firth.catalog;

import dev.firth.formats.iceberg.MirrorKeys;
import dev.firth.storage.Location;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.metrics.MetricsReporter;
import org.apache.iceberg.view.BaseMetastoreViewCatalog;
import org.apache.iceberg.view.View;
import org.apache.iceberg.view.ViewOperations;
import org.jspecify.annotations.Nullable;

/** The tables and views of one database, as an Iceberg catalog. Mirrors are listed, and are loaded through {@link Database}. */
public final class Relations extends BaseMetastoreViewCatalog {
    private static final int LONGEST_FOLDER = 60;

    private final Store store;
    private final Publisher publisher;
    private final Tree tree;
    private final Location warehouse;
    private final Predicate<Entry> isRediscovered;

    /** {@code isRediscovered} tells the mirrors that would come back if they were dropped or renamed. */
    Relations(Publisher publisher, Tree tree, Location warehouse, Predicate<Entry> isRediscovered) {
        this.store = publisher.store();
        this.publisher = publisher;
        this.tree = tree;
        this.warehouse = warehouse;
        this.isRediscovered = isRediscovered;
    }

    @Override
    public String name() {
        return tree.database().name();
    }

    @Override
    public List<TableIdentifier> listTables(Namespace namespace) {
        return list(namespace, Entry.Kind.TABLE);
    }

    @Override
    public List<TableIdentifier> listViews(Namespace namespace) {
        return list(namespace, Entry.Kind.VIEW);
    }

    @Override
    public boolean tableExists(TableIdentifier name) {
        return is(tree.relation(store, name), Entry.Kind.TABLE);
    }

    @Override
    public boolean viewExists(TableIdentifier name) {
        return is(tree.relation(store, name), Entry.Kind.VIEW);
    }

    /** A mirror is only unlinked, whatever is asked. */
    @Override
    public boolean dropTable(TableIdentifier name, boolean purge) {
        Entry dropped = drop(name, Entry.Kind.TABLE);
        if (purge && dropped != null && dropped.kind() == Entry.Kind.TABLE) {
            try {
                CatalogUtil.dropTableData(publisher.io(), publisher.table(Pointer.metadataOf(dropped)));
            } catch (NotFoundException e) {
                // With its metadata gone, nothing tells which files were the table's.
            }
        }
        return dropped != null;
    }

    @Override
    public boolean dropView(TableIdentifier name) {
        return drop(name, Entry.Kind.VIEW) != null;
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
        TableMetadata table = publisher.table(metadata);
        if (table.properties().containsKey(MirrorKeys.DELTA_LOCATION)) {
            throw CatalogErrors.mirrorAsNative(metadata);
        }
        Pointer pointer = overwrite
                ? Pointer.read(store, tree, name, Entry.Kind.TABLE)
                : new Pointer(tree, name, Entry.Kind.TABLE, null);
        publisher.publish(List.of(new Publisher.Draft(pointer, metadata, null)));
        return loadTable(name);
    }

    @Override
    public View registerView(TableIdentifier name, String metadata) {
        // Read first, so that a file which is no view gets no name.
        String location = publisher.view(metadata).metadataFileLocation();
        publisher.publish(List.of(new Publisher.Draft(new Pointer(tree, name, Entry.Kind.VIEW, null), location, null)));
        return loadView(name);
    }

    @Override
    protected TableOperations newTableOps(TableIdentifier name) {
        return new NativeTable(publisher, () -> Pointer.read(store, tree, name, Entry.Kind.TABLE));
    }

    @Override
    protected ViewOperations newViewOps(TableIdentifier name) {
        return new NativeView(publisher, () -> Pointer.read(store, tree, name, Entry.Kind.VIEW));
    }

    /** A folder of its own, so that a table made under a freed name never shares one. */
    @Override
    protected String defaultWarehouseLocation(TableIdentifier name) {
        store.read(entries -> tree.requireNamespace(entries, name.namespace()));
        Location folder = warehouse.resolve(folderName(name()));
        for (String level : name.namespace().levels()) {
            folder = folder.resolve(folderName(level));
        }
        return folder.resolve(folderName(name.name()) + "-"
                        + UUID.randomUUID().toString().replace("-", "").substring(0, 12))
                .toString();
    }

    @Override
    protected MetricsReporter metricsReporter() {
        return report -> {};
    }

    private List<TableIdentifier> list(Namespace namespace, Entry.Kind kind) {
        return store
                .read(entries -> entries.children(
                        tree.requireNamespace(entries, namespace).id()))
                .stream()
                .filter(entry -> is(entry, kind))
                .map(entry -> TableIdentifier.of(namespace, entry.name()))
                .toList();
    }

    private @Nullable Entry drop(TableIdentifier name, Entry.Kind kind) {
        Optional<Entry> dropped = store.write(entries -> {
            Optional<Entry> entry =
                    Optional.ofNullable(tree.relation(entries, name)).filter(found -> is(found, kind));
            if (entry.isPresent()) {
                entries.delete(movable(name, entry.get()));
            }
            return entry;
        });
        return dropped.orElse(null);
    }

    private void rename(TableIdentifier from, TableIdentifier to, Entry.Kind kind) {
        store.write(entries -> {
            Entry parent = tree.requireNamespace(entries, to.namespace());
            Entry entry = tree.relation(entries, from);
            Entry rival = tree.relation(entries, to);
            if (entry == null || !is(entry, kind)) {
                throw CatalogErrors.missing(kind, from);
            } else if (rival != null && !rival.equals(entry)) {
                throw new AlreadyExistsException(
                        "Cannot rename %s to %s. %s already exists", from, to, CatalogErrors.noun(rival));
            }
            return entries.replace(movable(from, entry).movedTo(parent.id(), Tree.valid(to.name())));
        });
    }

    private Entry movable(TableIdentifier name, Entry entry) {
        if (entry.kind() == Entry.Kind.MIRROR && isRediscovered.test(entry)) {
            throw CatalogErrors.mirrorIsReadOnly(name, entry);
        }
        return entry;
    }

    /** A mirror counts as a table. */
    private static boolean is(@Nullable Entry entry, Entry.Kind kind) {
        return entry != null && (entry.kind() == Entry.Kind.MIRROR ? Entry.Kind.TABLE : entry.kind()) == kind;
    }

    /** Names are users' text, and a folder's must mean the same to every reader of paths. */
    private static String folderName(String name) {
        String plain = name.replaceAll("[^A-Za-z0-9_-]", "_");
        return plain.substring(0, Math.min(plain.length(), LONGEST_FOLDER));
    }
}
