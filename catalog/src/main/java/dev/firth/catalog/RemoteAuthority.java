package dev.firth.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.catalog.access.Grants;
import dev.firth.catalog.access.Privilege;
import dev.firth.catalog.access.Rights;
import dev.firth.catalog.sql.ObjectType;
import dev.firth.catalog.store.Entry;
import dev.firth.catalog.store.Names;
import dev.firth.catalog.store.States;
import dev.firth.catalog.store.Trail;
import dev.firth.links.RemoteTable;
import dev.firth.query.Name;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.ObjectStore;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.UpdateRequirement;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.requests.CreateTableRequest;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.jspecify.annotations.Nullable;

/**
 * A linked database. Each write goes to the other catalog first. The entries follow, and where that fails the write
 * still stands, and the next discovery makes up for it.
 */
record RemoteAuthority(Catalog catalog, Tree tree) implements Authority {
    /** The database, for a write. */
    static LinkedCatalog writable(Catalog catalog, Entry database) {
        if (!database.is(LinkRules.WRITABLE)) {
            throw new FirthException(
                    ErrorCode.READ_ONLY,
                    "The linked database " + Name.of(database.name()) + " allows no writes",
                    "Write through its own catalog, or UPDATE LINKED_CATALOG SET ALLOWED_WRITE_OPERATIONS = ALL");
        }
        return LinkedCatalog.open(catalog, database);
    }

    /** Refuses a name that the other catalog would hold under another spelling. */
    static void requireExact(LinkedCatalog linked, Object name) {
        if (!isExact(linked, name)) {
            throw new FirthException(
                    ErrorCode.USAGE,
                    "The other catalog keeps names in lower case, and " + name + " is not",
                    "Write it so");
        }
    }

    /** Runs bookkeeping after a write that has happened. */
    static void afterWrite(Runnable bookkeeping) {
        try {
            bookkeeping.run();
        } catch (FirthException e) {
            // The next discovery makes up for it.
        }
    }

    @Override
    public SupportsNamespaces namespaces() {
        return new RemoteNamespaces(catalog, tree);
    }

    @Override
    public boolean lookFor(TableIdentifier name) {
        Entry database = tree.database();
        if (database.is(LinkRules.SUSPENDED) || !new LinkedNames(database).admits(name.namespace())) {
            return false;
        }
        // One who could see no table there learns nothing, and costs the other catalog no call.
        Trail nearest = catalog.store().read(entries -> tree.nearest(entries, name.namespace()));
        if (!catalog.store().read(entries -> Rights.sees(entries, tree.principal(), nearest))) {
            return false;
        }
        LinkedCatalog linked = LinkedCatalog.open(catalog, database);
        FirthException failure =
                isExact(linked, name) ? linked.adopt(name, null, false).failure() : null;
        if (failure != null && RemoteCatalog.isOutage(failure)) {
            // Not "no such table", which may be untrue.
            throw failure;
        }
        return true;
    }

    @Override
    public Database.Made create(Namespace namespace, CreateTableRequest request) {
        TableIdentifier name = TableIdentifier.of(namespace, request.name());
        LinkedCatalog linked = forNew(name);
        Link link = linked.link();
        CreateTableRequest placed = placement().place(link, name, request);
        RemoteTable.Iceberg answer = linked.client()
                .create(linked.names().remote(namespace), placed, link.reach().files());
        Link.Seen seen = link.see(answer);
        if (!request.stageCreate()) {
            adoptOwn(linked, name, answer);
        } else {
            placement().staged(name, seen.metadata().location());
        }
        return new Database.Made(seen.metadata(), seen.reach());
    }

    /** After a transaction of several tables it returns nothing, as the other catalog does. */
    @Override
    public List<TableMetadata> commit(List<Database.Change> changes) {
        LinkedCatalog linked = writable(catalog, tree.database());
        List<UpdateTableRequest> requests =
                changes.stream().map(change -> granted(linked, change)).toList();
        ObjectStore files = linked.link().reach().files();
        if (requests.size() != 1) {
            linked.client().commitAll(requests, files);
            changes.forEach(change -> committed(linked, change, null));
            return List.of();
        }
        UpdateTableRequest request = requests.get(0);
        TableMetadata table =
                linked.client().commit(request.identifier(), request.requirements(), request.updates(), files);
        // Asked anew where the catalog vends, since only its credentials may reach the table.
        committed(
                linked,
                changes.get(0),
                linked.link().vends()
                        ? null
                        : new RemoteTable.Iceberg(
                                table.metadataFileLocation(),
                                TableMetadataParser.toJson(table).getBytes(UTF_8),
                                null,
                                List.of()));
        return List.of(table);
    }

    @Override
    public boolean drop(TableIdentifier name, boolean purge) {
        if (catalog.store().find(entries -> tree.relation(entries, name, ObjectType.TABLE)) == null) {
            return false;
        }
        LinkedCatalog linked = writable(catalog, tree.database());
        Sighting table = owned(linked, name);
        if (table.isGone()) {
            return false;
        } else if (purge && table.state().containsKey(States.IS_MIRROR)) {
            throw CatalogErrors.mirrorAsNative(String.valueOf(table.state().get(States.METADATA)));
        }
        ObjectStore files = linked.link().reach().files();
        if (purge && IntegrationRules.isMetastore(linked.link().integration())) {
            LoadedTable loaded = new Database(catalog, tree).load(name).table();
            files = TableFolders.confine(files, catalog.origins().cache().folders(loaded));
        }
        linked.client().drop(table.name(), purge, files);
        afterWrite(() -> catalog.store().write(entries -> {
            Entry entry = tree.occupant(entries, name);
            if (entry != null && Objects.equals(entry.optional(Definition.TABLE_UUID), table.identity())) {
                entries.delete(entry);
            }
            return true;
        }));
        return true;
    }

