package dev.firth.formats.delta;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firth.formats.tree.FileVector;
import dev.firth.formats.tree.Lineage;
import dev.firth.formats.tree.Stats;
import dev.firth.formats.tree.TreeFile;
import dev.firth.storage.Location;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Statistics and partition values on their way into a tree and out again. */
class TreeFilesTest {
    private static final Location TABLE = Location.parse("/table");

    private static TreeFiles files(String type, boolean partitioned) {
        TreeSettings settings = TreeTable.settings(TreeSettings.Mode.LOG);
        SchemaNode column = SchemaNode.of("c", type, true, List.of());
        TableDefinition definition = settings.define(TableDefinition.empty(0)
                        .withColumns(
                                List.of(partitioned ? column : SchemaNode.of("s", "struct", true, List.of(column))),
                                partitioned ? List.of("c") : List.of()))
                .mapped(name -> name);
        return new TreeFiles(definition.toState(TABLE, 0, WriterFeature.lowest(null, null, definition)));
    }

    private static AddFile file(String partition, String stats, VectorDescriptor vector, boolean knowsNaN) {
        return new AddFile(
                TABLE.resolve("f"),
                Collections.singletonMap("c", partition),
                1,
                ByteBuffer.wrap(stats.getBytes(UTF_8)),
                vector,
                0,
                0,
                0,
                knowsNaN);
    }

    private static TreeFile entry(List<Object> partition, List<Stats> stats, FileVector vector) {
        return new TreeFile(
                Lineage.added(1, 0, 0L), TABLE.resolve("f"), 5, 1, 0, partition, stats, vector, null, List.of());
    }

    private static String stats(String min, String max) {
        return ",\"minValues\":{\"s\":{\"c\":" + min + "}},\"maxValues\":{\"s\":{\"c\":" + max + "}}";
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', nullValues = "-", textBlock = """
            long          | -3    | 9     | false | -3 9 true                    | -3 | 9
            date          | "1970-01-02" | "1970-01-03" | false | 1 2 true       | "1970-01-02" | "1970-01-03"
            string        | "ab"  | "az"  | false | ab a{ false                  | "ab" | "a{"
            timestamp     | "1970-01-01T01:00:01.000+01:00" | "1970-01-01T00:00:02.000Z" | false | -59000000 2000999 false | "1969-12-31T23:59:01.000Z" | "1970-01-01T00:00:02.001Z"
            timestamp_ntz | "1970-01-01T00:00:01.000" | "1970-01-01T00:00:02.000" | false | 1000000 2000999 false | "1970-01-01T00:00:01.000" | "1970-01-01T00:00:02.001"
            double        | 1.5   | 2.5   | false | 1.5 null false               | - | -
            double        | 1.5   | 2.5   | true  | 1.5 2.5 true                 | 1.5 | 2.5
            double        | 1.5   | "NaN" | true  | 1.5 null false               | - | -
            double        | 0.0   | 2.5   | true  | -0.0 2.5 false               | - | -
            float         | 0.1   | 0.5   | true  | 0.1 0.5 true                 | 0.10000000149011612 | 0.5
            decimal(38,2) | -1.50 | 2.25  | false | -1.50 2.25 true              | -1.50 | 2.25
            decimal(38,0) | 1     | 100000000000000000000 | false | 1 100000000000000100001 false | - | -
            """)
    void boundsOnlyEverWidenAndAreTightOnlyIfTheyAreValues(
            String type, String min, String max, boolean knowsNaN, String inTree, String minBack, String maxBack) {
        TreeFiles files = files(type, false);
        AddFile file = file(null, "{\"numRecords\":5" + stats(min, max) + "}", null, knowsNaN);

        List<Stats> stats = files.newStats().translate(file, -1, id -> knowsNaN);

        assertThat(stats.get(0).lower() + " " + stats.get(0).upper() + " "
                        + stats.get(0).tight())
                .isEqualTo(inTree);
        assertThat(files.stats(entry(List.of(), stats, null)))
                .isEqualTo("{\"numRecords\":5" + (minBack == null ? "" : stats(minBack, maxBack)) + "}");
    }

    @Test
    void aVectorOrAWideBoundClearsTheFlagAndUnsureCountsGo() {
        TreeFiles files = files("long", false);
        String wide = "{\"numRecords\":5,\"tightBounds\":false" + stats("1", "2");
        AddFile file = file(null, wide + ",\"nullCount\":{\"s\":{\"c\":2}}}", TreeTable.vector(), false);

        List<Stats> stats = files.newStats().translate(file, -1, id -> false);

        assertThat(stats).containsExactly(new Stats(1L, 2L, false, Stats.UNKNOWN, Stats.UNKNOWN, Stats.UNKNOWN));
        assertThat(files.stats(entry(List.of(), stats, null))).isEqualTo(wide + "}");
        assertThat(files.stats(entry(
                        List.of(),
                        List.of(new Stats(1L, 2L, true, -1, -1, -1)),
                        file.vector().toTree(TABLE))))
                .isEqualTo(wide + "}");
    }

    @Test
    void boundsThatMayLeaveOutNaNDoNotReachTheLog() {
        assertThat(files("double", false)
                        .stats(entry(List.of(), List.of(new Stats(1.0, 2.0, true, 5, -1, Stats.UNKNOWN)), null)))
                .isEqualTo("{\"numRecords\":5}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', nullValues = "-", textBlock = """
            string        | a/é%                        | a/é%
            string        | ''                          | -
            binary        | é                           | é
            boolean       | TRUE                        | true
            short         | -7                          | -7
            double        | -inf                        | -Infinity
            decimal(9,2)  | 1.5                         | 1.50
            date          | 0001-01-01                  | 0001-01-01
            timestamp     | 1969-12-31 23:59:59.000001  | 1969-12-31T22:59:59.000001Z
            timestamp_ntz | 1969-12-31 23:59:59.5       | 1969-12-31 23:59:59.500000
            """)
    void partitionValuesKeepTheirMeaning(String type, String text, String back) {
        TreeFiles files = files(type, true);
        List<Object> tuple = files.partitionOf(file(text, "", null, false), ZoneOffset.ofHours(1));

        assertThat(files.toFile(entry(tuple, List.of(), null), 0, false).partitionValues())
                .containsEntry("c", back);
    }

    @Test
    void refusesPartitionValuesThatWouldChange() {
        assertThatThrownBy(
                        () -> files("timestamp", true).partitionOf(file("2020-01-01 00:00:00", "", null, false), null))
                .hasMessageContaining("timestamps with no zone");
        assertThatThrownBy(() -> files("string", true).toFile(entry(List.of(""), List.of(), null), 0, false))
                .hasMessageContaining("is empty or not UTF-8");
    }

    @ParameterizedTest
    @CsvSource({
        "/table/ab/deletion_vector_d2c639aa-8816-431a-aaf6-d3fe2512ff61.bin, u, ab^-aqEH.-t@S}K{vb[*k^",
        "/table/data/a b%.puffin, r, data/a b%.puffin",
        "/other/a b%.puffin, p, file:///other/a%20b%25.puffin"
    })
    void vectorsAreSpelledInOneWay(String location, String type, String path) {
        FileVector stored = new FileVector(Location.of(Path.of(location)), 4, 48, 6);

        assertThat(VectorDescriptor.of(TABLE, stored)).isEqualTo(new VectorDescriptor(type, path, 4, 40, 6));
        assertThat(VectorDescriptor.of(TABLE, stored).toTree(TABLE)).isEqualTo(stored);
    }
}
