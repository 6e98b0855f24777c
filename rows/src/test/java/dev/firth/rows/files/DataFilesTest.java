package dev.firth.rows.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.sink.BatchWriter;
import dev.firth.rows.spool.Workers;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DataFilesTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"parquet,none", "parquet,zstd", "csv,none", "csv,gzip", "json,zstd", "csv,bzip2", "json,deflate"})
    void noFileIsOverTheLimitAndFewAreFarBelowIt(String format, String compression) {
        RandomRows random = new RandomRows(5, true);
        List<Column> columns = List.of(
                new Column("d", ColumnType.DOUBLE),
                new Column("s", ColumnType.STRING),
                new Column("l", ColumnType.list(ColumnType.BINARY)),
                new Column("v", ColumnType.VARIANT));
        List<Object[]> rows = new ArrayList<>();
        IntStream.range(0, 150).forEach(i -> rows.addAll(random.rows(columns, 60)));
        BatchEncoder.Format encoding = format.equals("parquet")
                ? new ParquetFormat(ParquetFormatTest.fields(columns), compression)
                : new TextFormat(format, Map.of("compression", compression), columns);
        List<FileFacts> files = new ArrayList<>();
        try (DataFiles spread = new DataFiles(new DataFiles.Layout(encoding, columns, 4, null, 30_000, false), file -> {
            assertThat(file.file()).hasSize(file.facts().bytes());
            files.add(file.facts());
        })) {
            random.batches(columns, rows).forEach(spread.writer()::write);
            spread.finish();
        }

        assertThat(files).hasSizeGreaterThan(2).allMatch(file -> file.bytes() <= 30_000);
        assertThat(files.stream().mapToLong(FileFacts::rows).sum()).isEqualTo(rows.size());
        if (!compression.equals("bzip2")) {
            assertThat(files.subList(0, files.size() - 1)).allMatch(file -> file.bytes() > 18_000);
        }
    }

    @Test
    void eachOfManyPartitionsGetsOneFileFromManyThreads() {
        List<Column> columns = List.of(new Column("id", ColumnType.LONG), new Column("part", ColumnType.decimal(9, 2)));
        List<Object[]> rows = IntStream.range(0, 12_000)
                .mapToObj(id -> new Object[] {(long) id, BigDecimal.valueOf(id % 1200, 2)})
                .toList();
        DataFiles.Layout layout = new DataFiles.Layout(
                new ParquetFormat(ParquetFormatTest.fields(columns.subList(0, 1)), "snappy"),
                columns,
                1,
                (batch, row) -> List.of(batch.get(row, 1)),
                1 << 20,
                false);
        Map<Object, DataFiles.Written> files = new ConcurrentHashMap<>();
        try (DataFiles spread = new DataFiles(
                layout,
                file -> assertThat(files.put(file.partition().get(0), file)).isNull(),
                32 << 20)) {
            Workers.run(4, new RandomRows(1, true).batches(columns, rows).iterator(), () -> {
                BatchWriter writer = spread.writer();
                return (batch, goOn) -> writer.write(batch);
            });
            spread.finish();
        }

        assertThat(files).hasSize(1200).allSatisfy((part, file) -> {
            long first = ((BigDecimal) part).unscaledValue().longValue();
            assertThat(file.facts().rows()).isEqualTo(10);
            assertThat(file.facts().leaves().get(0).min()).isEqualTo(first);
            assertThat(file.facts().leaves().get(0).max()).isEqualTo(first + 10_800);
            assertThat(file.file().getParent()).doesNotExist();
        });
    }

    @Test
    void theDraftsOfADeadRunGoAndThoseOfALiveOneStay() throws IOException {
        Path dead = Files.createDirectory(folder.resolve("firth-drafts-dead"));
        Files.createFile(dead.resolve("lock"));
        Files.createFile(dead.resolve("0"));
        try (Scratch live = new Scratch(folder);
                Scratch next = new Scratch(folder)) {
            Path draft = Files.createFile(live.next());
            Files.createFile(next.next());

            assertThat(dead).doesNotExist();
            assertThat(draft).exists();
        }
        assertThat(folder).isEmptyDirectory();
    }
}
