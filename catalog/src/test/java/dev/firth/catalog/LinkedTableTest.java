package dev.firth.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firth.bridge.Mirror;
import dev.firth.bridge.SyncOptions;
import dev.firth.catalog.access.Principal;
import dev.firth.catalog.status.TableStatus;
import dev.firth.formats.iceberg.TableRoot;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectInfo;
import dev.firth.storage.Storage;
import dev.firth.testkit.DeltaTable;
import dev.firth.testkit.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Tables that statements link: where their mirrors go, when they move, and what they refuse. */
@Timeout(120)
class LinkedTableTest extends SqlTestBase {
    @Test
    void aLoadIsFreshUnlessAutoRefreshWasTurnedOff() throws IOException {
        run(link("usual", "") + ";" + link("manual", "AUTO_REFRESH = FALSE"));
        List<Row> before = orders.latest().rows();
        orders.append(Row.of("id", 2L));

        assertThat(loaded("usual")).hasSameElementsAs(orders.latest().rows());
        assertThat(loaded("manual")).isEqualTo(before);
        assertThat(status("manual").get("pendingSnapshotCount")).isEqualTo(1L);
        assertThat(status("manual").get("executionState")).isEqualTo("STOPPED");
        run("ALTER ICEBERG TABLE manual REFRESH");
        assertThat(loaded("manual")).hasSameElementsAs(orders.latest().rows());
        assertThat(column(run("SHOW REFRESH HISTORY FOR TABLE manual"), "delta_version"))
                .containsExactly(2L, 1L);
    }

    @Test
    void aServerPollsWhatAnotherProcessDefinesAndSaysWhyOneStalls() throws Exception {
        DeltaTable other = delta("other");
        AtomicInteger failures = new AtomicInteger();
        CompletableFuture<Void> failedAgain = new CompletableFuture<>();
        CompletableFuture<Void> mended = new CompletableFuture<>();
        try (Catalog server = catalog("a key for tests")) {
            // A poll that listed the commit and then missed it would fail in another way, and get a line of its own.
            server.overview().onRefresh(refresh -> {
                if (refresh.failure() != null && failures.incrementAndGet() == 2) {
                    failedAgain.complete(null);
                    mended.join();
                }
            });
            server.serve(List.of(), SyncOptions.defaults(), Duration.ofHours(1));
            String polled = "AUTO_REFRESH = TRUE REFRESH_ON_LOAD = FALSE";
            run(link("broken", polled) + ";" + link("whole", polled).replace("'orders'", "'other'"));
            orders.commitRaw("{");
            other.append(Row.of("id", 2L));

            while (loaded("whole").size() < 2
                    || !status("broken").get("executionState").equals("STALLED")) {
                Thread.sleep(50);
            }
            assertThat((String) status("broken").get("invalidExecutionStateReason"))
                    .contains("version 2");
            run("SELECT * FROM broken");
            assertThat(admin.takeWarnings()).singleElement().asString().contains("is stale", "version 2");
            failedAgain.get();
            Files.delete(orders.commitFile(2));
            mended.complete(null);
            while (!status("broken").get("executionState").equals("RUNNING")) {
                Thread.sleep(50);
            }
            assertThat(column(run("SHOW REFRESH HISTORY FOR broken"), "outcome"))
                    .containsExactly("unchanged", "failed", "published");
        }
    }

    @Test
    void theStatusIsNeverAheadOfTheHistory() {
        run(link("t", "AUTO_REFRESH = FALSE"));
        Supplier<String> both = () -> {
            TableStatus status = catalog.overview().tables(Principal.ADMIN).get(0);
            return status.freshness().deltaVersion() + " " + status.health() + " "
                    + column(run("SHOW REFRESH HISTORY FOR t"), "outcome");
        };
        List<String> seen = new ArrayList<>();
        catalog.overview().onRefresh(refresh -> seen.add(both.get()));

        orders.append(Row.of("id", 2L));
        run("ALTER TABLE t REFRESH");
        orders.commitRaw("{");
        refusal("ALTER TABLE t REFRESH", ErrorCode.CORRUPT_LOG);

        assertThat(seen).containsExactly("1 manual [published]", "2 manual [published, published]");
        assertThat(both.get()).isEqualTo("2 failing [failed, published, published]");
    }

    @Test
    void anotherSyncOfItsMirrorMovesOnlyATableThatKeepsUp() {
        run(link("fresh", "") + ";" + link("still", "") + "; ALTER TABLE still SET AUTO_REFRESH = FALSE");
        String before = metadata("fresh");
        Mirror mirror = Mirror.of(Storage.local(), Location.of(orders.root()));

        assertThat(mirror.sync(SyncOptions.defaults().rebuild(true)).metadataLocation())
                .hasToString(metadata("fresh"))
                .doesNotHaveToString(before);
        orders.append(Row.of("id", 2L));
        mirror.to(Location.of(orders.root().resolve("_iceberg_2"))).sync(SyncOptions.defaults());
        assertThat(loaded("still")).hasSize(1);
    }

