package dev.firth.links.hive;

import dev.firth.links.spi.LinkErrors;
import dev.firth.links.spi.Metastore;
import dev.firth.links.spi.RemoteSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.IMetaStoreClient;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.InvalidObjectException;
import org.apache.hadoop.hive.metastore.api.InvalidOperationException;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.UnknownDBException;
import org.apache.iceberg.ClientPool;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.hive.HiveTableOperations;
import org.apache.iceberg.hive.MetastoreUtil;
import org.apache.iceberg.io.FileIO;
import org.apache.thrift.TException;

/** Hive Metastore. Commits are Iceberg's, with its locks. The rest is not, since its catalog hides Delta tables. */
public final class HiveStore implements Metastore {
    private static final int BATCH = 300;

    private final HiveConf conf;
    private final HiveCalls calls;
    private final IMetaStoreClient hive;
    private final LinkErrors errors;

    private interface Request<T> {
        T send() throws TException;
    }

    private interface Change {
        void send() throws TException;
    }

    public HiveStore(RemoteSettings settings) {
        String timeout = Long.toString(settings.timeout().toMillis());
        conf = new HiveConf(new Configuration(false), HiveStore.class);
        conf.setClassLoader(HiveStore.class.getClassLoader());
        conf.setVar(HiveConf.ConfVars.METASTOREURIS, settings.require("uri"));
        conf.setVar(HiveConf.ConfVars.METASTORE_CLIENT_SOCKET_TIMEOUT, timeout + "ms");
        conf.setVar(HiveConf.ConfVars.METASTORE_CLIENT_CONNECT_RETRY_DELAY, "0s");
        conf.setIntVar(HiveConf.ConfVars.METASTORETHRIFTCONNECTIONRETRIES, 1);
        conf.set("iceberg.hive.lock-timeout-ms", timeout);
        conf.set("iceberg.hive.lock-creation-timeout-ms", timeout);
        calls = new HiveCalls(settings, conf);
        hive = calls.client();
        errors = settings.errors();
    }

    @Override
    public List<String> databases() {
        String action = "list the namespaces";
        return ask(action, () -> errors.failed(action, "there is no such catalog"), hive::getAllDatabases);
    }

    @Override
    public Map<String, String> database(String name) {
        Database database = fetchDatabase(name);
        return Metastore.properties(database.getParameters(), database.getLocationUri(), database.getDescription());
    }

    @Override
    public void createDatabase(String name, Map<String, String> values) {
        Database database = new Database(name, values.get(COMMENT), values.get(LOCATION), Metastore.parameters(values));
        change("create the namespace " + name, () -> LinkErrors.noNamespace(name), () -> hive.createDatabase(database));
    }

    @Override
    public void replaceDatabase(String name, Map<String, String> values) {
        Database database = fetchDatabase(name);
        database.setDescription(values.get(COMMENT));
        database.setLocationUri(values.getOrDefault(LOCATION, database.getLocationUri()));
        database.setParameters(Metastore.parameters(values));
        change(
                "change the namespace " + name,
                () -> LinkErrors.noNamespace(name),
                () -> hive.alterDatabase(name, database));
    }

    @Override
    public void dropDatabase(String name) {
        change("drop the namespace " + name, () -> LinkErrors.noNamespace(name), () -> {
            try {
                hive.dropDatabase(name, false, false, false);
            } catch (InvalidOperationException e) {
                throw LinkErrors.notEmpty(name);
            }
        });
    }

    @Override
    public List<Entry> tables(String database) {
        return ask("list the tables in " + database, () -> LinkErrors.noNamespace(database), () -> {
            List<String> names = hive.getAllTables(database);
            if (names.isEmpty()) {
                // Hive lists no tables for a database that is missing.
                hive.getDatabase(database);
            }
            List<Entry> entries = new ArrayList<>();
            for (int start = 0; start < names.size(); start += BATCH) {
                describe(database, names.subList(start, Math.min(start + BATCH, names.size())), entries);
            }
            return entries;
        });
    }

    @Override
    public Entry table(String database, String name) {
        return entry(fetchTable(database, name));
    }

