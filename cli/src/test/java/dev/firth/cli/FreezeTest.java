package dev.firth.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.rows.servers.Database;
import dev.firth.rows.servers.PostgresServer;
import dev.firth.rows.servers.snowflake.SnowflakeStandIn;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectInfo;
import dev.firth.storage.StoreFileIO;
import dev.firth.storage.servers.S3Server;
import dev.firth.testkit.DeltaTable;
import dev.firth.testkit.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.SessionCatalog.SessionContext;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.HTTPClient;
import org.apache.iceberg.rest.RESTSessionCatalog;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** Writes a release's {@link FrozenSet}, for {@link StoredFormatsTest}. Only {@code scripts/freeze} runs it. */
@EnabledIfSystemProperty(named = "freeze", matches = ".+")
class FreezeTest {
    private static final String CONNECTIONS = """
            x-login: &login
              endpoint: {env: AWS_ENDPOINT_URL}
              access-key-id: ${AWS_ACCESS_KEY_ID}
              secret-access-key: {file: bucket-key}
            lake: {type: storage, root: 'ROOT/', s3: *login}
            """;

    private static final String PIPELINE = """
            version: 1
            name: nightly
            parameters:
              table: orders
              note: {type: secret}
            steps:
              load:
                retry: 1
                retry-interval: 1s
                timeout: 10m
                copy: {source: 'conn:lake/@{parameters.table}', sink: 'conn:lake/piped', sink-format: delta, incremental: true, key: id}
              check:
                depends-on: {load: succeeded}
                compare: {left: 'conn:lake/orders', right: 'conn:lake/piped', key: [id]}
            """;

    private static final String STATEMENTS = """
            CREATE EXTERNAL VOLUME lake STORAGE_LOCATIONS = ((NAME = 'main' STORAGE_PROVIDER = 'S3' STORAGE_BASE_URL = 'ROOT/'));
            CREATE CATALOG INTEGRATION delta CATALOG_SOURCE = OBJECT_STORE TABLE_FORMAT = DELTA ENABLED = TRUE;
            CREATE CONNECTION sealed TYPE = storage ROOT = 'ROOT/' "s3.endpoint" = ENV('AWS_ENDPOINT_URL')
              "s3.access-key-id" = '%s' "s3.secret-access-key" = '%s';
            CREATE DATABASE shop EXTERNAL_VOLUME = lake COMMENT = 'Frozen';
            CREATE ICEBERG TABLE orders CATALOG = delta BASE_LOCATION = 'orders' KEEP_SNAPSHOTS = 50;
            CREATE TABLE native (id BIGINT, item STRING, port STRING);
            CREATE USER reader PASSWORD = 'a-frozen-password';
            CREATE ROLE analyst;
            GRANT ROLE analyst TO USER reader;
            GRANT SELECT ON TABLE orders TO ROLE analyst;
            GRANT SELECT ON FUTURE VIEWS IN SCHEMA shop.public TO ROLE analyst;
            CREATE MAPPING same LEFT = 'shop.public.orders' RIGHT = 'conn:sealed/orders' OPTIONS = (KEY = ('id'))
              INCREMENTAL = TRUE SCHEDULE = '0 3 * * *' TIME_ZONE = 'Europe/Oslo' ENABLED = FALSE RETRIES = 2;
            GRANT OPERATE ON MAPPING same TO ROLE analyst;
            CREATE PIPELINE nightly DEFINITION = $$PIPELINE_TEXT$$ PARAMETERS = (note = 'hush');
            """.formatted(S3Server.ACCESS_KEY, S3Server.SECRET_KEY);

    private static final String VIEW = """
            {"name": "items", "properties": {},
             "schema": {"type": "struct", "fields": [{"id": 1, "name": "item", "type": "string", "required": false}]},
             "view-version": {"version-id": 1, "schema-id": 0, "timestamp-ms": 1, "summary": {}, "default-namespace": ["public"],
               "representations": [{"type": "sql", "sql": "SELECT item FROM orders", "dialect": "spark"}]}}
            """;

    /** Comes after the last server, so that the run still waits. */
    private static final String QUEUE = "EXECUTE MAPPING same";

    /** Takes out the server's host and port, and makes the waiting run due by any clock. */
    private static final String[] PORTABLE = {
        "UPDATE firth_run_details SET server = 'firth:8181' WHERE server IS NOT NULL",
        "UPDATE firth_queue SET due_at = 0"
    };

    private final Map<String, byte[]> entries = new TreeMap<>();

    @TempDir
    Path folder;

    private DeltaTable orders;
    private FrozenSet set;

