package dev.firth.rows.files;

import static dev.firth.rows.files.Sinks.IDS;
import static dev.firth.rows.files.Sinks.expected;
import static dev.firth.rows.files.Sinks.ids;
import static dev.firth.rows.lake.Reading.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.sink.Load;
import dev.firth.rows.sink.Loaded;
import dev.firth.rows.sink.Sink;
import dev.firth.rows.sink.SinkColumn;
import dev.firth.rows.sink.Start;
import dev.firth.rows.sink.WriteOptions;
import dev.firth.rows.spool.Workers;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.Storage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Util;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FileSinkTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "csv", "json"})
    void partitionsReadBackExactly(String format) throws SQLException {
        List<String> odd = Arrays.asList(
                null,
                "",
                "a/b",
                "50%",
                "%41",
                "a+b c",
                "..",
                "x=y",
                "NULL",
                "__HIVE_DEFAULT_PARTITION__",
                "\n",
                "*",
                " ");
        List<Column> columns = List.of(
                IDS.get(0),
                IDS.get(1),
                new Column("at", ColumnType.INSTANT),
                new Column(".n", ColumnType.decimal(5, 2)));
        List<Object[]> rows = IntStream.range(0, odd.size())
                .mapToObj(i -> new Object[] {
                    (long) i, odd.get(i), Instant.ofEpochSecond(i, i * 1000L), BigDecimal.valueOf(-i, 2)
                })
                .toList();
        Sink sink = Sinks.open(folder, format, "by=PART,at,.n");

        assertThat(Sinks.write(sink, Start.KEEP, columns, rows).warnings())
                .singleElement()
                .asString()
                .contains("Spark");
        assertThat(Sinks.read(folder, sink, columns)).containsExactlyInAnyOrderElementsOf(expected(rows));
        assertThat(Judges.duckDb("SELECT part FROM '%s/**/*.%s' ORDER BY id", folder, format))
                .extracting(row -> row.get(0))
                .isEqualTo(odd);
        assertThat(SinkColumn.columns(Sinks.open(folder, format).columns()).subList(1, 4))
                .isEqualTo(columns.subList(1, 4));
    }

    @Test
    void anAppendFollowsTheFolderAndAReplaceSparesOtherFiles() throws IOException {
        Path out = folder.resolve("out.parquet");
        Sinks.write(Sinks.open(out, "parquet", "by=part"), Start.KEEP, IDS, ids(0, 4));
        Sink sink = Sinks.open(out, "parquet");
        Sinks.write(sink, Start.KEEP, IDS, ids(4, 6));
        assertThat(Sinks.read(out, sink, IDS)).containsExactlyInAnyOrderElementsOf(expected(ids(0, 6)));
        assertRefused(
                ErrorCode.SCHEMA_DRIFT,
                "partitioned",
                () -> Sinks.write(Sinks.open(out, "parquet", "by=id"), Start.KEEP, IDS, ids(0, 1)));
        assertRefused(
                ErrorCode.WRONG_FORMAT,
                "beside",
                () -> Sinks.write(Sinks.open(out, "csv"), Start.OVERWRITE, IDS, ids(0, 1)));

        List<String> foreign = List.of("README.txt", "_SUCCESS", "old/kept.parquet");
        foreign.forEach(name -> Storage.local().put(Location.of(out.resolve(name)), new byte[1]));
        Loaded loaded = Sinks.write(Sinks.open(out, "parquet"), Start.OVERWRITE, IDS, List.of());

        assertThat(loaded.warnings()).singleElement().asString().contains("README.txt");
        assertThat(Sinks.tree(out))
                .containsAll(foreign)
                .filteredOn(name -> name.startsWith("part"))
                .hasSize(1);
        assertThat(out.resolve("part=p0")).doesNotExist();
        assertThat(Sinks.open(out, "parquet").hasRows()).isFalse();
        assertThat(SinkColumn.columns(Sinks.open(out, "parquet").columns())).isEqualTo(IDS);
    }

    @Test
    void partsWithANameLeaveOthersAlone() {
        Sinks.write(Sinks.open(folder, "csv", "name=a", "extension=txt.gz"), Start.KEEP, IDS, ids(0, 2));
        Sink sink = Sinks.open(folder, "csv", "name=b", "extension=.txt", "compression=gzip");
        Sinks.write(sink, Start.OVERWRITE, IDS, ids(2, 3));

        assertThat(Sinks.tree(folder))
                .filteredOn(name -> name.matches("[ab]-.*\\.txt\\.gz"))
                .hasSize(2);
        assertThat(Sinks.read(folder, sink, IDS)).isEqualTo(expected(ids(2, 3)));
        assertThat(Sinks.read(folder, Sinks.open(folder, "csv", "extension=txt.gz"), IDS))
                .isEqualTo(expected(ids(0, 3)));
    }

    @Test
    void aTableBelowAndAnAppendToOneParquetFileAreRefused() {
        Path file = folder.resolve("t.parquet");
        Sinks.write(Sinks.open(file, "parquet"), Start.KEEP, IDS, ids(0, 2));
        assertRefused(
                ErrorCode.USAGE,
                "appended",
                () -> Sinks.write(Sinks.open(file, "parquet"), Start.KEEP, IDS, ids(0, 1)));

        Storage.local().put(Location.of(folder.resolve("a=1/_delta_log/00000000000000000000.json")), new byte[1]);
        assertThatThrownBy(() -> Sinks.open(folder, "parquet")).hasMessageContaining("Delta");
    }

    @Test
    void racingAppendsAllLand() {
        WriteOptions options = Sinks.options("csv");
        List<Sink> sinks = IntStream.range(0, 6)
                .mapToObj(i -> FileSink.open(Storage.local(), Location.of(folder), options))
                .toList();
        Workers.run(
                6,
                IntStream.range(0, 6).iterator(),
                () -> (i, goOn) -> Sinks.write(sinks.get(i), Start.KEEP, IDS, ids(i * 5, i * 5 + 5)));

        assertThat(Sinks.read(folder, sinks.get(0), IDS)).containsExactlyInAnyOrderElementsOf(expected(ids(0, 30)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"out", "out.csv"})
    void theLoserOfARaceForAStreamOrASchemaLeavesNothing(String name) {
        Path out = folder.resolve(name);
        try (Load first = Sinks.begin(Sinks.open(out, "csv"), Start.KEEP, "s", IDS, ids(0, 2));
                Load second = Sinks.begin(Sinks.open(out, "csv"), Start.KEEP, "s", IDS, ids(0, 2));
                Load other = Sinks.begin(Sinks.open(out, "csv"), Start.KEEP, null, IDS.subList(0, 1), ids(0, 2))) {
            first.commit("1");
            assertRefused(ErrorCode.SINK_CHANGED, "stream", () -> second.commit("1"));
            assertRefused(ErrorCode.SINK_CHANGED, "another", () -> other.commit(null));
        }

        assertThat(Sinks.read(out, Sinks.open(out, "csv"), IDS)).isEqualTo(expected(ids(0, 2)));
        assertThat(Sinks.tree(folder)).hasSize(3);
    }

    @Test
    void aCursorOutlivesOldCommitsAndGoesWithItsFile() throws IOException {
        Path file = folder.resolve("t.json");
        for (int run = 0; run < Ledger.KEPT + 3; run++) {
            try (Load load =
                    Sinks.begin(Sinks.open(file, "json"), Start.KEEP, run == 0 ? "first" : "s", IDS, ids(0, run % 2))) {
                load.commit("at " + run);
            }
        }
        assertThat(Sinks.open(file, "json").cursor("first")).isEqualTo("at 0");
        assertThat(Sinks.tree(folder)).hasSize(2 * Ledger.KEPT + 1);

        Files.delete(file);
        assertThat(Sinks.open(file, "json").cursor("s")).isNull();
    }

    @Test
    void aManifestThatIsNewerOrLeadsOutsideIsRefused() throws IOException {
        Sinks.write(Sinks.open(folder, "csv"), Start.KEEP, IDS, ids(0, 1));
        Path manifest = folder.resolve("_firth/000000000000000001.commit");
        String text = Files.readString(manifest);

        Files.writeString(manifest, text.replace("\"version\":1", "\"version\":2"));
        assertRefused(ErrorCode.UNSUPPORTED_FEATURE, "newer", () -> Sinks.open(folder, "csv"));
        Files.writeString(manifest, text.replace("\"removed\":[]", "\"removed\":[\"../x.csv\"]"));
        assertRefused(ErrorCode.CORRUPT_FILE, "not the sink's", () -> Sinks.open(folder, "csv"));
    }

    @Test
    void lzoIsRefusedByNameWhenRead() throws IOException {
        Path file = folder.resolve("t.parquet");
        Sink sink = Sinks.open(file, "parquet");
        Sinks.write(sink, Start.KEEP, IDS, ids(0, 9));
        byte[] bytes = Files.readAllBytes(file);
        int length = (int) Bytes.longAt(bytes, bytes.length - 8);
        FileMetaData footer = Util.readFileMetaData(new ByteArrayInputStream(bytes, bytes.length - 8 - length, length));
        footer.getRow_groups()
                .get(0)
                .getColumns()
                .forEach(chunk -> chunk.getMeta_data().setCodec(CompressionCodec.LZO));
        Bytes changed = new Bytes();
        changed.write(bytes, 0, bytes.length - 8 - length);
        Util.writeFileMetaData(footer, changed);
        changed.write(bytes, bytes.length - 8, 8);
        Files.write(file, changed.copy());

        assertThatThrownBy(() -> Sinks.read(file, sink, IDS))
                .isInstanceOf(FirthException.class)
                .hasMessageContaining("LZO");
    }
}
