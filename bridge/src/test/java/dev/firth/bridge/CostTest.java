package dev.firth.bridge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.testkit.DeltaTable;
import dev.firth.testkit.Filter;
import dev.firth.testkit.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Guards speed by counting requests and bytes. */
class CostTest extends MirrorTestBase {
    private static final String MANIFEST = "-m\\d+\\.avro";
    private static final int FILES = 4 * ManifestPipeline.MANIFEST_FILES;

    @Test
    void anIdleSyncOpensNoManifestAndWritesNothing() {
        DeltaTable table = numbers(3);
        sync(table);
        WatchedStore store = new WatchedStore();

        mirror(table, store).sync(DEFAULTS);

        assertThat(store.requests)
                .extracting(request -> request.verb() + " " + request.location().name())
                .containsExactly(
                        "read version-hint.text",
                        "stat v1.metadata.json",
                        "stat v2.metadata.json",
                        "read v1.metadata.json",
                        "list _delta_log",
                        "read 00000000000000000000.json");
    }

    @Test
    void aCommitOnALargeTableReadsOnlyTheManifestsThatItChanges() throws IOException {
        DeltaTable table = numbers(1);
        Path file = table.latest().files().get(0).path();
        String add = action(table, 0, "add");
        List<String> adds = new ArrayList<>();
        for (int i = 0; i < FILES; i++) {
            Files.createLink(file.resolveSibling(i + ".parquet"), file);
            adds.add(add.replace(file.getFileName().toString(), i + ".parquet"));
        }
        table.commitRaw(adds.toArray(String[]::new));
        assertThat(sync(table).dataFiles()).isEqualTo(FILES + 1);

        table.append(ids(1, 2));
        WatchedStore appending = new WatchedStore();
        mirror(table, appending).sync(DEFAULTS);
        assertThat(appending.count("read", MANIFEST)).isZero();
        assertThat(appending.count("put", MANIFEST)).isEqualTo(1);
        assertThat(appending.requests)
                .filteredOn(request -> request.is("read", "\\.index"))
                .singleElement()
                .matches(request -> request.length() < FILES * Long.BYTES / 10);

        table.commitRaw("{\"remove\":{\"path\":\"7777.parquet\",\"dataChange\":true}}", adds.get(7778));
        WatchedStore removing = new WatchedStore();
        SyncReport report = mirror(table, removing).sync(DEFAULTS);
        assertThat(removing.count("read", MANIFEST)).isEqualTo(1);
        assertThat(report.dataFiles()).isEqualTo(FILES + 1);
        assertThat(read(report).plannedFiles()).isEqualTo(FILES + 1);
    }

    @Test
    void aMirrorSyncedAfterEveryCommitStaysSmall() {
        DeltaTable table = numbers(1);
        SyncReport report = sync(table, DEFAULTS.keepSnapshots(10).grace(Duration.ZERO));
        for (int id = 1; id <= 200; id++) {
            table.append(ids(id, id + 1));
            report = sync(table);
        }

        assertThat(snapshots(report)).hasSize(10);
        assertThat(read(report)
                        .table()
                        .currentSnapshot()
                        .allManifests(read(report).table().io()))
                .hasSizeLessThan(24);
        assertThat(filesUnder(table.root().resolve("_iceberg"))).hasSizeLessThan(50);
        assertThat(report.metadataLocation().toPath().toFile().length()).isLessThan(12_000);
        assertMirrors(report, table.latest());
        assertThat(read(report)
                        .appendedRows(
                                snapshots(report).get(0).snapshotId(),
                                snapshots(report).get(9).snapshotId()))
                .containsExactlyInAnyOrderElementsOf(ids(192, 201));
    }

    @Test
    void boundsAndPartitionsPrune() {
        DeltaTable table =
                builder("n int, s string, x double, p int").partitionBy("p").create();
        for (int i = 1; i <= 4; i++) {
            table.append(Row.of("n", i, "s", "key-" + 2 * i, "x", i + 0.5, "p", i));
        }
        SyncReport report = sync(table);

        for (Filter filter : List.of(
                Filter.of("n", Filter.Operator.EQ, 2),
                Filter.of("s", Filter.Operator.EQ, "key-4"),
                Filter.of("x", Filter.Operator.GT, 4.0),
                Filter.of("p", Filter.Operator.LT, 2))) {
            assertThat(read(report).where(filter).plannedFiles())
                    .as("%s", filter)
                    .isEqualTo(1);
        }
        assertThat(read(report).max("n"))
                .hasValueSatisfying(answer -> assertThat(answer.value()).isEqualTo(4));
    }
}