    @Test
    void aReplacementKeepsOnlyWhatItAsksFor() {
        run(link("t", "PARTITION_ZONE = 'Asia/Tokyo'") + "; CREATE ROLE r; GRANT SELECT ON TABLE t TO r");

        run(link("t", "COPY GRANTS").replace("CREATE", "CREATE OR REPLACE") + "; COMMENT ON TABLE t IS 'new'");

        assertThat(run("SHOW TABLES").values().toString())
                .contains("UTC", "new")
                .doesNotContain("Tokyo");
        assertThat(column(run("SHOW GRANTS TO ROLE r"), "privilege")).contains("SELECT");
        run("ALTER TABLE t SET PARTITION_ZONE = 'Asia/Tokyo'; DROP TABLE t;" + link("t", ""));
        assertThat(admin.takeWarnings()).singleElement().asString().contains("Asia/Tokyo");
    }

    @Test
    void aReadOnlyVolumeIsLeftUntouched() throws IOException {
        run("ALTER EXTERNAL VOLUME v SET ALLOW_WRITES = FALSE;" + volume("meta", folder.resolve("meta"), ""));
        List<ObjectInfo> before = Storage.local().listTree(Location.of(lake));

        run(link("a", "") + ";" + link("b", "METADATA_VOLUME = meta MIRROR_LOCATION = 'x/b'"));

        assertThat(metadata("a")).contains("/warehouse/firth.mirrors/orders-");
        assertThat(metadata("b")).contains("/meta/x/b/metadata/");
        assertThat(loaded("a")).isEqualTo(loaded("b")).isEqualTo(orders.latest().rows());
        assertThat(run("SELECT SYSTEM$VERIFY_EXTERNAL_VOLUME('v')")
                        .values()
                        .get(0)
                        .get(0)
                        .toString())
                .contains("\"success\":true", "\"writeResult\":\"SKIPPED\"");
        refusal("DROP EXTERNAL VOLUME meta", ErrorCode.IN_USE);
        refusal(link("c", "METADATA_VOLUME = v"), ErrorCode.READ_ONLY);
        refusal(link("c", "METADATA_VOLUME = meta MIRROR_LOCATION = 'x/b'"), ErrorCode.IN_USE);
        run("DROP ICEBERG TABLE a PURGE; DROP TABLE b");
        assertThat(Storage.local().listTree(Location.of(lake))).isEqualTo(before);
    }

    @Test
    void theMirrorOfABucketNeverGoesToALocalDisk() {
        run(
                "CREATE EXTERNAL VOLUME b ALLOW_WRITES = FALSE STORAGE_LOCATIONS = ((NAME = 'b' STORAGE_PROVIDER = 'S3COMPAT'"
                        + " STORAGE_BASE_URL = 's3compat://b/' STORAGE_ENDPOINT = 'http://127.0.0.1:1'"
                        + " CREDENTIALS = (AWS_KEY_ID = 'k' AWS_SECRET_KEY = 's')))");

        assertThat(refusal(link("t", "").replace("= v", "= b"), ErrorCode.USAGE).hint())
                .contains("METADATA_VOLUME");
    }

    @Test
    void theVolumesRootIsABoundary() throws IOException {
        DeltaTable outside = DeltaTable.create(folder.resolve("lake2"), "id long");
        outside.append(Row.of("id", 9L));
        Files.createSymbolicLink(lake.resolve("linked"), outside.root());
        delta("sneaky")
                .commitRaw("{\"add\":{\"path\":\"" + outside.root().toUri()
                        + "x.parquet\",\"size\":1,\"partitionValues\":{},\"stats\":\"{\\\"numRecords\\\":1}\"}}");

        for (String writes : List.of("TRUE", "FALSE")) {
            run("ALTER EXTERNAL VOLUME v SET ALLOW_WRITES = " + writes);
            for (Object path :
                    List.of("../lake2", outside.root(), outside.root().toUri(), "linked", "sneaky")) {
                refusal(link("t", "").replace("orders", path.toString()), ErrorCode.OUTSIDE_ROOT);
            }
        }
        assertThat(names("SHOW TABLES")).isEmpty();
        assertThat(outside.root().resolve("_iceberg")).doesNotExist();
    }

