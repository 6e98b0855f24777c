package dev.firth.links;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.links.spi.LinkErrors;
import dev.firth.links.spi.Metastore;
import dev.firth.links.spi.RemoteSettings;
import dev.firth.storage.FirthException;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.StoreFileIO;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.RetryableValidationException;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.UpdateRequirement;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.rest.RESTUtil;
import org.apache.iceberg.rest.requests.CreateTableRequest;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.jspecify.annotations.Nullable;

/** Glue or Hive. It does for them what a REST server does itself: checks requirements, and writes metadata files. */
final class MetastoreRemote implements Remote {
    private static final int COMMIT_ATTEMPTS = 5;

    private final Metastore store;
    private final LinkErrors errors;
    private final @Nullable String warehouse;

    MetastoreRemote(Metastore store, RemoteSettings settings) {
        this.store = store;
        this.errors = settings.errors();
        this.warehouse = settings.find("warehouse");
    }

    @Override
    public List<Namespace> namespaces(Namespace parent) {
        return parent.isEmpty()
                ? store.databases().stream().distinct().map(Namespace::of).toList()
                : List.of();
    }

    @Override
    public Map<String, String> properties(Namespace namespace) {
        return store.database(database(namespace));
    }

    @Override
    public List<Listed> tables(Namespace namespace) {
        if (namespace.isEmpty()) {
            return List.of();
        }
        return store.tables(database(namespace)).stream()
                .filter(MetastoreRemote::isLakeTable)
                .map(entry -> new Listed(TableIdentifier.of(namespace, entry.name()), MetastoreTables.describe(entry)))
                .toList();
    }

    @Override
    public @Nullable RemoteTable load(TableIdentifier name, @Nullable String knownTag) {
        Metastore.Entry entry = entry(name);
        if (entry == null || !isLakeTable(entry)) {
            return null;
        }
        RemoteTable table = MetastoreTables.describe(entry);
        if (table == null) {
            throw errors.unsupported("load the table " + name, "its entry names no location", "Register it again");
        }
        return knownTag != null && table instanceof RemoteTable.Iceberg iceberg && knownTag.equals(iceberg.tag())
                ? new RemoteTable.Unchanged()
                : table;
    }

    @Override
    public void createNamespace(Namespace namespace, Map<String, String> properties) {
        String action = "create the namespace " + namespace;
        if (namespace.length() != 1) {
            throw errors.unsupported(action, "Glue and Hive do not nest namespaces", "Give a name of one level");
        }
        String name = lowerCase(action, namespace.level(0));
        Map<String, String> all = new TreeMap<>(properties);
        if (warehouse != null) {
            all.putIfAbsent(Metastore.LOCATION, below(warehouse, name + ".db"));
        }
        store.createDatabase(name, all);
    }

    @Override
    public void updateNamespace(Namespace namespace, Map<String, String> set, Set<String> remove) {
        Map<String, String> properties = new TreeMap<>(properties(namespace));
        properties.keySet().removeAll(remove);
        properties.putAll(set);
        store.replaceDatabase(database(namespace), properties);
    }

    @Override
    public void dropNamespace(Namespace namespace) {
        store.dropDatabase(database(namespace));
    }

    @Override
    public RemoteTable.Iceberg create(Namespace namespace, CreateTableRequest request, ObjectStore files) {
        TableIdentifier name = TableIdentifier.of(namespace, request.name());
        String action = "create the table " + name;
        String home = requireFree(action, name).get(Metastore.LOCATION);
        if (home == null && warehouse != null) {
            home = below(warehouse, database(namespace) + ".db");
        }
        String location = request.location() != null || home == null ? request.location() : below(home, name.name());
        if (location == null) {
            throw errors.refused(action, "neither it nor its namespace has a location, and no warehouse is set");
        }
        TableMetadata table = translate(action, () -> {
            TableMetadata draft = TableMetadata.newTableMetadata(
                    request.schema(),
                    Objects.requireNonNullElse(request.spec(), PartitionSpec.unpartitioned()),
                    Objects.requireNonNullElse(request.writeOrder(), SortOrder.unsorted()),
                    location,
                    request.properties());
            CommitFiles io = new CommitFiles(files, null);
            return request.stageCreate() ? draft : swap(operations(name, io), null, draft, io);
        });
        String file = table.metadataFileLocation();
        return new RemoteTable.Iceberg(file, TableMetadataParser.toJson(table).getBytes(UTF_8), file, List.of());
    }

