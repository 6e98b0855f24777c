package dev.firth.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.storage.ObjectInfo;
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
            CREATE MAPPING same LEFT = 'shop.public.orders' RIGHT = 'conn:sealed/delta' OPTIONS = (KEY = ('id'))
              INCREMENTAL = TRUE SCHEDULE = '0 3 * * *' TIME_ZONE = 'Europe/Oslo' ENABLED = FALSE RETRIES = 2;
            GRANT OPERATE ON MAPPING same TO ROLE analyst;
            CREATE PIPELINE nightly DEFINITION = $$PIPELINE_TEXT$$ PARAMETERS = (note = 'hush');
            """.formatted(S3Server.ACCESS_KEY, S3Server.SECRET_KEY);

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
        set = new FrozenSet(release, Files.createDirectory(folder.resolve("home")));
        writeTables();
        writeHome();

        for (ObjectInfo object : set.store.listTree(set.root)) {
            entries.put(
                    "bucket"
                            + object.location()
                                    .toString()
                                    .substring(set.root.toString().length()),
                    set.store.read(object.location()));
        }
        try (Stream<Path> files = Files.list(set.home)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                entries.put("home/" + file.getFileName(), Files.readAllBytes(file));
            }
        }
        entries.put("home/before.csv", csv());
        orders.append(Row.of("id", 6, "item", "buoy", "port", "Wick"));
        orders.deleteByVector(row -> row.getLong("id") == 2);
        entries.put("home/after.csv", csv());
        files().forEach((name, content) -> {
            if (!entries.containsKey("bucket/" + name)) {
                entries.put("later/" + name, content);
            }
        });
        set.close();

        entries.forEach((name, content) -> assertThat(new String(content, ISO_8859_1))
                .as(name)
                .doesNotContain(
                        folder.toString(),
                        "file:/",
                        System.getProperty("user.dir"),
                        S3Server.shared().endpoint()));
        try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(zip, StandardOpenOption.CREATE_NEW))) {
            for (Map.Entry<String, byte[]> entry : entries.entrySet()) {
                out.putNextEntry(new ZipEntry(entry.getKey()));
                out.write(entry.getValue());
            }
        }
        assertThat(Files.size(zip)).isLessThan(500_000);
    }

    /** Each is written twice, so that it has a history and deleted rows. */
    private void writeTables() throws IOException {
        orders = DeltaTable.builder(folder.resolve("orders"), "id long, item string, port string")
                .partitionBy("port")
                .create(
                        Row.of("id", 1, "item", "rope", "port", "Leith"),
                        Row.of("id", 2, "item", "lamp", "port", "Leith"),
                        Row.of("id", 3, "item", "chart", "port", "Leith"),
                        Row.of("id", 4, "item", "oar", "port", "Oban"));
        upload();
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

        orders.append(Row.of("id", 5, "item", "mast", "port", "Oban"));
        orders.deleteByVector(row -> row.getLong("id") == 1);
        upload();
        for (int version = 2; version <= 4; version++) {
            set.firth("sync @/orders --to @/v" + version);
        }
        StoredFormatsTest.SINKS.forEach(sink -> set.firth(StoredFormatsTest.copyTo(sink)));
        set.firth(StoredFormatsTest.COPY_TO_FILES);
        set.firth("sync @/iceberg");
        set.firth(StoredFormatsTest.COMPARE);
    }

    private void writeHome() throws Exception {
        Files.writeString(set.home.resolve("connections.yaml"), CONNECTIONS.replace("ROOT/", set.root + "/"));
        Files.writeString(set.home.resolve("bucket-key"), S3Server.SECRET_KEY + "\n");
        Files.writeString(set.home.resolve("secrets.yaml"), "note: hush\n");
        set.firth("run", Files.writeString(set.home.resolve("nightly.yaml"), PIPELINE));
        set.sql(STATEMENTS.replace("ROOT/", set.root + "/").replace("PIPELINE_TEXT", PIPELINE));
        set.firth("copy @/orders shop.public.native --incremental --key id");
        try (ServerThread server = new ServerThread(set.environment, "--home", set.home)) {
            assertThat(server.run("mappings/same")).containsEntry("display_status", "pass_clean");
        }
    }

    private void upload() throws IOException {
        files().forEach((name, content) -> set.store.put(set.root.resolve(name), content));
    }

    private Map<String, byte[]> files() throws IOException {
        Map<String, byte[]> files = new TreeMap<>();
        try (Stream<Path> all = Files.walk(orders.root())) {
            for (Path file : all.filter(Files::isRegularFile).toList()) {
                files.put(folder.relativize(file).toString(), Files.readAllBytes(file));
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