    @Override
    public TableOperations operations(String database, String name, FileIO files) {
        ClientPool<IMetaStoreClient, TException> pool = new ClientPool<>() {
            @Override
            public <R> R run(Action<R, IMetaStoreClient, TException> action) throws TException {
                try {
                    return action.run(hive);
                } catch (InvalidOperationException e) {
                    // Iceberg would report this refusal as an unknown outcome.
                    throw errors.refused("commit to the table " + database + "." + name, LinkErrors.describe(e));
                }
            }

            @Override
            public <R> R run(Action<R, IMetaStoreClient, TException> action, boolean retry) throws TException {
                return run(action);
            }
        };
        return new HiveTableOperations(conf, pool, files, null, "hive", database, name) {};
    }

    @Override
    public void rename(String database, String name, String newDatabase, String newName) {
        String action = "rename the table " + database + "." + name + " to " + newDatabase + "." + newName;
        Table table = fetchTable(database, name);
        if (!"EXTERNAL_TABLE".equals(table.getTableType())) {
            throw errors.unsupported(action, "Hive would move the files of a managed table", "Make it external first");
        }
        table.setDbName(newDatabase);
        table.setTableName(newName);
        change(action, () -> LinkErrors.noTable(database + "." + name), () -> replace(database, name, table));
    }

    /** The whole entry is written back. Where the server can check this condition, that undoes no commit. */
    private void replace(String database, String name, Table table) throws TException {
        String file = table.getParameters().getOrDefault("metadata_location", "");
        try {
            MetastoreUtil.alterTable(
                    hive,
                    database,
                    name,
                    table,
                    Map.of("expected_parameter_key", "metadata_location", "expected_parameter_value", file));
        } catch (MetaException e) {
            String said = String.valueOf(e.getMessage());
            if (said.contains("The table has been modified")) {
                throw new CommitFailedException("The table %s.%s changed during its rename", database, name);
            } else if (!said.contains("make sure direct SQL is enabled")) {
                throw e;
            }
            MetastoreUtil.alterTable(hive, database, name, table);
        }
    }

    @Override
    public void drop(String database, String name) {
        change(
                "drop the table " + database + "." + name,
                () -> LinkErrors.noTable(database + "." + name),
                () -> hive.dropTable(database, name, false, false));
    }

    @Override
    public void close() {
        calls.close();
    }

    /** Hive 3 fails a whole batch for one insert-only table, which is of another format anyway. */
    private void describe(String database, List<String> names, List<Entry> entries) throws TException {
        try {
            hive.getTableObjectsByName(database, names).forEach(table -> entries.add(entry(table)));
        } catch (MetaException e) {
            if (!String.valueOf(e.getMessage()).contains("support insert-only tables")) {
                throw e;
            } else if (names.size() > 1) {
                describe(database, names.subList(0, names.size() / 2), entries);
                describe(database, names.subList(names.size() / 2, names.size()), entries);
            }
        }
    }

    private Database fetchDatabase(String name) {
        return ask("read the namespace " + name, () -> LinkErrors.noNamespace(name), () -> hive.getDatabase(name));
    }

    private Table fetchTable(String database, String name) {
        return ask(
                "load the table " + database + "." + name,
                () -> LinkErrors.noTable(database + "." + name),
                () -> hive.getTable(database, name));
    }

    private <T> T ask(String action, Supplier<RuntimeException> missing, Request<T> request) {
        try {
            return request.send();
        } catch (NoSuchObjectException | UnknownDBException e) {
            throw missing.get();
        } catch (org.apache.hadoop.hive.metastore.api.AlreadyExistsException e) {
            throw LinkErrors.taken(action);
        } catch (InvalidObjectException | InvalidOperationException e) {
            throw errors.refused(action, LinkErrors.describe(e));
        } catch (TException e) {
            throw errors.failed(action, LinkErrors.describe(e));
        }
    }

    private void change(String action, Supplier<RuntimeException> missing, Change change) {
        ask(action, missing, () -> {
            try {
                change.send();
                return true;
            } catch (MetaException e) {
                // The server's own fault, which may come after its database has committed.
                throw errors.unknown(action, LinkErrors.describe(e));
            }
        });
    }

    private static Entry entry(Table table) {
        StorageDescriptor storage = table.getSd();
        Map<String, String> serde = storage == null || storage.getSerdeInfo() == null
                ? null
                : storage.getSerdeInfo().getParameters();
        return new Entry(
                table.getTableName(),
                Objects.requireNonNullElse(table.getParameters(), Map.of()),
                Objects.requireNonNullElse(serde, Map.of()),
                storage == null ? null : storage.getLocation());
    }
}
