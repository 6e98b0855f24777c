package dev.firth.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.storage.StoreFileIO;
import dev.firth.testkit.IcebergReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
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

    @TempDir
    Path home;

    private FrozenSet set;

    static String copyTo(String sink) {
        return "copy @/orders @/" + sink + " --incremental --key id";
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
        try (FrozenSet thawed = FrozenSet.thaw(release, home)) {
            set = thawed;
            assertRows("before.csv");
            assertThat(set.firth(COMPARE))
                    .containsEntry("status", "no_new_data")
                    .containsEntry("rows_read", 0L);
            assertThat(set.firth("sync @/iceberg")).containsEntry("published", false);

            set.commitLater();
            mirrorsGoOn();
            copiesGoOn();
            assertThat(set.firth("sync @/iceberg")).containsEntry("commits", 1L).containsEntry("delta_version", 2L);
            assertThat(set.firth(COMPARE)).containsEntry("status", "pass_clean");
            theStoreGoesOn();
            assertRows("after.csv");
        }
    }

    private void assertRows(String csv) {
        Stream.concat(
                        Stream.concat(SINKS.stream(), Stream.of("v2", "v3", "v4", "iceberg/_delta"))
                                .map(table -> "@/" + table),
                        Stream.of("conn:lake/piped", "conn:sealed/orders", "shop.public.orders", "shop.public.native"))
                .forEach(table -> assertThat(set.firth("compare " + table, home.resolve(csv)))
                        .containsEntry("status", "pass_clean"));
    }

    private void mirrorsGoOn() throws IOException {
        for (long version = 2; version <= 4; version++) {
            Map<String, Object> sync = set.firth("sync @/orders --to @/v" + version);
            assertThat(sync).containsEntry("commits", 2L).containsEntry("format_version", version);
            if (version < 4) {
                IcebergReader mirror =
                        IcebergReader.open((String) sync.get("metadata_location"), new StoreFileIO(set.store));
                assertThat(mirror.table().snapshots()).hasSize(5);
                assertThat(mirror.rows())
                        .extracting(row -> row.get("id") + "," + row.get("item") + "," + row.get("port"))
                        .containsExactlyInAnyOrderElementsOf(Files.readAllLines(home.resolve("after.csv")).stream()
                                .skip(1)
                                .toList());
            }
        }
    }

    /** The source has gained one row and lost one, and a copy that had lost its cursor would write four. */
    private void copiesGoOn() {
        for (String sink : SINKS) {
            assertThat(set.firth(copyTo(sink)))
                    .as(sink)
                    .containsEntry("rows_written", 1L)
                    .containsEntry("rows_deleted", 1L);
        }
        assertThat(set.firth("copy @/orders shop.public.native --incremental --key id"))
                .containsEntry("rows_written", 1L);
        assertThat(set.firth(COPY_TO_FILES)).containsEntry("rows_written", 2L);
        assertThat(set.firth("run", home.resolve("nightly.yaml"))).containsEntry("rows_written", 1L);
    }

    private void theStoreGoesOn() throws Exception {
        assertThat(set.sql("SHOW DATABASES LIKE 'shop'").toString()).contains("Frozen");
        assertThat(set.sql("SHOW GRANTS OF ROLE analyst").toString()).contains("reader");
        assertThat(set.sql("SHOW GRANTS TO ROLE analyst").toString()).contains("SELECT", "orders");
        assertThat(set.sql("SHOW FUTURE GRANTS IN SCHEMA shop.public").toString())
                .contains("analyst");
        assertThat(
                        set.sql(
                                "CREATE ROLE auditor; ALTER TABLE shop.public.orders REFRESH; SHOW REFRESH HISTORY FOR TABLE shop.public.orders"))
                .hasSizeGreaterThan(1);
        try (ServerThread server = new ServerThread(set.environment, "--home", home)) {
            assertThat(server.post("/api/session", Map.of("user", "reader", "secret", "a-frozen-password")))
                    .containsKey("access_token");
            assertThat(Invocation.parse(server.get("/api/pipelines/nightly"))
                            .get("definition")
                            .toString())
                    .contains("conn:lake/piped");
            Map<String, Object> mapping = Invocation.parse(server.get("/api/mappings/same"));
            assertThat(mapping).containsEntry("schedule", "0 3 * * *").containsEntry("retries", 2L);
            Object old = Invocation.object(mapping.get("last_result")).get("id");
            assertThat(Invocation.object(
                            Invocation.parse(server.get("/api/runs/" + old)).get("result")))
                    .containsEntry("status", "pass_clean")
                    .containsEntry("left_rows", 4L);
            assertThat(server.run("mappings/same"))
                    .containsEntry("display_status", "pass_clean")
                    .doesNotContainEntry("id", old);
        }
    }
}
