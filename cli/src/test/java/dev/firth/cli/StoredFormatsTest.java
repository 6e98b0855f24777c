package dev.firth.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.catalog.store.Store;
import dev.firth.rows.servers.Database;
import dev.firth.rows.servers.PostgresServer;
import dev.firth.storage.Secret;
import dev.firth.storage.StoreFileIO;
import dev.firth.testkit.IcebergReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Opens what each release wrote, finds all of it there, and goes on from it without starting afresh. */
class StoredFormatsTest {
    static final Map<String, String> TREES = Map.of(
            "tree-rfc", "--dialect delta-rfc --mode log",
            "tree-iceberg", "--dialect iceberg-1.12 --mode native --column-updates",
            "tree-spark", "--dialect delta-spark-preview");
    static final List<String> SINKS = List.of("delta", "iceberg", "tree-rfc", "tree-iceberg", "tree-spark");
    static final String COPY_TO_FILES =
            "copy @/orders @/files --sink-format parquet --incremental --changes all --system-columns";
    static final String COMPARE = "compare @/orders @/v2 --state @/state.json";
    static final String COPY_TO_NATIVE = "copy @/orders shop.public.native --incremental --key id";
    static final String COPY_FROM_ICEBERG = "copy @/v2 @/from-iceberg --incremental --key id";
    static final String COPY_NEW_FILES = "copy @/landing @/from-files --incremental";
    static final String LANDED = "landing/first.csv";
    static final String VIEWS = "/iceberg/v1/shop/namespaces/public/views";

    static final String COPY_TO_REPLACED = "copy @/orders conn:postgresql/replaced";
    static final String COPY_FROM_SNOWFLAKE =
            "copy conn:snowflake/orders conn:postgresql/relayed --incremental --key id";
    static final String COPY_BY_WATERMARK = "copy conn:postgresql/events @/events --incremental --watermark seen";
    static final String COMPARE_BY_WATERMARK =
            "compare conn:postgresql/events @/events --state @/state.json --watermark seen";
    static final String WATERMARK = "'2026-01-02 03:04:05.678901Z'";

    private static final List<String> CATALOG =
            List.of("conn:sealed/orders", "shop.public.orders", "shop.public.native");

    @TempDir
    Path home;

    private FrozenSet set;

    static String copyTo(String sink) {
        return "copy @/orders @/" + sink + " --incremental --key id";
    }

    static String copyToDatabase(String sink) {
        return "copy @/orders conn:" + sink + "/orders --incremental --key id";
    }

    static List<String> releases() throws IOException {
        try (Stream<Path> zips = Files.list(FrozenSet.FOLDER)) {
            return zips.map(zip -> zip.getFileName().toString().replace(".zip", ""))
                    .toList();
        }
    }

    @ParameterizedTest
    @MethodSource("releases")
    void opensWholeAndContinues(String release) throws Exception {
        try (FrozenSet thawed = FrozenSet.thaw(release, FrozenSet.FILES, home)) {
            set = thawed;
            assertRows("before.csv");
            assertThat(set.firth(COMPARE))
                    .containsEntry("status", "no_new_data")
                    .containsEntry("rows_read", 0L);
            assertThat(set.firth("sync @/iceberg")).containsEntry("published", false);
            theTreeRemembersItsEngine();

            set.commitLater();
            mirrorsGoOn();
            copiesGoOn();
            onlyNewFilesAreCopied();
            assertThat(set.firth("sync @/iceberg")).containsEntry("commits", 1L).containsEntry("delta_version", 2L);
            assertThat(set.firth(COMPARE)).containsEntry("status", "pass_clean");
            theStoreGoesOn("a-frozen-password", Files.readString(home.resolve("reader-token")));
            assertRows("after.csv");

            Store.embedded(home.resolve("new.db")).close();
            assertSameSchema(SqlDumps.sqlite(home.resolve("catalog.db")), SqlDumps.sqlite(home.resolve("new.db")));
        }
    }

