package dev.firth.rows.address;

import static dev.firth.rows.lake.Reading.assertRefused;
import static dev.firth.rows.lake.Reading.parquet;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.FileChoice;
import dev.firth.rows.Part;
import dev.firth.rows.ReadOptions;
import dev.firth.rows.Source;
import dev.firth.rows.lake.Reading;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.Storage;
import dev.firth.testkit.DeltaTable;
import dev.firth.testkit.Row;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FileChoiceTest {
    private static final List<String> FILES = List.of("a1", "b2", "x/a3", "x/y/a4", "z/b5", "_hidden/a6", "_a7");
    private static final FileChoice FLAT = new FileChoice(false, null, null, null, null, null, true, null);

    @TempDir
    Path root;

    @ParameterizedTest
    @CsvSource(textBlock = """
            '',      true,  ,     ,      ,    12345
            '',      false, ,     ,      ,    12
            '',      true,  ,     a?.*,  ,    134
            '',      false, ?,    ,      ,    35
            '',      true,  x,    ,      ,    34
            '',      false, **/y, ,      ,    4
            '',      true,  ,     ,      x/,  34
            '',      false, ,     ,      x/a, 3
            '',      true,  ,     _a*,   ,    7
            '',      true,  ,     none*, ,    ''
            /*/a*,   true,  ,     ,      ,    3
            /**/a*,  true,  ,     ,      ,    134
            /x/**,   true,  ,     ,      ,    34
            /?2.*,   true,  ,     ,      ,    2
            """)
    void picksByPath(String address, boolean recursive, String folders, String names, String prefix, String ids)
            throws IOException {
        FileChoice choice = new FileChoice(recursive, folders, names, prefix, null, null, true, null);
        for (String format : List.of("csv", "parquet")) {
            FILES.forEach(file -> write(format + "/" + file + "." + format, file.charAt(file.length() - 1) - '0'));
            assertThat(ids(open(root.resolve(format) + address, choice)))
                    .as(format)
                    .isEqualTo(ids);
        }
    }

    @Test
    void aWindowIncludesItsStartAndMayBeEmpty() throws IOException {
        for (int id = 1; id <= 3; id++) {
            Files.setLastModifiedTime(write(id + ".csv", id), FileTime.fromMillis(id * 1000L));
        }
        assertThat(ids(open(root, window(2, 3)))).isEqualTo("2");
        Path empty = Files.createDirectory(root.resolve("empty"));
        for (Path place : List.of(root, root.resolve("1.csv"), empty)) {
            Source source = open(place, window(4, 5));
            assertThat(source.columns()).isEmpty();
            assertThat(source.parts(List.of())).isEmpty();
            assertThat(source.warnings()).singleElement().asString().contains("No file");
        }
        assertRefused(ErrorCode.NOT_A_TABLE, "missing", () -> open(root.resolve("missing"), window(4, 5)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"csv", "parquet"})
    void foldersGiveColumnsUnlessToldNotTo(String format) {
        write("t/year=2024/zip=007/day=2024-03-14/f." + format, 1);
        Path year = root.resolve("t/year=2024");
        Source all = open(root, FileChoice.ALL);
        assertThat(all.exactColumns().stream().map(column -> column.name() + " " + column.type()))
                .containsExactly("id bigint", "year bigint", "zip string", "day date");
        assertThat(Reading.rows(all.parts(all.exactColumns()), all.exactColumns()))
                .containsExactly(Row.of("id", 1L, "year", 2024L, "zip", "007", "day", LocalDate.of(2024, 3, 14)));
        assertThat(open(year, FileChoice.ALL).columns()).hasSize(3);
        assertThat(open(root, partitions(false, null)).columns()).hasSize(1);
        for (String above : List.of("t", root + "/t/", root.toUri().toString())) {
            assertThat(open(year, partitions(true, above)).columns()).as(above).hasSize(4);
        }
        assertRefused(ErrorCode.USAGE, "elsewhere", () -> open(year, partitions(true, "elsewhere")));
    }

    @Test
    void aNamedFormatTakesAnyExtensionThatAPatternPicks() {
        write("a.dat", 1);
        write("b.csv", 2);
        assertThat(ids(open("csv:" + root + "/*.dat", FileChoice.ALL))).isEqualTo("1");
        assertThat(ids(open("csv:" + root, FileChoice.ALL))).isEqualTo("2");
    }

    @Test
    void tablesTakeNoChoiceAndLendNoFiles() {
        DeltaTable.create(root.resolve("table"), "id long").append(Row.of("id", 1));
        write("plain/a.parquet", 2);
        assertRefused(
                ErrorCode.USAGE, "subfolders does not apply to a Delta table", () -> open(root.resolve("table"), FLAT));
        assertRefused(ErrorCode.WRONG_FORMAT, "Delta table", () -> open(root + "/*/*.parquet", FileChoice.ALL));
        assertThat(ids(open(root + "/p*/*.parquet", FileChoice.ALL))).isEqualTo("2");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anOptionNamesACompressionThatNothingElseTells(boolean raw) throws IOException {
        Path file = root.resolve("export.0001");
        try (OutputStream out = new DeflaterOutputStream(Files.newOutputStream(file), new Deflater(6, raw))) {
            out.write("id,v\n1,a\n2,b\n".getBytes(UTF_8));
        }
        ReadOptions options = new ReadOptions(null, null, null, Map.of("compression", "deflate"), "--read");
        for (Path place : List.of(file, root)) {
            assertThat(ids(new Tables(Storage.local()).open(place.toString(), options)))
                    .isEqualTo("12");
        }
    }

    private static FileChoice window(int from, int before) {
        return new FileChoice(
                true, null, null, null, Instant.ofEpochSecond(from), Instant.ofEpochSecond(before), true, null);
    }

    private static FileChoice partitions(boolean on, String root) {
        return new FileChoice(true, null, null, null, null, null, on, root);
    }

    private static Source open(Object address, FileChoice choice) {
        return new Tables(Storage.local()).open(address.toString(), ReadOptions.DEFAULTS.choosing(choice));
    }

    private static String ids(Source source) {
        StringBuilder ids = new StringBuilder();
        for (Part part : source.parts(List.of(new Column("id", ColumnType.LONG)))) {
            part.read(batch -> {
                IntStream.range(0, batch.size()).forEach(row -> ids.append(batch.get(row, 0)));
                return true;
            });
        }
        return ids.toString();
    }

    private Path write(String name, int id) {
        Path file = root.resolve(name);
        try {
            Files.createDirectories(file.getParent());
            return name.endsWith(".parquet") ? parquet(file, id) : Files.writeString(file, "id\n" + id + "\n");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