    @Override
    public TableMetadata commit(
            TableIdentifier name,
            List<UpdateRequirement> requirements,
            List<MetadataUpdate> updates,
            ObjectStore files) {
        String action = "commit to the table " + name;
        if (requirements.stream().anyMatch(UpdateRequirement.AssertTableDoesNotExist.class::isInstance)) {
            return commitCreate(action, name, updates, files);
        }
        return translate(action, () -> {
            for (int attempt = 1; ; attempt++) {
                CommitFiles io = new CommitFiles(files, null);
                TableOperations operations = operations(name, io);
                TableMetadata base = operations.current();
                if (base == null) {
                    throw missing(name);
                }
                errors.requireNoMirror(action, base);
                requirements.forEach(requirement -> requirement.validate(base));
                TableMetadata next = apply(TableMetadata.buildFrom(base), updates);
                try {
                    return next.changes().isEmpty() ? base : swap(operations, base, next, io);
                } catch (CommitFailedException lost) {
                    // Another commit came first. This one may still meet its requirements.
                    if (attempt == COMMIT_ATTEMPTS) {
                        throw lost;
                    }
                }
            }
        });
    }

    @Override
    public void commitAll(List<UpdateTableRequest> commits, ObjectStore files) {
        if (commits.size() > 1) {
            throw errors.noTransactions();
        }
        commits.forEach(one -> commit(one.identifier(), one.requirements(), one.updates(), files));
    }

    @Override
    public void rename(TableIdentifier from, TableIdentifier to) {
        String action = "rename the table " + from + " to " + to;
        requireIceberg(action, from);
        requireFree(action, to);
        store.rename(database(from.namespace()), from.name(), database(to.namespace()), to.name());
    }

    @Override
    public void register(TableIdentifier name, String metadataLocation, ObjectStore files) {
        String action = "register the table " + name;
        requireFree(action, name);
        point(action, name, null, metadataLocation, files);
    }

    @Override
    public boolean repoint(TableIdentifier name, String from, String to, ObjectStore files) {
        point("register the table " + name + " anew", name, from, to, files);
        return true;
    }

    @Override
    public void drop(TableIdentifier name, boolean purge, ObjectStore files) {
        String action = "drop the table " + name;
        if (!purge) {
            if (load(name, null) == null) {
                throw missing(name);
            }
            store.drop(database(name.namespace()), name.name());
            return;
        }
        TableMetadata last = requireIceberg(action + " with its files", name).read(files);
        errors.requireNoMirror(action + " with its files", last);
        store.drop(database(name.namespace()), name.name());
        try {
            CatalogUtil.dropTableData(new StoreFileIO(files), last);
        } catch (RuntimeException e) {
            throw errors.unknown(action, "it is dropped, but some files are left: " + LinkErrors.describe(e));
        }
    }

    @Override
    public void close() {
        store.close();
    }

    private TableMetadata commitCreate(
            String action, TableIdentifier name, List<MetadataUpdate> updates, ObjectStore files) {
        try {
            requireFree(action, name);
            return translate(action, () -> {
                TableMetadata.Builder empty = updates.stream()
                        .filter(MetadataUpdate.UpgradeFormatVersion.class::isInstance)
                        .findFirst()
                        .map(first -> ((MetadataUpdate.UpgradeFormatVersion) first).formatVersion())
                        .map(TableMetadata::buildFromEmpty)
                        .orElseGet(TableMetadata::buildFromEmpty);
                CommitFiles io = new CommitFiles(files, null);
                return swap(operations(name, io), null, apply(empty, updates), io);
            });
        } catch (AlreadyExistsException e) {
            throw new CommitFailedException("The table %s exists already", name);
        }
    }

