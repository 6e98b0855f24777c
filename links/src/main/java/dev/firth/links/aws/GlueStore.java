package dev.firth.links.aws;

import dev.firth.links.spi.LinkErrors;
import dev.firth.links.spi.Metastore;
import dev.firth.links.spi.Pages;
import dev.firth.links.spi.RemoteSettings;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.iceberg.LockManager;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.aws.AwsProperties;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.common.DynConstructors;
import org.apache.iceberg.common.DynFields;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.glue.GlueClient;
import software.amazon.awssdk.services.glue.model.ConcurrentModificationException;
import software.amazon.awssdk.services.glue.model.Database;
import software.amazon.awssdk.services.glue.model.DatabaseInput;
import software.amazon.awssdk.services.glue.model.EntityNotFoundException;
import software.amazon.awssdk.services.glue.model.GetDatabasesResponse;
import software.amazon.awssdk.services.glue.model.GetTablesResponse;
import software.amazon.awssdk.services.glue.model.StorageDescriptor;
import software.amazon.awssdk.services.glue.model.Table;
import software.amazon.awssdk.services.glue.model.TableInput;

/**
 * AWS Glue. Commits are Iceberg's. The rest is not, since Iceberg's catalog hides Delta tables, follows pages for ever,
 * and undoes a rename without knowing whether the old name is gone.
 */
public final class GlueStore implements Metastore {
    private static final String OPERATIONS = "org.apache.iceberg.aws.glue.GlueTableOperations";

    private final GlueClient glue;
    private final LinkErrors errors;
    private final @Nullable String catalog;
    private final AwsProperties properties;

    public GlueStore(RemoteSettings settings) {
        glue = GlueCalls.client(settings);
        errors = settings.errors();
        catalog = settings.find("catalog-id");
        properties = new AwsProperties();
        properties.setGlueCatalogId(catalog);
        properties.setGlueCatalogSkipNameValidation(true);
    }

    @Override
    public List<String> databases() {
        String action = "list the namespaces";
        return Pages.all(
                token -> {
                    GetDatabasesResponse page = call(
                            action,
                            () -> errors.failed(action, "there is no such catalog"),
                            () -> glue.getDatabases(
                                    request -> request.catalogId(catalog).nextToken(token)));
                    return page(action, page.hasDatabaseList(), page.databaseList(), Database::name, page.nextToken());
                },
                name -> name,
                errors,
                action);
    }

    @Override
    public Map<String, String> database(String name) {
        Database database = fetchDatabase(name);
        return Metastore.properties(database.parameters(), database.locationUri(), database.description());
    }

    @Override
    public void createDatabase(String name, Map<String, String> values) {
        String action = "create the namespace " + name;
        call(
                action,
                () -> errors.failed(action, "there is no such catalog"),
                () -> glue.createDatabase(request -> request.catalogId(catalog)
                        .databaseInput(input(name, values).build())));
    }

    @Override
    public void replaceDatabase(String name, Map<String, String> values) {
        Database old = fetchDatabase(name);
        DatabaseInput.Builder input = input(name, values).targetDatabase(old.targetDatabase());
        if (old.hasCreateTableDefaultPermissions()) {
            input.createTableDefaultPermissions(old.createTableDefaultPermissions());
        }
        call(
                "change the namespace " + name,
                () -> LinkErrors.noNamespace(name),
                () -> glue.updateDatabase(
                        request -> request.catalogId(catalog).name(name).databaseInput(input.build())));
    }

    @Override
    public void dropDatabase(String name) {
        // Glue would drop the tables with it.
        if (!tables(name).isEmpty()) {
            throw LinkErrors.notEmpty(name);
        }
        call(
                "drop the namespace " + name,
                () -> LinkErrors.noNamespace(name),
                () -> glue.deleteDatabase(request -> request.catalogId(catalog).name(name)));
    }

    @Override
    public List<Entry> tables(String database) {
        String action = "list the tables in " + database;
        return Pages.all(
                token -> {
                    GetTablesResponse page = call(
                            action,
                            () -> token == null
                                    ? LinkErrors.noNamespace(database)
                                    : errors.failed(action, "a page is missing"),
                            () -> glue.getTables(request -> request.catalogId(catalog)
                                    .databaseName(database)
                                    .nextToken(token)));
                    return page(action, page.hasTableList(), page.tableList(), GlueStore::entry, page.nextToken());
                },
                Entry::name,
                errors,
                action);
    }

