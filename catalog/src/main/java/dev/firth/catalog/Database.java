package dev.firth.catalog;

import dev.firth.bridge.TreeView;
import dev.firth.catalog.access.Privilege;
import dev.firth.catalog.access.Rights;
import dev.firth.catalog.sql.ObjectType;
import dev.firth.catalog.store.Entries;
import dev.firth.catalog.store.Entry;
import dev.firth.catalog.store.States;
import dev.firth.catalog.store.Store;
import dev.firth.catalog.store.Trail;
import dev.firth.formats.iceberg.MirrorKeys;
import dev.firth.overlay.Overlay;
import dev.firth.query.Scope;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Lease;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import java.sql.SQLException;
import java.util.List;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.UpdateRequirement;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.rest.requests.CreateTableRequest;
import org.jspecify.annotations.Nullable;

/** One database as one principal may use it, which is one {@code warehouse} to an Iceberg client. */
public final class Database {
    private final Catalog catalog;
    private final Store store;
    private final Tree tree;

    /**
     * A table that the principal may read.
     *
     * @param writable whether it may also commit to it, if it is no mirror or a tree table's view
     */
    public record Opened(LoadedTable table, boolean writable, Overlay overlay) {}

    /** A new table, with a store that reaches at least its folders. */
    public record Made(TableMetadata metadata, Reach reach) {
        public ObjectStore files() {
            return reach.files();
        }

        /** Credentials to write its files and no others, where its storage can make any. */
        public List<Lease> lease() {
            return reach.lease(() -> TableFolders.of(metadata, null), true);
        }
    }

    /** What must be true of a table, and what to do to it then. */
    public record Change(TableIdentifier table, List<UpdateRequirement> requirements, List<MetadataUpdate> updates) {
        boolean creates() {
            return requirements.stream().anyMatch(UpdateRequirement.AssertTableDoesNotExist.class::isInstance);
        }
    }

    record Found(Definition definition, boolean writable) {}

    Database(Catalog catalog, Tree tree) {
        this.catalog = catalog;
        this.store = catalog.store();
        this.tree = tree;
    }

    public String name() {
        return tree.database().name();
    }

    public SupportsNamespaces namespaces() {
        return authority().namespaces();
    }

    /** For listing, and for views. */
    public Relations relations() {
        return new Relations(publisher(), catalog.followers());
    }

    /** Makes a table, or only stages it for a commit that asserts its creation. */
    public Made create(Namespace namespace, CreateTableRequest request) {
        TableIdentifier name = TableIdentifier.of(namespace, request.name());
        // A linked database's entry may be that of a table which is gone.
        if (!LinkRules.isLinked(tree.database()) && hasTable(name)) {
            throw new AlreadyExistsException("Table already exists: %s", name);
        }
        return authority().create(namespace, request);
    }

    public void register(TableIdentifier name, String metadata, boolean overwrite) {
        authority().register(name, metadata, overwrite);
    }

    /** False if there is no such table. A mirror or a link is only unlinked, whatever is asked. */
    public boolean drop(TableIdentifier name, boolean purge) {
        expect(name);
        return authority().drop(name, purge);
    }

    public void rename(TableIdentifier from, TableIdentifier to) {
        expect(from);
        authority().rename(from, to);
    }

    /** Gives a table that has only just arrived its entry. */
    void expect(TableIdentifier name) {
        withArrivals(name, entries -> tree.occupant(entries, name));
    }

    /**
     * Applies all changes or none, and returns a single table's metadata after them.
     *
     * @throws CommitFailedException if a requirement does not hold, and then nothing has changed
     */
    public List<TableMetadata> commit(List<Change> changes) {
        return authority().commit(changes);
    }

    /** Also of a table that has only just arrived in a lake, or has just come or gone in a linked catalog. */
    public boolean hasTable(TableIdentifier name) {
        Trail trail = withArrivals(name, entries -> tree.relation(entries, name, ObjectType.TABLE));
        return trail != null
                && !(trail.last().is(Definition.IS_DISCOVERED)
                        && LinkedCatalog.open(catalog, tree.database())
                                .adopt(name, null, false)
                                .isGone());
    }

    /** A mirror is brought up to date first, unless it is told not to be, so it holds every Delta commit made before. */
    public Opened load(TableIdentifier name) {
        Opened opened = current(name);
        if (opened.table.stale() != null) {
            tree.principal().warn(name + " is stale, at the last state that was seen. " + opened.table.stale());
        }
        return opened;
    }

    private Opened current(TableIdentifier name) {
        try {
            return open(name);
        } catch (FirthException e) {
            if (!LinkRules.isLinked(tree.database())) {
                throw e;
            } else if (e.code() == ErrorCode.NO_SUCH_OBJECT) {
                throw CatalogErrors.missing(Entry.Kind.TABLE, name);
            } else if (e.code() != ErrorCode.TABLE_REPLACED) {
                throw e;
            }
        }
        // The other catalog has given the name to another table, whose grants are its own.
        FirthException failure = LinkedCatalog.open(catalog, tree.database())
                .adopt(name, null, true)
                .failure();
        if (failure != null && hasTable(name)) {
            throw failure;
        }
        return open(name);
    }

