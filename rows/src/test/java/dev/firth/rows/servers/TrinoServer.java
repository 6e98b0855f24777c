package dev.firth.rows.servers;

import dev.firth.storage.servers.ServerProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/**
 * A real Trino on loopback, with the catalogs {@code delta}, {@code iceberg} and {@code memory}. One serves all tests
 * of a JVM. It is installed on first use, so its users carry the tag {@code trino}.
 */
public final class TrinoServer {
    /** A user who may read no table of {@code memory}, and only select from the others. */
    public static final String GUEST = "guest";

    private static TrinoServer shared;

    private final int port = ServerProcess.start("trino", TrinoServer::command);
    private final AtomicInteger schemas = new AtomicInteger();

    /** The port opens before the server can run a query, and it learns later still which node can read a catalog. */
    private TrinoServer() throws InterruptedException {
        Instant limit = Instant.now().plusSeconds(300);
        while (true) {
            try {
                database("default")
                        .execute(
                                "CREATE TABLE IF NOT EXISTS memory.default.ready AS SELECT 1 AS one",
                                "INSERT INTO memory.default.ready SELECT one FROM memory.default.ready");
                return;
            } catch (IllegalStateException notYet) {
                if (Instant.now().isAfter(limit)) {
                    throw notYet;
                }
                Thread.sleep(500);
            }
        }
    }

    public static synchronized TrinoServer shared() {
        if (shared == null) {
            try {
                shared = new TrinoServer();
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
        }
        return shared;
    }

    /** An empty schema of one name in each catalog. A name with no catalog is in {@code memory}. */
    public Database newDatabase() {
        String schema = "test_" + schemas.incrementAndGet();
        Database database = database(schema);
        database.execute(Stream.of("delta", "iceberg", "memory")
                .map(catalog -> "CREATE SCHEMA " + catalog + "." + schema)
                .toArray(String[]::new));
        return database;
    }

    /** Makes the table in a folder known to {@code delta} or {@code iceberg}, and returns its full name. */
    public static String register(Database database, String catalog, String table, Path root) {
        String schema = database.settings().get("schema");
        database.execute(
                "CALL %s.system.register_table('%s', '%s', 'file://%s')".formatted(catalog, schema, table, root));
        return catalog + "." + schema + "." + table;
    }

    private Database database(String schema) {
        Properties login = new Properties();
        login.put("user", "firth");
        return new Database(
                "trino",
                Map.of("host", "127.0.0.1", "port", "" + port, "user", "firth", "catalog", "memory", "schema", schema),
                "jdbc:trino://127.0.0.1:" + port + "/memory/" + schema,
                login);
    }

    private static ProcessBuilder command(int port, Path folder) throws IOException {
        Path tools = ServerProcess.install("trino");
        Path home = tools.resolve("opt/trino-server");
        Path plugins = Files.createDirectory(folder.resolve("plugin"));
        for (String plugin : List.of("delta-lake", "iceberg", "memory")) {
            Files.createSymbolicLink(
                    plugins.resolve(plugin), home.resolve("plugin").resolve(plugin));
        }
        Path etc = Files.createDirectories(folder.resolve("etc/catalog")).getParent();
        Files.writeString(etc.resolve("config.properties"), """
                node.environment=test
                node.bind-ip=127.0.0.1
                node.internal-address=127.0.0.1
                http-server.http.port=%1$s
                http-server.log.enabled=false
                discovery.uri=http://127.0.0.1:%1$s
                """.formatted(port));
        Files.writeString(etc.resolve("access-control.properties"), """
                access-control.name=file
                security.config-file=etc/rules.json
                """);
        Files.writeString(etc.resolve("rules.json"), """
                {"tables": [{"user": "%1$s", "catalog": "memory", "privileges": []},
                            {"user": "%1$s", "privileges": ["SELECT"]},
                            {"privileges": ["SELECT", "INSERT", "UPDATE", "DELETE", "OWNERSHIP", "GRANT_SELECT"]}],
                 "procedures": [{"privileges": ["EXECUTE"]}]}
                """.formatted(GUEST));
        Files.writeString(etc.resolve("catalog/memory.properties"), "connector.name=memory");
        Files.writeString(etc.resolve("catalog/delta.properties"), """
                connector.name=delta_lake
                hive.metastore=file
                hive.metastore.catalog.dir=file://%s/delta
                delta.register-table-procedure.enabled=true
                """.formatted(folder));
        Files.writeString(etc.resolve("catalog/iceberg.properties"), """
                connector.name=iceberg
                iceberg.catalog.type=TESTING_FILE_METASTORE
                hive.metastore.catalog.dir=file://%s/iceberg
                iceberg.register-table-procedure.enabled=true
                iceberg.expire_snapshots.min-retention=0s
                """.formatted(folder));
        return new ProcessBuilder(
                tools.resolve("bin/java").toString(),
                "-Xmx2g",
                "-XX:+UseG1GC",
                "-XX:TieredStopAtLevel=1",
                "-XX:ReservedCodeCacheSize=256m",
                "-Djdk.attach.allowAttachSelf=true",
                "-Dconfig=etc/config.properties",
                "-cp",
                home.resolve("lib") + "/*",
                "io.trino.server.TrinoServer");
    }
}
