package dev.firth.rows.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firth.rows.Batch;
import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.Values;
import dev.firth.rows.Variant;
import dev.firth.storage.FirthException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ParquetFormatTest {
    private static final List<String> CODECS = List.of("none", "snappy", "gzip", "zstd");

    @TempDir
    Path folder;

    static IntStream seeds() {
        return IntStream.range(0, Boolean.getBoolean("thorough") ? 200 : 8);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void otherReadersGetRandomRowsBack(int seed) throws Exception {
        boolean exotic = seed % 2 == 0;
        RandomRows random = new RandomRows(seed, exotic);
        List<Column> columns = random.columns(seed % 8 == 3 ? 5 : 14, 3);
        List<Object[]> rows = random.rows(columns, seed % 8 == 3 ? 40_000 : 700);
        Path file = folder.resolve("t.parquet");
        FileFacts facts = write(fields(columns), CODECS.get(seed / 2 % 4), random.batches(columns, rows));

        assertThat(facts.bytes()).isEqualTo(Files.size(file));
        assertRows(file, columns, rows);
        if (!exotic) {
            Path copy = folder.resolve("copy.parquet");
            Judges.duckDb("COPY (FROM '%s') TO '%s'", file, copy);
            assertRows(copy, columns, rows);
        }
        for (FileFacts.Leaf leaf : facts.leaves()) {
            int column = Integer.parseInt(leaf.path().get(0).name().substring(1));
            if (leaf.path().size() == 1) {
                List<Object> values = rows.stream()
                        .map(row -> row[column])
                        .filter(Objects::nonNull)
                        .toList();
                List<Object> sorted = values.stream()
                        .filter(value -> !value.toString().equals("NaN"))
                        .sorted(ParquetFormatTest::order)
                        .toList();
                assertThat(leaf.nulls()).isEqualTo(rows.size() - values.size());
                assertThat(leaf.nans()).isEqualTo(values.size() - sorted.size());
                assertThat(leaf.min()).isEqualTo(sorted.isEmpty() ? null : sorted.get(0));
                assertThat(leaf.max()).isEqualTo(sorted.isEmpty() ? null : sorted.get(sorted.size() - 1));
            }
        }
    }

    @Test
    void aDictionaryThatOverflowsKeepsItsEarlierPages() throws IOException {
        List<Column> columns = List.of(new Column("n", ColumnType.LONG), new Column("s", ColumnType.STRING));
        List<Object[]> rows = IntStream.range(0, 60_000)
                .mapToObj(i -> i < 20_000 ? i % 9 : i)
                .map(i -> new Object[] {(long) i, "value " + i})
                .toList();
        write(fields(columns), "snappy", new RandomRows(1, false).batches(columns, rows));

        assertThat(Judges.parquet(folder.resolve("t.parquet"), columns)).isEqualTo(RandomRows.comparable(rows));
        assertThat(chunks())
                .allMatch(chunk -> chunk.getEncodingStats().hasDictionaryEncodedPages()
                        && chunk.getEncodingStats().hasNonDictionaryEncodedPages());
    }

    @Test
    void boundsTakeInBothZerosNoNanAndEveryLongText() throws IOException {
        String top = "z".repeat(60) + "\uDBFF\uDFFF" + "x".repeat(5000);
        List<Column> columns = List.of(
                new Column("zero", ColumnType.DOUBLE),
                new Column("nan", ColumnType.FLOAT),
                new Column("text", ColumnType.STRING));
        FileFacts facts = write(
                fields(columns),
                "none",
                List.of(Batch.of(
                        List.of(new Object[] {0.0, 1f, "a" + "é".repeat(50)}, new Object[] {0.0, Float.NaN, top}), 3)));

        Statistics<?> zero = chunks().get(0).getStatistics();
        assertThat(List.<Object>of(zero.genericGetMin(), zero.genericGetMax())).containsExactly(-0.0, 0.0);
        assertThat(chunks().get(1).getStatistics().hasNonNullValue()).isFalse();
        assertThat(chunks().get(2).getStatistics().minAsString()).isEqualTo("a" + "é".repeat(31));
        assertThat(chunks().get(2).getStatistics().maxAsString()).isEqualTo("z".repeat(59) + "{");
        assertThat(facts.leaves().get(2).max()).isNull();
    }

    @Test
    void idsFormsAndRequiredFieldsAreInTheSchema() throws Exception {
        String uuid = "f81d4fae-7dec-11d0-a765-00a0c91e6bf6";
        List<StoredField> fields = List.of(
                new StoredField(1, "u", ColumnType.STRING, true, List.of()).uuid(),
                new StoredField(2, "f", ColumnType.BINARY, false, List.of()).fixed(2),
                new StoredField(3, "v", ColumnType.VARIANT, false, List.of()));
        Object[] row = {uuid, new byte[2], Variant.parse("{\"a\": [1.50, 1e300, true]}")};
        FileFacts facts = write(fields, "zstd", List.of(Batch.of(List.<Object[]>of(row), 3)));

        try (ParquetFileReader reader = Judges.open(folder.resolve("t.parquet"))) {
            // The library spells types in the default locale.
            assertThat(reader.getFileMetaData().getSchema().toString().replace('ı', 'i'))
                    .isEqualToIgnoringWhitespace("""
                    message rows {
                      required fixed_len_byte_array(16) u (UUID) = 1; optional fixed_len_byte_array(2) f = 2;
                      optional group v (VARIANT(1)) = 3 { required binary metadata; required binary value; }
                    }""");
        }
        assertThat(facts.leaves())
                .hasSize(2)
                .first()
                .extracting(FileFacts.Leaf::min)
                .isEqualTo(uuid);
        assertThat(Judges.duckDb(
                        "SELECT u, v.a[1]::VARCHAR, v.a[2]::DOUBLE = 1e300 FROM '%s'", folder.resolve("t.parquet")))
                .containsExactly(List.of(uuid, "1.50", "true"));
        for (Object[] bad : new Object[][] {{null, null, null}, {"1-1-1-1-1", null, null}, {uuid, new byte[3], null}}) {
            assertThatThrownBy(() -> write(fields, "none", List.of(Batch.of(List.<Object[]>of(bad), 3))))
                    .isInstanceOf(FirthException.class);
        }
    }

    private static void assertRows(Path file, List<Column> columns, List<Object[]> rows) throws IOException {
        List<Object> read = Judges.parquet(file, columns);
        assertThat(read.size()).isEqualTo(rows.size());
        for (int row = 0; row < rows.size(); row++) {
            Object expected = RandomRows.comparable(rows.get(row));
            if (!expected.equals(read.get(row))) {
                assertThat(read.get(row).toString())
                        .as("row %d of %s", row, file)
                        .isEqualTo(expected.toString());
                assertThat(read.get(row)).isEqualTo(expected);
            }
        }
    }

    static List<StoredField> fields(List<Column> columns) {
        return columns.stream().map(StoredField::of).toList();
    }

    @SuppressWarnings("unchecked")
    private static int order(Object one, Object other) {
        return one instanceof String || one instanceof byte[]
                ? Arrays.compareUnsigned(Values.bytes(one), Values.bytes(other))
                : ((Comparable<Object>) one).compareTo(other);
    }

    private List<ColumnChunkMetaData> chunks() throws IOException {
        try (ParquetFileReader reader = Judges.open(folder.resolve("t.parquet"))) {
            return reader.getRowGroups().get(0).getColumns();
        }
    }

    private FileFacts write(List<StoredField> fields, String codec, List<Batch> batches) throws IOException {
        try (OutputStream out = Files.newOutputStream(folder.resolve("t.parquet"))) {
            BatchEncoder encoder = new ParquetFormat(fields, codec).start(out);
            for (Batch batch : batches) {
                encoder.write(batch);
            }
            long bound = encoder.bytes();
            FileFacts facts = encoder.finish();
            assertThat(facts.bytes()).isLessThanOrEqualTo(bound);
            return facts;
        }
    }
}