    @Tag("engines")
    @ParameterizedTest
    @MethodSource("releases")
    void databasesOpenWholeAndContinue(String release) throws Exception {
        try (FrozenSet thawed = FrozenSet.thaw(release, FrozenSet.DATABASES, home);
                FrozenDatabases databases = new FrozenDatabases(thawed)) {
            set = thawed;
            databases.restore();
            assertEqual("before.csv", CATALOG.stream());

            set.commitLater();
            for (String sink : FrozenDatabases.SINKS) {
                goesOn(copyToDatabase(sink), databases, sink, "orders");
                assertThat(set.firth(copyToDatabase(sink))).as(sink).containsEntry("rows_read", 0L);
            }
            goesOn(COPY_FROM_SNOWFLAKE, databases, "postgresql", "relayed");
            assertThat(set.attempt(COPY_TO_REPLACED + " --incremental").error())
                    .containsEntry("code", "CHANGES_UNAVAILABLE");
            watermarksGoOn(databases);
            theStoreGoesOn(Files.readString(home.resolve("reader-token")));
            assertEqual("after.csv", CATALOG.stream());
            assertThat(home.resolve("catalog.db")).doesNotExist();

            Database fresh = PostgresServer.shared().newDatabase();
            Store.open(new Secret(FrozenDatabases.storeUrl(fresh)), new Secret(PostgresServer.PASSWORD))
                    .close();
            assertSameSchema(databases.store, fresh);
        }
    }

    /** Finds a released step of the schema that was edited, also in a table that has no frozen row. */
    private static void assertSameSchema(Database upgraded, Database fresh) throws SQLException {
        assertThat(SqlDumps.schema(upgraded)).isNotEmpty().containsExactlyInAnyOrderElementsOf(SqlDumps.schema(fresh));
    }

    private void assertRows(String csv) {
        assertEqual(csv, SINKS.stream().map(table -> "@/" + table));
        assertEqual(
                csv,
                Stream.of(
                        "@/v2",
                        "@/v3",
                        "@/v4",
                        "@/iceberg/_delta",
                        "@/from-iceberg",
                        "conn:lake/piped",
                        "shop.public.linked"));
        assertEqual(csv, CATALOG.stream());
    }

    private void assertEqual(String csv, Stream<String> tables) {
        tables.forEach(table ->
                assertThat(set.firth("compare " + table, home.resolve(csv))).containsEntry("status", "pass_clean"));
    }

    private List<String> lines(String csv) throws IOException {
        return Files.readAllLines(home.resolve(csv)).stream().skip(1).toList();
    }

    private IcebergReader mirror(Map<String, Object> sync) {
        return IcebergReader.open((String) sync.get("metadata_location"), new StoreFileIO(set.store));
    }

    /** A new mirror has only the Delta log to go by. */
    private void theTreeRemembersItsEngine() {
        Table view = mirror(set.firth("sync @/tree-iceberg --to @/view --format-version 3"))
                .table();
        assertThat(view.properties()).containsEntry("Harbour", "Leith");
        assertThat(view.currentSnapshot().summary()).containsEntry("stream.epoch", "7");
    }

    private void mirrorsGoOn() throws IOException {
        for (long version = 2; version <= 4; version++) {
            Map<String, Object> sync = set.firth("sync @/orders --to @/v" + version);
            assertThat(sync).containsEntry("commits", 2L).containsEntry("format_version", version);
            if (version < 4) {
                IcebergReader mirror = mirror(sync);
                assertThat(mirror.table().snapshots()).hasSize(5);
                assertThat(mirror.rows())
                        .extracting(row -> row.get("id") + "," + row.get("item") + "," + row.get("port"))
                        .containsExactlyInAnyOrderElementsOf(lines("after.csv"));
            }
        }
    }

    /** The source has gained one row and lost one, and a copy that had lost its cursor would write four. */
    private void goesOn(String copy) {
        assertThat(set.firth(copy)).as(copy).containsEntry("rows_written", 1L).containsEntry("rows_deleted", 1L);
    }

    private void goesOn(String copy, FrozenDatabases databases, String sink, String table)
            throws IOException, SQLException {
        assertThat(databases.rows(sink, table)).as(copy).containsExactlyInAnyOrderElementsOf(lines("before.csv"));
        goesOn(copy);
        assertThat(databases.rows(sink, table)).as(copy).containsExactlyInAnyOrderElementsOf(lines("after.csv"));
    }

