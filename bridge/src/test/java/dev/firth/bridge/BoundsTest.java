package dev.firth.bridge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.formats.Json;
import dev.firth.testkit.DeltaTable;
import dev.firth.testkit.Row;
import dev.firth.testkit.WriteOptions;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What each spelling of a statistic becomes, as Iceberg's library decodes it from the manifest. */
class BoundsTest extends MirrorTestBase {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
                    int           | -5                          | -5                       | -5
                    int           | 3000000000                  | none                     | none
                    int           | 1.5                         | none                     | none
                    int           | null                        | none                     | none
                    long          | -9223372036854775808        | -9223372036854775808     | -9223372036854775808
                    long          | 9223372036854775808         | none                     | none
                    boolean       | true                        | true                     | true
                    float         | 0.1                         | 0.1                      | 0.1
                    float         | 1.4E-45                     | 1.4E-45                  | 1.4E-45
                    double        | 0.0                         | -0.0                     | 0.0
                    double        | -0.0                        | -0.0                     | 0.0
                    double        | 0.30000000000000004         | 0.30000000000000004      | 0.30000000000000004
                    double        | "NaN"                       | none                     | none
                    double        | "-Infinity"                 | -Infinity                | -Infinity
                    decimal(9,2)  | -1.5                        | -1.50                    | -1.50
                    decimal(9,2)  | 1.28                        | 1.28                     | 1.28
                    decimal(9,2)  | 1E+3                        | 1000.00                  | 1000.00
                    decimal(9,2)  | 12.339999999999998          | none                     | none
                    decimal(9,2)  | 1e999999999                 | none                     | none
                    decimal(20,18)| 1.0                         | 0.999999999999998999     | 1.000000000000001001
                    decimal(38,0) | 9223372036854775807         | none                     | none
                    date          | "0001-01-01"                | 0001-01-01               | 0001-01-01
                    date          | "+10000-02-29"              | +10000-02-29             | +10000-02-29
                    date          | "2023-02-29"                | none                     | none
                    timestamp     | "2024-01-01T05:30:00.001+05:30" | 2024-01-01T00:00:00.001Z | 2024-01-01T00:00:00.001999Z
                    timestamp     | "1969-12-31T23:59:59.999Z"  | 1969-12-31T23:59:59.998001Z | 1969-12-31T23:59:59.999999Z
                    timestamp     | "1850-01-01T00:00:00-07:52" | 1850-01-01T07:50:59.999001Z | 1850-01-01T07:53:00.000999Z
                    timestamp     | "2024-01-01T00:00:00"       | none                     | none
                    timestamp_ntz | "2024-01-01 00:00:00"       | 2024-01-01T00:00:00Z     | 2024-01-01T00:00:00.000999Z
                    string        | "abc"                       | abc                      | abd
                    string        | "a\\"\\u00e9"               | a"é                      | a"ê
                    string        | "a\\ud83d"                  | a                        | b
                    string        | "a\\ud83d\\ude00"           | a😀                      | a😁
                    string        | "ab\\udbff\\udfff"          | ab\udbff\udfff           | ac
                    string        | "ab\\ufffdz"                | ab                       | ac
                    string        | "ab?"                       | ab?                      | ac
                    string        | "\\ud7ff"                   | \ud7ff                   | \ue000
                    string        | ""                          | ``                       | none
                    binary        | "abc"                       | none                     | none
                    """)
    void aBoundIsWidenedOrDropped(String type, String json, String lower, String upper) throws IOException {
        Listed file = mirrorWithStats(
                type, "{\"numRecords\":2,\"minValues\":{\"v\":%s},\"maxValues\":{\"v\":%s}}".formatted(json, json));

        assertThat(file.bound(file.data.lowerBounds())).isEqualTo(lower);
        assertThat(file.bound(file.data.upperBounds())).isEqualTo(upper);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "null",
                "{\"numRecords\":2,\"minValues\":{\"v\":1",
                "{\"numRecords\":2 \"minValues\":{\"v\":1}}",
                "{\"numRecords\":9,\"minValues\":{\"v\":1}}",
                "{\"numRecords\":2,\"minValues\":{\"v\":1},\"tightBounds\":false}"
            })
    void statisticsInDoubtGiveNoBoundAndTheTrueRowCount(String stats) throws IOException {
        Listed file = mirrorWithStats("int", stats);

        assertThat(file.data.recordCount()).isEqualTo(2);
        assertThat(file.bound(file.data.lowerBounds())).isEqualTo("none");
    }

    @Test
    void whiteSpaceEscapedNamesAndUnknownFieldsAreRead() throws IOException {
        Listed file = mirrorWithStats(
                "int",
                "{ \"x\": [1, {\"v\": \"}\"}], \"minValues\": {\"gone\": {\"v\": 9}, \"\\u0076\": 4 },\n"
                        + " \"nullCount\": {\"v\": 1}, \"numRecords\": 2 }");

        assertThat(file.bound(file.data.lowerBounds())).isEqualTo("4");
        assertThat(file.data.nullValueCounts()).containsExactly(Map.entry(1, 1L));
        assertThat(file.data.nanValueCounts()).isNullOrEmpty();
    }

    @Test
    void aMaximumThatLeavesNaNOutIsDropped() throws IOException {
        DeltaTable table = table("v double");
        table.options().stats(WriteOptions.StatsStyle.BARE_PREFIX);
        table.append(Row.of("v", 1.0), Row.of("v", Double.NaN));

        Listed file = withStats(table, "{\"numRecords\":2,\"minValues\":{\"v\":1.0},\"maxValues\":{\"v\":1.0}}");

        assertThat(file.bound(file.data.lowerBounds())).isEqualTo("1.0");
        assertThat(file.bound(file.data.upperBounds())).isEqualTo("none");
    }

    @Test
    void anOldBoundOfAFloatWidenedToDoubleCoversTheFloat() {
        DeltaTable table = table("v float", Row.of("v", 0.1f));
        table.widen("v", "double");

        Listed file = listed(sync(table));

        assertThat(file.bound(file.data.lowerBounds())).isEqualTo("0.1");
        assertThat(file.bound(file.data.upperBounds())).isEqualTo(Double.toString(0.1f));
    }

    private record Listed(DataFile data, Type type) {
        String bound(Map<Integer, ByteBuffer> bounds) {
            if (bounds == null || bounds.isEmpty()) {
                return "none";
            }
            Object value = Conversions.fromByteBuffer(type, bounds.get(1));
            return switch (type.typeId()) {
                case DATE -> LocalDate.ofEpochDay((Integer) value).toString();
                case TIMESTAMP ->
                    Instant.EPOCH.plus((Long) value, ChronoUnit.MICROS).toString();
                default -> value.toString();
            };
        }
    }

    private Listed mirrorWithStats(String type, String stats) throws IOException {
        DeltaTable table = table("v " + type);
        Row empty = Row.of("v", null);
        table.append(List.of(empty, empty));
        return withStats(table, stats);
    }

    private static Listed withStats(DeltaTable table, String stats) throws IOException {
        Map<Object, Object> add = new LinkedHashMap<>(
                (Map<?, ?>) Json.parseObject(action(table, 1, "add")).get("add"));
        add.put("stats", stats);
        Files.writeString(table.commitFile(1), Json.write(Map.of("add", add)));
        return listed(sync(table));
    }

    private static Listed listed(SyncReport report) {
        Table table = read(report).table();
        DataFile file = table.newScan()
                .includeColumnStats()
                .planFiles()
                .iterator()
                .next()
                .file();
        return new Listed(file, table.schema().findType(1));
    }
}