    @Test
    void aTableTakesTheOptionsOfSync() {
        orders.append(Row.of("id", 2L));
        run(link(
                "t",
                "AUTO_REFRESH = FALSE AT_VERSION = 1 KEEP_SNAPSHOTS = 5 PARTITION_ZONE = 'Asia/Tokyo' MEND = TRUE"));
        assertThat(loaded("t")).hasSize(1);

        run("ALTER ICEBERG TABLE t SET FORMAT_VERSION = 3");

        assertThat(TableRoot.parse(
                                Location.parse(metadata("t")), Storage.local().read(Location.parse(metadata("t"))))
                        .formatVersion())
                .isEqualTo(3);
        assertThat(loaded("t")).hasSize(1);
        assertThat(refusal("ALTER ICEBERG TABLE t SET FORMAT_VERSION = 2", ErrorCode.USAGE)
                        .hint())
                .contains("REBUILD = TRUE")
                .doesNotContain("--");
        assertThat(column(run("SHOW TABLES"), "options").get(0).toString()).contains("\"format_version\":\"3\"");
        refusal(link("u", "AT_VERSION = 1"), ErrorCode.USAGE);
    }

    @Test
    void anotherTableAtThePathNeedsARebuildOrANewDefinition() throws IOException {
        run(link("t", "") + ";" + link("u", ""));
        Files.move(orders.root().resolve("_delta_log"), folder.resolve("old"));
        DeltaTable.create(orders.root(), "name string").append(Row.of("name", "x"));

        refusal("ALTER ICEBERG TABLE t REFRESH", ErrorCode.TABLE_REPLACED);
        run("ALTER ICEBERG TABLE t REFRESH REBUILD = TRUE;" + link("u", "").replace("CREATE", "CREATE OR REPLACE"));

        assertThat(loaded("t")).isEqualTo(loaded("u")).containsExactly(Row.of("name", "x"));
    }

    @Test
    void aDefinitionThatFailsLeavesTheOldOne() {
        run(link("t", ""));

        refusal(link("t", ""), ErrorCode.ALREADY_EXISTS);
        refusal(
                link("t", "").replace("CREATE", "CREATE OR REPLACE").replace("orders", "none"),
                ErrorCode.NOT_A_DELTA_TABLE);
        run(link("IF NOT EXISTS t", "").replace("orders", "none"));

        assertThat(loaded("t")).isEqualTo(orders.latest().rows());
        run("ALTER CATALOG INTEGRATION d SET ENABLED = FALSE");
        assertThatThrownBy(() -> loaded("t")).hasMessageContaining("disabled");
    }

    @Test
    void icebergFilesAreLinkedAtOneFileOrAtTheNewest() {
        run("CREATE CATALOG INTEGRATION i CATALOG_SOURCE = OBJECT_STORE TABLE_FORMAT = ICEBERG;" + link("m", ""));
        String create = "CREATE ICEBERG TABLE %s CATALOG = i EXTERNAL_VOLUME = v %s;";
        run(create.formatted("fixed", "METADATA_FILE_PATH = 'orders/_iceberg/metadata/v1.metadata.json'")
                + create.formatted("newest", "BASE_LOCATION = 'orders/_iceberg'")
                + create.formatted("manual", "BASE_LOCATION = 'orders/_iceberg' AUTO_REFRESH = FALSE"));
        orders.append(Row.of("id", 2L));
        run("ALTER TABLE m REFRESH");

        assertThat(Stream.of("fixed", "newest", "manual")
                        .map(name -> loaded(name).size()))
                .containsExactly(1, 2, 1);
        run("ALTER TABLE fixed REFRESH 'orders/_iceberg/metadata/v2.metadata.json'; ALTER TABLE manual REFRESH");
        assertThat(loaded("fixed")).isEqualTo(loaded("manual")).hasSize(2);
        delta("other");
        run(link("o", "").replace("'orders'", "'other'"));
        refusal("ALTER TABLE fixed REFRESH 'other/_iceberg/metadata/v1.metadata.json'", ErrorCode.TABLE_REPLACED);
        refusal("ALTER TABLE fixed REFRESH 'none.metadata.json'", ErrorCode.MISSING_FILE);
        refusal("ALTER TABLE fixed SET AUTO_REFRESH = TRUE", ErrorCode.USAGE);
        assertThat(loaded("fixed")).hasSize(2);
    }

    @Test
    void aQueryJoinsTablesAndTravelsInTime() {
        orders.append(Row.of("id", 2L));
        run(link("t", ""));

        assertThat(
                        run("SELECT a.id, b.id FROM firth.default.t a LEFT JOIN t AT(VERSION => 1) b ON a.id = b.id ORDER BY 1")
                                .values())
                .containsExactly(List.of(1L, 1L), Arrays.asList(2L, null));
        assertThat(refusal("SELECT *\nFROM nothing", ErrorCode.NO_SUCH_OBJECT).fields())
                .containsEntry("line", 2);
    }
}