    private void copiesGoOn() {
        SINKS.forEach(sink -> goesOn(copyTo(sink)));
        goesOn(COPY_FROM_ICEBERG);
        assertThat(set.firth(COPY_TO_FILES)).containsEntry("rows_written", 2L);
        assertThat(set.firth("run", home.resolve("nightly.yaml"))).containsEntry("rows_written", 1L);
    }

    private void onlyNewFilesAreCopied() throws IOException {
        set.backdate(LANDED);
        set.store.put(set.root.resolve("landing/second.csv"), "id,item,port\n9,net,Oban\n".getBytes(UTF_8));
        assertThat(set.firth(COPY_NEW_FILES)).containsEntry("rows_written", 1L);
        assertThat(set.firth("compare @/landing @/from-files")).containsEntry("status", "pass_clean");
    }

    /** A hundred rows are at the watermark, one is below it and one has none. The cursor has to tell these from new ones. */
    private void watermarksGoOn(FrozenDatabases databases) {
        databases.postgres.execute(
                "INSERT INTO events VALUES (101, " + WATERMARK + "), (102, NULL), (103, '2026-01-03 00:00:00Z')");
        assertThat(set.firth(COPY_BY_WATERMARK)).containsEntry("rows_written", 3L);
        assertThat(set.firth("compare conn:postgresql/events @/events"))
                .containsEntry("status", "pass_clean")
                .containsEntry("left_rows", 105L);
        assertThat(set.firth(COMPARE_BY_WATERMARK)).containsEntry("left_rows", 104L);
    }

    private void theStoreGoesOn(String... secretsOfReader) throws Exception {
        goesOn(COPY_TO_NATIVE);
        assertThat(set.sql("SHOW DATABASES LIKE 'shop'").toString()).contains("Frozen");
        assertThat(set.sql("SHOW GRANTS OF ROLE analyst").toString()).contains("reader");
        assertThat(set.sql("SHOW GRANTS TO ROLE analyst").toString()).contains("SELECT", "orders");
        assertThat(set.sql("SHOW FUTURE GRANTS IN SCHEMA shop.public").toString())
                .contains("analyst");
        assertThat(
                        set.sql(
                                "CREATE ROLE auditor; ALTER TABLE shop.public.orders REFRESH; SHOW REFRESH HISTORY FOR TABLE shop.public.orders"))
                .hasSizeGreaterThan(1);
        // Before a server ends the waiting run, at which the job forgets those that have grown old.
        assertThat(set.sql("DESCRIBE RUN 1").toString()).contains("DISPLAY_STATUS, pass_clean", "\"left_rows\":4");
        assertThat(set.sql("DESCRIBE MAPPING same").toString()).contains("LAST_RESULT, pass_clean");
        assertThat(set.sql("SHOW RUNS LIKE 'queued'")).hasSize(1);
        assertThat(set.sql("EXECUTE PIPELINE nightly; CANCEL RUN 3").toString()).contains("nightly", "cancelled");
        try (ServerThread server = set.serve()) {
            for (String secret : secretsOfReader) {
                assertThat(server.post("/api/session", Map.of("user", "reader", "secret", secret)))
                        .containsKey("access_token");
            }
            assertThat(server.get(VIEWS + "/items")).contains("SELECT item FROM orders");
            assertThat(Invocation.parse(server.get("/api/pipelines/nightly"))
                            .get("definition")
                            .toString())
                    .contains("conn:lake/piped");
            assertThat(Invocation.parse(server.get("/api/mappings/same")))
                    .containsEntry("schedule", "0 3 * * *")
                    .containsEntry("retries", 2L);
            Map<String, Object> run = server.await(2);
            assertThat(run).containsEntry("display_status", "pass_clean");
            // By the job's stored state, neither side reads its two files of Oban again.
            assertThat(Invocation.object(run.get("result"))).containsEntry("rows_read", 8L);
        }
    }
}