    private Opened open(TableIdentifier name) {
        // In a linked database it also rests on states, which have no edition.
        Found found = LinkRules.isLinked(tree.database())
                ? find(name)
                : catalog.lookups().get(tree, name, () -> find(name));
        if (found == null) {
            throw CatalogErrors.missing(Entry.Kind.TABLE, name);
        }
        Overlay overlay = catalog.absorber().overlay(found.definition.table().id());
        Entry entry = found.definition.table();
        if (entry.kind().isFollowed()) {
            return new Opened(followed(found.definition), found.writable, overlay);
        }
        LoadedTable table = catalog.origins().cache().committed(publisher().files(found.definition.volume()), entry);
        if (table == null) {
            throw CatalogErrors.noMetadata(Pointer.metadataOf(entry));
        }
        return new Opened(table, found.writable, overlay);
    }

    private @Nullable Found find(TableIdentifier name) {
        return withArrivals(name, entries -> {
            Trail trail = tree.relation(entries, name, ObjectType.TABLE);
            if (trail == null) {
                return null;
            }
            Rights.require(entries, tree.principal(), trail, Privilege.SELECT);
            Definition definition = Definition.read(entries, trail.last());
            return new Found(
                    definition,
                    takesCommits(entries, definition)
                            && Rights.held(entries, tree.principal(), trail).containsAll(Privilege.write()));
        });
    }

    /** A poll of a linked database's mirror looks only at its log, so a load asks whether it still has the name. */
    private LoadedTable followed(Definition definition) {
        String outage = null;
        try {
            if (definition.table().is(Definition.IS_DISCOVERED) && !definition.isSwept()) {
                RemoteDeltaOrigin.requireNamed(catalog.origins().link(definition), definition.table());
            }
        } catch (FirthException e) {
            if (!RemoteCatalog.isOutage(e)) {
                throw e;
            }
            outage = e.getMessage();
        }
        LoadedTable table = catalog.followers().of(definition).load();
        return outage == null ? table : table.markedStale(outage);
    }

    /** Why a linked database's names may be out of date, or null. */
    public @Nullable String stale() {
        return LinkRules.isLinked(tree.database())
                ? store.find(entries -> LinkStatus.outage(entries, tree.database()))
                : null;
    }

    /** Credentials for a table's files and no others. There are none where its storage cannot make any. */
    public List<Lease> lease(Opened opened) {
        LoadedTable table = opened.table;
        if (Location.parse(table.location()).isLocal()) {
            return List.of();
        } else if (opened.writable && isMirror(opened)) {
            // Whoever could write its log or its metadata could list any file of the volume, and so read it.
            return table.files()
                    .lease(catalog.origins().cache().folders(table), TreeView.writeFolders(metadata(opened)));
        }
        return table.reach().lease(() -> catalog.origins().cache().folders(table), opened.writable);
    }

    boolean isMirror(Opened opened) {
        return metadata(opened).properties().containsKey(MirrorKeys.DELTA_LOCATION);
    }

    /** Parsed once for all who ask while it is in use. */
    public TableMetadata metadata(Opened opened) {
        return catalog.origins().cache().parsed(opened.table);
    }

    /** For a query or a plan, which reaches only the table's own folders unless it is an administrator's. */
    public ObjectStore files(Opened opened) {
        LoadedTable table = opened.table;
        return tree.principal().administrator()
                ? table.files()
                : TableFolders.confine(table.files(), catalog.origins().cache().folders(table));
    }

    /**
     * Throws the reason why a table was opened as not writable, as a commit to it would. Statements ask before they
     * write any file.
     */
    void requireWritable(TableIdentifier name) {
        if (LinkRules.isLinked(tree.database()) || TreeTable.find(catalog, tree, name) != null) {
            commit(List.of(new Change(name, List.of(), List.of())));
        } else {
            // The store checks grants only for a commit that changes something.
            store.read(publisher().pointer(name, Entry.Kind.TABLE)::requireGranted);
        }
    }

    Scope.Table scope(Opened opened) {
        String delta = metadata(opened).properties().get(MirrorKeys.DELTA_LOCATION);
        return new Scope.Table(
                files(opened),
                Location.parse(opened.table.location()),
                delta == null ? null : Location.parse(delta),
                metadata(opened),
                opened.overlay);
    }

    private <T> @Nullable T withArrivals(TableIdentifier name, Store.Search<T> search) {
        T found = store.find(search);
        boolean looked = found == null
                && store.find(entries -> tree.occupant(entries, name)) == null
                && authority().lookFor(name);
        return looked ? store.find(search) : found;
    }

    private boolean takesCommits(Entries entries, Definition definition) throws SQLException {
        Entry table = definition.table();
        return table.kind() == Entry.Kind.TABLE
                || (table.kind() == Entry.Kind.MIRROR && TreeTable.obstacle(definition) == null)
                || (table.kind() == Entry.Kind.LINK
                        && tree.database().is(LinkRules.WRITABLE)
                        && !entries.states().of(table.id()).containsKey(States.IS_MIRROR));
    }

    private Authority authority() {
        return LinkRules.isLinked(tree.database())
                ? new RemoteAuthority(catalog, tree)
                : new StoreAuthority(catalog, publisher());
    }

    private Publisher publisher() {
        return new Publisher(store, tree, catalog.origins(), catalog.warehouse());
    }
}