    @Test
    void freeze() throws Exception {
        String release = System.getProperty("freeze");
        Path zip = Files.createDirectories(FrozenSet.FOLDER).resolve(release + ".zip");
        assertThat(zip).as("a release's set is never written again").doesNotExist();
        begin(release, FrozenSet.FILES);
        writeTables();
        writeHome();
        writeStore();
        linkTables();
        commitToTheTree();
        set.sql(QUEUE);
        Database store = SqlDumps.sqlite(set.home.resolve("catalog.db"));
        store.execute(PORTABLE);
        store.execute("VACUUM");
        end(FrozenSet.FILES);

        begin(release, FrozenSet.DATABASES);
        try (FrozenDatabases databases = new FrozenDatabases(set)) {
            writeSinks(databases);
            writeStore();
            set.sql(QUEUE);
            databases.store.execute(PORTABLE);
            databases.dump();
        }
        end(FrozenSet.DATABASES);

        assertThat(entries.keySet())
                .as("a cursor too long for a property")
                .anyMatch(name -> name.contains("_firth_cursors/"));
        entries.forEach((name, content) -> assertThat(new String(content, ISO_8859_1))
                .as(name)
                .doesNotContain(
                        folder.toString(),
                        "file:/",
                        System.getProperty("user.dir"),
                        "127.0.0.1:",
                        PostgresServer.PASSWORD,
                        SnowflakeStandIn.PASSWORD));
        try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(zip, StandardOpenOption.CREATE_NEW))) {
            for (Map.Entry<String, byte[]> entry : entries.entrySet()) {
                out.putNextEntry(new ZipEntry(entry.getKey()));
                out.write(entry.getValue());
            }
        }
        assertThat(Files.size(zip)).isLessThan(500_000);
    }

    private void begin(String release, String part) throws IOException {
        set = new FrozenSet(release, part, Files.createDirectories(folder.resolve(part + "/home")));
        orders = DeltaTable.builder(folder.resolve(part + "/orders"), "id long, item string, port string")
                .partitionBy("port")
                .create(
                        Row.of("id", 1, "item", "rope", "port", "Leith"),
                        Row.of("id", 2, "item", "lamp", "port", "Leith"),
                        Row.of("id", 3, "item", "chart", "port", "Leith"),
                        Row.of("id", 4, "item", "oar", "port", "Oban"));
        upload();
    }

    private void changeOrders() throws IOException {
        orders.append(Row.of("id", 5, "item", "mast", "port", "Oban"));
        orders.deleteByVector(row -> row.getLong("id") == 1);
        upload();
    }

    /** Takes the part's entries, with the commits that come later. */
    private void end(String part) throws IOException {
        for (ObjectInfo object : set.store.listTree(set.root)) {
            String name =
                    object.location().toString().substring(set.root.toString().length());
            entries.put(part + "/bucket" + name, set.store.read(object.location()));
        }
        try (Stream<Path> files = Files.list(set.home)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                entries.put(part + "/home/" + file.getFileName(), Files.readAllBytes(file));
            }
        }
        entries.put(part + "/home/before.csv", csv());
        orders.append(Row.of("id", 6, "item", "buoy", "port", "Wick"));
        orders.deleteByVector(row -> row.getLong("id") == 2);
        entries.put(part + "/home/after.csv", csv());
        files().forEach((name, content) -> {
            if (!entries.containsKey(part + "/bucket/" + name)) {
                entries.put(part + "/later/" + name, content);
            }
        });
        set.close();
    }

    /** Each is written twice, so that it has a history and deleted rows. */
    private void writeTables() throws IOException {
        for (int version = 2; version <= 4; version++) {
            set.firth("sync @/orders --to @/v" + version + " --format-version " + version);
        }
        set.firth(StoredFormatsTest.copyTo("delta") + " --sink-format delta");
        set.firth(StoredFormatsTest.copyTo("iceberg") + " --sink-format iceberg");
        set.firth("sync @/iceberg");
        StoredFormatsTest.TREES.forEach((tree, settings) -> {
            set.firth(StoredFormatsTest.copyTo(tree) + " --sink-format delta");
            set.firth("tree enable @/" + tree + " " + settings);
            set.firth("tree compact @/" + tree);
        });

        changeOrders();
        for (int version = 2; version <= 4; version++) {
            set.firth("sync @/orders --to @/v" + version);
        }
        StoredFormatsTest.SINKS.forEach(sink -> set.firth(StoredFormatsTest.copyTo(sink)));
        set.firth(StoredFormatsTest.COPY_TO_FILES);
        set.firth(StoredFormatsTest.COPY_FROM_ICEBERG + " --sink-format delta");
        set.store.put(set.root.resolve(StoredFormatsTest.LANDED), csv());
        set.backdate(StoredFormatsTest.LANDED);
        set.firth(StoredFormatsTest.COPY_NEW_FILES + " --sink-format delta");
        set.firth("sync @/iceberg");
        set.firth(StoredFormatsTest.COMPARE);
    }

    private void writeSinks(FrozenDatabases databases) throws IOException {
        Files.writeString(set.home.resolve("connections.yaml"), FrozenDatabases.CONNECTIONS);
        FrozenDatabases.SINKS.forEach(sink -> set.firth(StoredFormatsTest.copyToDatabase(sink)));
        set.firth(StoredFormatsTest.COPY_TO_REPLACED + " --incremental");
        changeOrders();
        FrozenDatabases.SINKS.forEach(sink -> set.firth(StoredFormatsTest.copyToDatabase(sink)));
        set.firth(StoredFormatsTest.COPY_TO_REPLACED + " --mode overwrite");

        databases.snowflake.rows("ALTER TABLE orders SET CHANGE_TRACKING = TRUE");
        set.firth(StoredFormatsTest.COPY_FROM_SNOWFLAKE);

        databases.postgres.execute(
                "CREATE TABLE events (id integer, seen timestamptz)",
                "INSERT INTO events VALUES (-1, NULL), (0, '2026-01-01 00:00:00Z')",
                "INSERT INTO events SELECT generate_series(1, 100), " + StoredFormatsTest.WATERMARK);
        set.firth(StoredFormatsTest.COPY_BY_WATERMARK + " --sink-format iceberg");
        set.firth(StoredFormatsTest.COMPARE_BY_WATERMARK);
        // The place is a digest of the server's port, so the state would hold on no other machine.
        Location state = set.root.resolve("state.json");
        String json = new String(set.store.read(state), UTF_8);
        set.store.put(
                state,
                json.replaceFirst("\"place\":\"[^\"]+\"", "\"place\":null").getBytes(UTF_8));
    }

    private void writeHome() throws IOException {
        Files.writeString(set.home.resolve("connections.yaml"), CONNECTIONS.replace("ROOT/", set.root + "/"));
        Files.writeString(set.home.resolve("bucket-key"), S3Server.SECRET_KEY + "\n");
        Files.writeString(set.home.resolve("secrets.yaml"), "note: hush\n");
        set.firth("run", Files.writeString(set.home.resolve("nightly.yaml"), PIPELINE));
    }

    private void writeStore() throws Exception {
        set.sql(STATEMENTS.replace("ROOT/", set.root + "/").replace("PIPELINE_TEXT", PIPELINE));
        List<?> token = (List<?>) set.sql("ALTER USER reader ADD PROGRAMMATIC ACCESS TOKEN lasting")
                .get(0);
        Files.writeString(set.home.resolve("reader-token"), (String) token.get(1));
        set.firth(StoredFormatsTest.COPY_TO_NATIVE);
        try (ServerThread server = set.serve()) {
            server.post(StoredFormatsTest.VIEWS, Invocation.parse(VIEW));
            assertThat(server.run("mappings/same")).containsEntry("display_status", "pass_clean");
        }
    }

    private void linkTables() {
        set.sql("""
                CREATE ICEBERG TABLE shop.public.tree CATALOG = delta BASE_LOCATION = 'tree-iceberg';
                CREATE CATALOG INTEGRATION iceberg CATALOG_SOURCE = OBJECT_STORE TABLE_FORMAT = ICEBERG ENABLED = TRUE;
                CREATE ICEBERG TABLE shop.public.linked CATALOG = iceberg BASE_LOCATION = 'iceberg';
                """);
    }

    /** As an Iceberg engine, whose properties and snapshot the Delta log has to keep. */
    private void commitToTheTree() throws Exception {
        try (ServerThread server = set.serve();
                RESTSessionCatalog client = new RESTSessionCatalog(
                        settings -> HTTPClient.builder(settings)
                                .uri(settings.get("uri"))
                                .build(),
                        (session, settings) -> new StoreFileIO(set.store))) {
            String uri = server.announced().get("url") + "/iceberg";
            client.initialize("frozen", Map.of("uri", uri, "warehouse", "shop", "token", ServerThread.TOKEN));
            Table tree = client.loadTable(SessionContext.createEmpty(), TableIdentifier.of("public", "tree"));
            tree.updateProperties().set("Harbour", "Leith").commit();
            tree.newFastAppend().set("stream.epoch", "7").commit();
        }
    }

    private void upload() throws IOException {
        files().forEach((name, content) -> set.store.put(set.root.resolve(name), content));
    }

    private Map<String, byte[]> files() throws IOException {
        Map<String, byte[]> files = new TreeMap<>();
        try (Stream<Path> all = Files.walk(orders.root())) {
            for (Path file : all.filter(Files::isRegularFile).toList()) {
                files.put(orders.root().getParent().relativize(file).toString(), Files.readAllBytes(file));
            }
        }
        return files;
    }

    /** The rows by the test kit's model. */
    private byte[] csv() {
        List<Row> rows = orders.latest().rows();
        return rows.stream()
                .map(row -> row.get("id") + "," + row.get("item") + "," + row.get("port") + "\n")
                .collect(Collectors.joining("", "id,item,port\n", ""))
                .getBytes(UTF_8);
    }
}
