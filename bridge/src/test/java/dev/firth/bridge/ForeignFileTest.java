package dev.firth.bridge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.storage.ErrorCode;
import dev.firth.testkit.DeltaTable;
import dev.firth.testkit.Row;
import dev.firth.testkit.Variant;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Parquet as other writers lay it out, written by parquet-java field by field. */
class ForeignFileTest extends MirrorTestBase {
    private CompressionCodecName codec = CompressionCodecName.UNCOMPRESSED;
    private WriterVersion pages = WriterVersion.PARQUET_1_0;
    private Map<String, String> footer = Map.of();

    @ParameterizedTest
    @CsvSource({"SNAPPY,PARQUET_1_0", "GZIP,PARQUET_2_0", "ZSTD,PARQUET_2_0", "LZ4_RAW,PARQUET_1_0"})
    void unsignedIntegersAndNanosInEveryCodec(CompressionCodecName compression, WriterVersion version)
            throws IOException {
        codec = compression;
        pages = version;
        DeltaTable table = tableWith(
                "a long, b decimal(20,0), t timestamp",
                "optional int32 a (INTEGER(32,false)); optional int64 b (INTEGER(64,false));"
                        + " optional int64 t (TIMESTAMP(NANOS,true));",
                row -> row.append("a", -1).append("b", -1L).append("t", -1L));

        assertThat(mended(table, "narrow-type"))
                .isEqualTo(Row.of(
                        "a",
                        4294967295L,
                        "b",
                        new BigDecimal("18446744073709551615"),
                        "t",
                        Instant.parse("1969-12-31T23:59:59.999999Z")));
    }

    @Test
    void twoLevelListsInsideLists() throws IOException {
        DeltaTable table = tableWith(
                "grid array<array<int>>",
                "optional group grid (LIST) { repeated group bag { optional group array (LIST) { repeated int32 array; } } }",
                row -> {
                    Group grid = row.addGroup("grid");
                    grid.addGroup("bag").addGroup("array").append("array", 0);
                    grid.addGroup("bag").addGroup("array").append("array", 1).append("array", 2);
                });

        assertThat(mended(table, "old-nesting")).isEqualTo(Row.of("grid", List.of(List.of(0), List.of(1, 2))));
    }

    @Test
    void aRepeatedFieldWithNoListAroundIt() throws IOException {
        DeltaTable table = tableWith(
                "items array<int>",
                "repeated int32 items;",
                row -> row.append("items", 1).append("items", 2));

        assertThat(mended(table, "old-nesting")).isEqualTo(Row.of("items", List.of(1, 2)));
    }

    @Test
    void aShreddedVariantWhoseRowLacksOneOfTheShreddedKeys() throws IOException {
        String field = "{ optional binary value; optional binary typed_value (STRING); }";
        DeltaTable table = tableWith(
                "v variant",
                "optional group v { optional binary value; required binary metadata;"
                        + " optional group typed_value { required group a " + field + " required group b " + field
                        + " } }",
                row -> {
                    Group variant = row.addGroup("v");
                    variant.append("metadata", Binary.fromConstantByteArray(new byte[] {1, 1, 0, 1, 'a'}));
                    Group object = variant.addGroup("typed_value");
                    object.addGroup("a").append("typed_value", "text");
                    object.addGroup("b");
                });

        assertThat(mended(table, "shredded-variant")).isEqualTo(Row.of("v", new Variant(Map.of("a", "text"))));
    }

    @Test
    void aJulianTimestampKeepsItsWallClockInTheWritersZone() throws IOException {
        footer = Map.of("org.apache.spark.version", "2.4.8", "org.apache.spark.timeZone", "America/Los_Angeles");
        // 1800-01-01 00:00 where the old calendar takes the zone for -08:00. The true offset then was -07:52:58.
        long stored = Instant.parse("1800-01-01T08:00:00Z").getEpochSecond() * 1_000_000;
        DeltaTable table =
                tableWith("t timestamp", "optional int64 t (TIMESTAMP(MICROS,true));", row -> row.append("t", stored));

        assertThat(mended(table, "legacy-calendar")).isEqualTo(Row.of("t", Instant.parse("1800-01-01T07:52:58Z")));
    }

    @Test
    void aFileWithNoRowsIsNeverAtFault() throws IOException {
        DeltaTable table = tableWith("t timestamp", "optional int64 t (TIMESTAMP(MILLIS,true));", null);

        SyncReport report = sync(table);

        assertThat(report.mendedFiles()).isZero();
        assertThat(read(report).rows()).isEmpty();
    }

    @Test
    void aFileWithoutIdsInATableThatIsMappedById() throws IOException {
        DeltaTable table = builder("id long").columnMapping("id").create();
        add(table, "optional int64 id;", row -> row.append("id", 1L));

        assertThat(failure(ErrorCode.CORRUPT_FILE, () -> sync(table, MEND))).contains("no-ids");
    }

    private static Row mended(DeltaTable table, String check) {
        assertThat(failure(ErrorCode.NEEDS_MEND, () -> sync(table))).contains("[" + check);
        List<Row> rows = read(sync(table, MEND)).rows();
        assertThat(rows).hasSize(1);
        return rows.get(0);
    }

    private DeltaTable tableWith(String columns, String fields, Consumer<Group> filler) throws IOException {
        DeltaTable table = table(columns);
        add(table, fields, filler);
        return table;
    }

    /** Commits a file of one row, or of none if there is no filler. */
    private void add(DeltaTable table, String fields, Consumer<Group> filler) throws IOException {
        MessageType schema = MessageTypeParser.parseMessageType("message m { " + fields + " }");
        Path file = table.root().resolve("foreign.parquet");
        try (ParquetWriter<Group> writer = ExampleParquetWriter.builder(new LocalOutputFile(file))
                .withType(schema)
                .withCompressionCodec(codec)
                .withWriterVersion(pages)
                .withExtraMetaData(footer)
                .build()) {
            if (filler != null) {
                Group row = new SimpleGroup(schema);
                filler.accept(row);
                writer.write(row);
            }
        }
        table.commitRaw(
                "{\"add\":{\"path\":\"foreign.parquet\",\"size\":" + Files.size(file) + ",\"dataChange\":true}}");
    }
}