    @Override
    public void rename(TableIdentifier from, TableIdentifier to) {
        LinkedCatalog linked = forNew(to);
        if (catalog.store().find(entries -> tree.relation(entries, from, ObjectType.TABLE)) == null
                || owned(linked, from).isGone()) {
            throw CatalogErrors.missing(Entry.Kind.TABLE, from);
        }
        linked.client().rename(linked.names().remote(from), linked.names().remote(to));
        afterWrite(() -> linked.adopt(to, null, true));
    }

    @Override
    public void register(TableIdentifier name, String metadata, boolean overwrite) {
        tree.principal().requireAdministrator("register a table");
        if (overwrite) {
            throw new UnsupportedOperationException("A linked database registers only under a name that is free");
        }
        LinkedCatalog linked = forNew(name);
        linked.client()
                .register(
                        linked.names().remote(name),
                        metadata,
                        linked.link().reach().files());
        adoptOwn(linked, name, null);
    }

    /** Refuses a name that the principal may not give. */
    private LinkedCatalog forNew(TableIdentifier name) {
        catalog.store().read(entries -> {
            Rights.require(
                    entries,
                    tree.principal(),
                    tree.requireNamespace(entries, name.namespace()),
                    Privilege.CREATE_TABLE);
            return true;
        });
        LinkedCatalog linked = writable(catalog, tree.database());
        Names.valid(name.name());
        requireExact(linked, name);
        if (!linked.names().admits(name.namespace())) {
            throw CatalogErrors.notLinked(name.namespace());
        }
        return linked;
    }

    /** Asks the other catalog first, since grants are on a table and not on whatever has taken its name. */
    private Sighting owned(LinkedCatalog linked, TableIdentifier name) {
        require(name, Set.of(Privilege.OWNERSHIP));
        Sighting table = linked.adopt(name, null, true);
        if (table.failure() != null && RemoteCatalog.isOutage(table.failure())) {
            throw table.failure();
        } else if (!table.isGone()) {
            require(name, Set.of(Privilege.OWNERSHIP));
        }
        return table;
    }

    private Entry require(TableIdentifier name, Set<Privilege> needed) {
        return catalog.store().read(entries -> {
            Trail trail = tree.relation(entries, name, ObjectType.TABLE);
            if (trail == null) {
                throw CatalogErrors.missing(Entry.Kind.TABLE, name);
            }
            Rights.require(entries, tree.principal(), trail, needed);
            if (trail.last().kind() == Entry.Kind.MIRROR) {
                throw CatalogErrors.followedIsReadOnly(name, trail.last());
            }
            return trail.last();
        });
    }

    /** The change as the other catalog gets it, if the principal may make it. */
    private UpdateTableRequest granted(LinkedCatalog linked, Database.Change change) {
        TableIdentifier name = change.table();
        List<UpdateRequirement> requirements = new ArrayList<>(change.requirements());
        if (change.creates()) {
            forNew(name);
        } else {
            if (catalog.store().find(entries -> tree.occupant(entries, name)) == null) {
                lookFor(name);
            }
            Entry entry =
                    require(name, EnumSet.of(Privilege.SELECT, Privilege.INSERT, Privilege.UPDATE, Privilege.DELETE));
            Map<String, String> state =
                    catalog.store().read(entries -> entries.states().of(entry.id()));
            if (state.containsKey(States.IS_MIRROR)) {
                throw CatalogErrors.mirrorAsNative(String.valueOf(state.get(States.METADATA)));
            }
            String uuid = entry.optional(Definition.TABLE_UUID);
            if (!tree.principal().administrator() && uuid != null && !uuid.equals(Definition.NO_UUID)) {
                requirements.add(new UpdateRequirement.AssertTableUUID(uuid));
            }
        }
        placement().requireAllowed(change);
        return UpdateTableRequest.create(linked.names().remote(name), requirements, change.updates());
    }

    private void committed(LinkedCatalog linked, Database.Change change, @Nullable RemoteTable answer) {
        if (!change.creates()) {
            afterWrite(() -> linked.adopt(change.table(), answer, false));
            return;
        }
        adoptOwn(linked, change.table(), answer);
        afterWrite(() -> placement().created(change));
    }

    private void adoptOwn(LinkedCatalog linked, TableIdentifier name, @Nullable RemoteTable answer) {
        afterWrite(() -> {
            linked.adopt(name, answer, true);
            catalog.store().write(entries -> Grants.of(entries).own(tree.occupant(entries, name), tree.principal()));
        });
    }

    private RemotePlacement placement() {
        return new RemotePlacement(catalog.store(), tree);
    }

    private static boolean isExact(LinkedCatalog linked, Object name) {
        return !IntegrationRules.isMetastore(linked.link().integration())
                || name.toString().equals(name.toString().toLowerCase(Locale.ROOT));
    }
}
