package dev.firth.rows.files;

import static dev.firth.rows.files.Sinks.IDS;
import static dev.firth.rows.lake.Reading.assertRefused;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.Variant;
import dev.firth.rows.Vector;
import dev.firth.rows.sink.Sink;
import dev.firth.rows.sink.SinkColumn;
import dev.firth.rows.sink.Start;
import dev.firth.storage.ErrorCode;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TextSinkTest {
    private static final List<Column> TEXT = List.of(new Column("v", ColumnType.STRING));

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "t.csv",
                "t.json",
                "t.tsv.gz",
                "t.csv.bz2 quote-all=true",
                "t.jsonl.zst binary=hex",
                "t.json.deflate layout=array",
                "t.csv header=false null=\\N",
                "t.csv quote=single escape=backslash",
                "t.csv quote=none escape=backslash null=NULL",
                "t.csv delimiter=|| row-delimiter=~ binary=bytea",
                "t.csv row-delimiter=crlf encoding=utf-16 compression=deflate",
                "t.json encoding=utf-32be layout=array",
                "t.csv encoding=gb18030 delimiter=§",
                "t.csv bom=true delimiter=0"
            })
    void randomRowsReadBackExactlyAfterAnAppend(String how) {
        String[] words = how.split(" ");
        String[] settings = Arrays.copyOfRange(words, 1, words.length);
        String format = words[0].contains("json") ? "json" : "csv";
        Path file = folder.resolve(words[0]);
        for (int seed = 0; seed < (Boolean.getBoolean("thorough") ? 20 : 1); seed++) {
            RandomRows random = new RandomRows(how.hashCode() + seed, true);
            List<Column> columns = random.columns(16, 2);
            List<Object[]> rows = random.rows(columns, 120);
            for (int i = 0; i < columns.size(); i++) {
                SinkColumn.Limit limit = Sinks.open(file, format, settings)
                        .define(columns.get(i))
                        .limit();
                for (Object[] row : rows) {
                    String objection =
                            limit == null || row[i] == null ? null : limit.objection(new Vector.Constant(row[i]), 0);
                    if (objection != null) {
                        assertThat(objection).contains("NULL among variants");
                        row[i] = null;
                    }
                }
            }
            Sinks.write(Sinks.open(file, format, settings), Start.OVERWRITE, columns, rows.subList(0, 70));
            Sink sink = Sinks.open(file, format, settings);
            Sinks.write(sink, Start.KEEP, columns, rows.subList(70, 120));

            List<Object> read = Sinks.read(file, sink, columns);
            assertThat(read).hasSameSizeAs(rows);
            for (int row = 0; row < rows.size(); row++) {
                for (int i = 0; i < columns.size(); i++) {
                    assertThat(((List<?>) read.get(row)).get(i))
                            .as("%s", columns.get(i))
                            .isEqualTo(RandomRows.comparable(rows.get(row)[i]));
                }
            }
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "csv | read_csv('%s', header = true, allow_quoted_nulls = false, auto_detect = false, escape = '\"', columns = {%s})",
                "json | read_json('%s', columns = {%s})"
            })
    void duckDbReadsTheDefaults(String format, String reader) throws Exception {
        List<Column> columns = Stream.of(
                        ColumnType.STRING,
                        ColumnType.STRING,
                        ColumnType.LONG,
                        ColumnType.DOUBLE,
                        ColumnType.FLOAT,
                        ColumnType.decimal(12, 5),
                        ColumnType.BOOLEAN,
                        ColumnType.DATE,
                        ColumnType.TIME,
                        ColumnType.TIMESTAMP,
                        ColumnType.INSTANT)
                .map(new Function<ColumnType, Column>() {
                    private int next;

                    @Override
                    public Column apply(ColumnType type) {
                        return new Column("c" + next++, type);
                    }
                })
                .toList();
        List<Object[]> rows = new ArrayList<>();
        IntStream.range(0, 10).forEach(seed -> rows.addAll(new RandomRows(seed, false).rows(columns, 80)));
        Path file = folder.resolve("t." + format);
        Sinks.write(Sinks.open(file, format), Start.KEEP, columns, rows);

        String types = columns.stream()
                .map(column -> column.name() + ": '"
                        + column.type()
                                .toString()
                                .replaceAll("timestamp$", "timestamptz")
                                .replace("_ntz", "") + "'")
                .collect(Collectors.joining(", "));
        Path copy = folder.resolve("copy.parquet");
        Judges.duckDb("COPY (FROM " + reader + ") TO '%s'", file, types, copy);
        assertThat(Judges.parquet(copy, columns)).isEqualTo(Sinks.expected(rows));
    }

    @ParameterizedTest
    @CsvSource({
        "BIG5,中文", "EUC-JP,日本語", "EUC-KR,한국어", "ISO-2022-JP,日本語", "ISO-2022-KR,한국어", "ISO-8859-1,é", "ISO-8859-2,ł",
        "ISO-8859-5,ж", "ISO-8859-6,ب", "ISO-8859-7,λ", "ISO-8859-8,א", "ISO-8859-9,ğ", "WINDOWS-1250,ł",
                "WINDOWS-1251,ж",
        "WINDOWS-1252,€", "WINDOWS-1253,λ", "WINDOWS-1254,ğ", "WINDOWS-1255,א"
    })
    void anEncodingTakesWhatItHasAndObjectsToTheRest(String encoding, String word) throws IOException {
        Path file = folder.resolve("t.csv");
        for (int i = 0; i < 2; i++) {
            Sinks.write(
                    Sinks.open(file, "csv", "encoding=" + encoding), Start.KEEP, TEXT, List.<Object[]>of(new Object[] {
                        word
                    }));
        }

        assertThat(Files.readString(file, Charset.forName(encoding))).isEqualTo("v\n" + word + "\n" + word + "\n");
        assertThat(objection(ColumnType.STRING, word, "encoding=" + encoding)).isNull();
        assertThat(objection(ColumnType.list(ColumnType.STRING), List.of(word + "😀"), "encoding=" + encoding))
                .contains("U+1F600");
    }

    @Test
    void whatWouldNotReadBackIsAnObjection() {
        Instant second = Instant.parse("1999-12-31T23:59:59Z");
        assertThat(objection(ColumnType.INSTANT, second, "timestamp-format=dd.MM.yyyy HH:mm:ss"))
                .isNull();
        assertThat(objection(ColumnType.INSTANT, second, "timestamp-format=excel"))
                .isNull();
        assertThat(objection(ColumnType.INSTANT, second.plusMillis(1), "timestamp-format=epoch-millis"))
                .isNull();
        assertThat(Arrays.asList(
                        objection(ColumnType.INSTANT, second.plusMillis(1), "timestamp-format=dd.MM.yyyy HH:mm:ss"),
                        objection(ColumnType.INSTANT, second.plusMillis(1), "timestamp-format=epoch-seconds"),
                        objection(ColumnType.DATE, LocalDate.of(1999, 1, 1), "date-format=dd/MM/yy"),
                        objection(ColumnType.TIME, LocalTime.of(15, 0), "time-format=hh:mm"),
                        objection(ColumnType.STRING, "a,b", "quote=none"),
                        objection(ColumnType.STRING, "", "quote=none"),
                        objection(ColumnType.LONG, -1L, "null=-1"),
                        objection(ColumnType.STRING, "¥", "encoding=shift_jis"),
                        objection(ColumnType.STRING, "\uD800"),
                        objection(ColumnType.STRING, new byte[] {-1}),
                        objection(ColumnType.BINARY, new byte[] {-1}, "binary=utf8")))
                .doesNotContainNull();
    }

    @Test
    void formulasStayAsTheyAreWithOneWarningUnlessGuarded() {
        List<Object[]> rows = List.of(
                new Object[] {"=1"}, new Object[] {"@a"}, new Object[] {"\\."}, new Object[] {""}, new Object[1]);
        Path file = folder.resolve("t.csv");

        assertThat(Sinks.write(Sinks.open(file, "csv"), Start.KEEP, TEXT, rows).warnings())
                .hasSize(1);
        assertThat(file).hasBinaryContent("v\n=1\n@a\n\"\\.\"\n\"\"\n\n".getBytes(UTF_8));
        assertThat(Sinks.write(Sinks.open(file, "csv", "formulas=escape"), Start.OVERWRITE, TEXT, rows)
                        .warnings())
                .isEmpty();
        assertThat(file).content().startsWith("v\n\"'=1\"\n\"'@a\"\n");
        assertThat(Sinks.tree(folder)).containsExactly("t.csv");
    }

    @Test
    void anAppendKeepsTheOrderAndLineEndingOfAForeignFile() throws IOException {
        Path file = Files.writeString(folder.resolve("t.csv"), "part,note,id\r\nx,y,7");
        Sink sink = Sinks.open(file, "csv");
        assertThat(sink.columns()).extracting(SinkColumn::name).containsExactly("part", "note", "id");
        Sinks.write(sink, Start.KEEP, IDS, Sinks.ids(1, 2));

        assertThat(Files.readString(file)).isEqualTo("part,note,id\r\nx,y,7\r\np1,,1\r\n");
        assertRefused(
                ErrorCode.SCHEMA_DRIFT,
                "3 columns",
                () -> Sinks.write(Sinks.open(file, "csv"), Start.KEEP, TEXT, List.of()));
    }

    @ParameterizedTest
    @CsvSource({
        "encoding=utf-16be,bom=true,utf-16",
        "encoding=utf-8,bom=true,iso-8859-1",
        "compression=gzip,header=true,iso-8859-1"
    })
    void anAppendInAnotherEncodingOrCompressionIsRefused(String one, String other, String encoding) throws IOException {
        Path file = folder.resolve("t.csv");
        Sinks.write(Sinks.open(file, "csv", one, other), Start.KEEP, IDS, Sinks.ids(0, 2));
        byte[] before = Files.readAllBytes(file);

        assertRefused(
                ErrorCode.WRONG_FORMAT,
                "cannot be appended",
                () -> Sinks.write(Sinks.open(file, "csv", "encoding=" + encoding), Start.KEEP, IDS, Sinks.ids(2, 3)));
        assertThat(file).hasBinaryContent(before);
    }

    @Test
    void anEmptyArrayTakesRowsAndIsNotMixedWithLines() throws IOException {
        Path file = folder.resolve("t.json");
        List<Column> columns = List.of(new Column("v", ColumnType.VARIANT));
        List<Object[]> rows = List.of(new Object[] {new Variant(null)}, new Object[1]);
        Sinks.write(Sinks.open(file, "json", "layout=array"), Start.KEEP, columns, List.of());
        assertThat(Sinks.open(file, "json").hasRows()).isFalse();
        Sinks.write(Sinks.open(file, "json", "layout=array"), Start.KEEP, columns, rows);

        assertRefused(
                ErrorCode.WRONG_FORMAT,
                "lines",
                () -> Sinks.write(Sinks.open(file, "json"), Start.KEEP, columns, rows));
        assertThat(Files.readString(file)).isEqualTo("[\n{\"v\":null},\n{}\n]\n");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "layout=array",
                "delimiter=\"",
                "null=a|b",
                "compression=lzo",
                "encoding=x",
                "name=a",
                "row-delimiter=none"
            })
    void aSettingThatCannotWorkIsRefused(String setting) {
        assertRefused(ErrorCode.USAGE, "", () -> Sinks.open(folder.resolve("t.csv"), "csv", setting));
    }

    private String objection(ColumnType type, Object value, String... settings) {
        SinkColumn column =
                Sinks.open(folder.resolve("other.csv"), "csv", settings).define(new Column("v", type));
        return column.limit().objection(new Vector.Constant(value), 0);
    }
}