    private void point(String action, TableIdentifier name, @Nullable String from, String to, ObjectStore files) {
        CommitFiles io = new CommitFiles(files, to);
        translate(action, () -> {
            TableMetadata target = TableMetadataParser.read(io, to);
            TableOperations operations = operations(name, io);
            TableMetadata base = from == null ? null : operations.current();
            if (from != null && (base == null || !from.equals(base.metadataFileLocation()))) {
                throw new CommitFailedException("The table %s no longer points at %s", name, from);
            }
            operations.commit(base, target);
            return target;
        });
    }

    private static TableMetadata apply(TableMetadata.Builder builder, List<MetadataUpdate> updates) {
        try {
            updates.forEach(update -> update.applyTo(builder));
        } catch (RetryableValidationException stale) {
            throw new CommitFailedException("%s", stale.getMessage());
        }
        return builder.build();
    }

    private static TableMetadata swap(
            TableOperations operations, @Nullable TableMetadata base, TableMetadata next, CommitFiles io) {
        operations.commit(base, next);
        return TableMetadataParser.fromJson(io.written(), TableMetadataParser.toJson(next));
    }

    /** Iceberg wraps what the client and the store throw, which know best whether a write may have happened. */
    private <T> T translate(String action, Supplier<T> work) {
        try {
            return work.get();
        } catch (RuntimeException e) {
            for (Throwable cause = e; cause != null; cause = cause.getCause()) {
                if (cause instanceof FirthException known) {
                    throw known;
                }
            }
            String said = errors.clean(LinkErrors.describe(e));
            if (e instanceof CommitStateUnknownException) {
                throw errors.unknown(action, said);
            } else if (e instanceof CommitFailedException) {
                throw new CommitFailedException("%s", said);
            } else if (e instanceof AlreadyExistsException) {
                throw new AlreadyExistsException("%s", said);
            } else if (e instanceof NoSuchTableException || e instanceof NotFoundException) {
                throw new NoSuchTableException("%s", said);
            } else if (e instanceof UnsupportedOperationException) {
                throw errors.unsupported(action, said, "Use a catalog that can describe the table");
            }
            throw e instanceof IllegalArgumentException || e instanceof ValidationException
                    ? errors.refused(action, said)
                    : errors.failed(action, said);
        }
    }

    private TableOperations operations(TableIdentifier name, CommitFiles io) {
        if (name.namespace().length() != 1) {
            throw missing(name);
        }
        return store.operations(name.namespace().level(0), name.name(), io);
    }

    private Metastore.@Nullable Entry entry(TableIdentifier name) {
        try {
            return name.namespace().length() == 1 ? store.table(name.namespace().level(0), name.name()) : null;
        } catch (NoSuchTableException absent) {
            return null;
        }
    }

    private RemoteTable.Iceberg requireIceberg(String action, TableIdentifier name) {
        RemoteTable table = load(name, null);
        if (table instanceof RemoteTable.Iceberg iceberg) {
            return iceberg;
        }
        throw table == null ? missing(name) : errors.unsupported(action, "it is a Delta table", "Use a Delta engine");
    }

    /** Returns the properties of the namespace. A table of any format takes its name. */
    private Map<String, String> requireFree(String action, TableIdentifier name) {
        lowerCase(action, name.name());
        Map<String, String> properties = properties(name.namespace());
        if (entry(name) != null) {
            throw new AlreadyExistsException("The table %s exists already", name);
        }
        return properties;
    }

    /** A name that came back in another case would look like another object. */
    private String lowerCase(String action, String name) {
        if (!name.equals(name.toLowerCase(Locale.ROOT))) {
            throw errors.unsupported(action, "Glue and Hive keep names in lower case", "Write the name in lower case");
        }
        return name;
    }

    private static boolean isLakeTable(Metastore.Entry entry) {
        return MetastoreTables.isIceberg(entry) || MetastoreTables.isDelta(entry);
    }

    private static String database(Namespace namespace) {
        if (namespace.length() != 1) {
            throw LinkErrors.noNamespace(namespace.toString());
        }
        return namespace.level(0);
    }

    private String below(String folder, String name) {
        if (name.contains("/") || name.matches("\\.\\.?")) {
            throw errors.refused("choose a folder for " + name, "the name is a path");
        }
        return RESTUtil.stripTrailingSlash(folder) + "/" + name;
    }

    private static NoSuchTableException missing(TableIdentifier name) {
        return LinkErrors.noTable(name.toString());
    }
}