    @Override
    public Entry table(String database, String name) {
        return entry(fetchTable(database, name));
    }

    /** The class is hidden, and the catalog that makes it would choose the client and the files itself. */
    @Override
    public TableOperations operations(String database, String name, FileIO files) {
        ClassLoader loader = GlueStore.class.getClassLoader();
        TableOperations operations = DynConstructors.builder()
                .loader(loader)
                .hiddenImpl(
                        OPERATIONS,
                        GlueClient.class,
                        LockManager.class,
                        String.class,
                        AwsProperties.class,
                        Map.class,
                        Object.class,
                        TableIdentifier.class)
                .<TableOperations>build()
                .newInstance(glue, null, "glue", properties, Map.of(), null, TableIdentifier.of(database, name));
        DynFields.builder()
                .loader(loader)
                .hiddenImpl(OPERATIONS, "fileIO")
                .<FileIO>build(operations)
                .set(files);
        return operations;
    }

    /** Glue has no rename, so for a moment the table has both names. */
    @Override
    public void rename(String database, String name, String newDatabase, String newName) {
        String action = "rename the table " + database + "." + name + " to " + newDatabase + "." + newName;
        Table table = fetchTable(database, name);
        TableInput copy = TableInput.builder()
                .name(newName)
                .owner(table.owner())
                .description(table.description())
                .tableType(table.tableType())
                .parameters(table.parameters())
                .storageDescriptor(table.storageDescriptor())
                .build();
        call(
                action,
                () -> LinkErrors.noNamespace(newDatabase),
                () -> glue.createTable(request ->
                        request.catalogId(catalog).databaseName(newDatabase).tableInput(copy)));
        try {
            if (!fetchTable(database, name).parameters().equals(table.parameters())) {
                throw new CommitFailedException("The table %s.%s changed during its rename", database, name);
            }
            drop(database, name);
        } catch (RuntimeException e) {
            if (!(e instanceof FirthException known && known.code() == ErrorCode.PUBLISH_UNKNOWN)) {
                try {
                    drop(newDatabase, newName);
                } catch (RuntimeException again) {
                    throw errors.unknown(action, "the table may have both names: " + e.getMessage());
                }
            }
            throw e;
        }
    }

    @Override
    public void drop(String database, String name) {
        call(
                "drop the table " + database + "." + name,
                () -> LinkErrors.noTable(database + "." + name),
                () -> glue.deleteTable(request ->
                        request.catalogId(catalog).databaseName(database).name(name)));
    }

    @Override
    public void close() {
        glue.close();
    }

    private Database fetchDatabase(String name) {
        return call(
                "read the namespace " + name,
                () -> LinkErrors.noNamespace(name),
                () -> glue.getDatabase(request -> request.catalogId(catalog).name(name))
                        .database());
    }

    private Table fetchTable(String database, String name) {
        return call(
                "load the table " + database + "." + name,
                () -> LinkErrors.noTable(database + "." + name),
                () -> glue.getTable(request -> request.catalogId(catalog)
                                .databaseName(database)
                                .name(name))
                        .table());
    }

    private <T> T call(String action, Supplier<RuntimeException> missing, Supplier<@Nullable T> request) {
        T result;
        try {
            result = request.get();
        } catch (EntityNotFoundException e) {
            throw missing.get();
        } catch (software.amazon.awssdk.services.glue.model.AlreadyExistsException e) {
            throw LinkErrors.taken(action);
        } catch (ConcurrentModificationException e) {
            throw new CommitFailedException("Could not %s: another writer came first", action);
        }
        if (result == null) {
            throw errors.failed(action, "the reply is empty");
        }
        return result;
    }

    private <T, R> Pages.Page<R> page(
            String action, boolean listed, List<T> items, Function<T, R> convert, @Nullable String next) {
        if (!listed) {
            throw errors.failed(action, "the reply holds no list");
        }
        return new Pages.Page<>(items.stream().map(convert).toList(), next);
    }

    private static DatabaseInput.Builder input(String name, Map<String, String> values) {
        return DatabaseInput.builder()
                .name(name)
                .locationUri(values.get(LOCATION))
                .description(values.get(COMMENT))
                .parameters(Metastore.parameters(values));
    }

    private static Entry entry(Table table) {
        StorageDescriptor storage = table.storageDescriptor();
        return new Entry(
                table.name(),
                table.parameters(),
                storage == null || storage.serdeInfo() == null
                        ? Map.of()
                        : storage.serdeInfo().parameters(),
                storage == null ? null : storage.location());
    }
}
