package dev.firth.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.bridge.SyncReport;
import dev.firth.bridge.reverse.ReverseBridge;
import dev.firth.formats.delta.DeltaField;
import dev.firth.formats.delta.FileStats;
import dev.firth.formats.delta.TableHead;
import dev.firth.storage.Location;
import dev.firth.storage.Storage;
import dev.firth.testkit.KernelReader;
import dev.firth.testkit.LiveFile;
import dev.firth.testkit.Row;
import dev.firth.testkit.Seeds;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Kernel reads from the log what Iceberg's library reads from the table, after any history. */
class ReverseHistoryTest {
    @TempDir
    Path folder;

    static LongStream seeds() {
        long first = Long.getLong("firstSeed", 1);
        return LongStream.range(first, first + Seeds.count(2, 10));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void everyVersionHasTheTablesRows(long seed) {
        Path root = folder.resolve("t a%20é");
        EvolvingTable table = new EvolvingTable(root, seed);
        ReverseBridge bridge = ReverseBridge.ofIceberg(Storage.local(), Location.of(root));
        Map<Long, List<Row>> expected = new TreeMap<>();
        Random random = new Random(seed);
        for (int step = 0; step < Integer.getInteger("steps", 24); step++) {
            table.step();
            List<Row> rows = EvolvingTable.rows(table.table);
            expected.put(bridge.sync(null, false).deltaVersion(), rows);
            checkStatistics(table, root.resolve("_delta"));
            // One log catches up on several snapshots at once, and another starts from nothing.
            if (random.nextInt(3) == 0) {
                Path other = folder.resolve(random.nextBoolean() ? "late" : "fresh" + step);
                bridge.to(Location.of(other)).sync(null, false);
                assertThat(KernelReader.open(other).rows())
                        .as("%s after %s", other, table.steps)
                        .containsExactlyInAnyOrderElementsOf(rows);
            }
        }
        expected.forEach((version, rows) -> assertThat(
                        KernelReader.open(root.resolve("_delta"), version).rows())
                .as("version %d of %s", version, table.steps)
                .containsExactlyInAnyOrderElementsOf(rows));
        SyncReport idle = bridge.sync(null, false);
        assertThat(idle.commits()).isZero();
        List<LiveFile> files = KernelReader.open(root.resolve("_delta")).files();
        assertThat(idle.dataFiles()).isEqualTo(files.size());
        Invocation proof = Invocation.of("compare", root, root.resolve("_delta"), "--home", folder);
        assertThat(proof.exitCode()).as(proof.out() + proof.err()).isZero();
    }

    /** Statistics under a column's physical name must be that column's, also after it took another's name. */
    private static void checkStatistics(EvolvingTable table, Path log) {
        TableHead head = TableHead.latest(Storage.local(), Location.of(log));
        head.forEachFile(file -> {
            Map<?, ?> stats = FileStats.parse(file.stats());
            for (DeltaField column : head.state().columns()) {
                int id = table.table.schema().asStruct().field(column.name()).fieldId();
                List<Object> values = table
                        .contents
                        .get("/" + file.location(head.table()).key())
                        .stream()
                        .map(row -> row.get(id))
                        .toList();
                if (stats.get("nullCount") instanceof Map<?, ?> counts
                        && counts.get(column.physicalName()) instanceof Long nulls) {
                    assertThat(nulls)
                            .isEqualTo(values.stream().filter(Objects::isNull).count());
                }
                if (stats.get("maxValues") instanceof Map<?, ?> highs
                        && highs.get(column.physicalName()) instanceof Long high) {
                    assertThat(values.stream().filter(Objects::nonNull).map(value -> ((Number) value).longValue()))
                            .contains(high)
                            .allMatch(value -> value <= high);
                }
            }
            return true;
        });
    }
}
