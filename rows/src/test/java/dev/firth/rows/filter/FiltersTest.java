package dev.firth.rows.filter;

import static dev.firth.rows.lake.Reading.assertRefused;
import static dev.firth.rows.lake.Reading.ids;
import static dev.firth.rows.lake.Reading.open;
import static dev.firth.rows.lake.Reading.rows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.Condition;
import dev.firth.rows.Latest;
import dev.firth.rows.Part;
import dev.firth.rows.Source;
import dev.firth.rows.lake.Reading;
import dev.firth.storage.ErrorCode;
import dev.firth.testkit.Bytes;
import dev.firth.testkit.DeltaTable;
import dev.firth.testkit.Row;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FiltersTest {
    private static Source source;

    @BeforeAll
    static void write(@TempDir Path root) {
        DeltaTable table = DeltaTable.create(
                root,
                "id long, n int, s string, d double, f float, m decimal(20,2), b boolean, day date, ts timestamp,"
                        + " ntz timestamp_ntz, bin binary, `odd name` int, p int",
                "p");
        table.append(
                Row.of("id", 1, "n", 1, "s", "a", "d", -0.0, "f", 0.1f, "m", "1.50", "b", true, "p", 1)
                        .with("day", "2024-02-29")
                        .with("ts", Instant.parse("2024-01-01T00:00:00.000001Z"))
                        .with("ntz", LocalDateTime.parse("2024-01-01T00:00")),
                Row.of("id", 2, "n", 2, "s", "B'_", "d", Double.NaN, "f", Float.POSITIVE_INFINITY, "b", false, "p", 1)
                        .with("m", "-999999999999999999.99")
                        .with("ts", Instant.parse("2024-01-01T00:00:00Z")),
                Row.of("id", 3, "s", "😀", "d", Double.POSITIVE_INFINITY, "odd name", 5, "p", 2),
                Row.of("id", 4, "n", 2, "s", "\uFFFF", "bin", new Bytes("00")),
                Row.of("id", 5, "n", 9, "p", 2),
                Row.of("id", 6, "p", 2));
        table.deleteByVector(row -> row.getLong("id") == 5);
        source = open(root);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
        n = 2                                        | 24
        n==2.0                                       | 24
        n != 2                                       | 1
        n<>-1                                        | 124
        n > 1.5                                      | 24
        n < 1e30                                     | 124
        n >= '2'                                     | 24
        not n = 1                                    | 24
        n is null                                    | 36
        n IS NOT NULL                                | 124
        n not in (1, 3)                              | 24
        n between 1 and 2 and id < 4                 | 12
        n NOT BETWEEN 2 AND 3                        | 1
        n = 1 or n = 2 and id = 4                    | 14
        (n = 1 or n = 2) and id = 4                  | 4
        n = 1 or id = 3                              | 13
        not (n = 1 and id = 6)                       | 1234
        not (n = 1 or id = 6)                        | 24
        s < 'a'                                      | 2
        s > '\uFFFF'                                 | 3
        s = 'B''_'                                   | 2
        s like '_'                                   | 134
        s like '%''%_%'                              | 2
        s like 'A'                                   | ~~
        s like '.'                                   | ~~
        s not like '%a'                              | 234
        d = 0                                        | 1
        d = 'NaN'                                    | 2
        d > 'Infinity'                               | 2
        f = 0.1                                      | 1
        m = 1.5                                      | 1
        m < -999999999999999999.985                  | 2
        b                                            | 1
        not b or id = 6                              | 26
        b in (FALSE)                                 | 2
        b between false and true                     | 12
        b is true                                    | 1
        b is not true                                | 2346
        b is false                                   | 2
        day = date '2024-02-29'                      | 1
        ts > '2024-01-01'                            | 1
        ts = timestamp '2024-01-01 05:30+05:30'      | 2
        ts >= '2024-01-01T00:00:00.000000001Z'       | 1
        ntz = '2024-01-01 00:00:00'                  | 1
        bin is not null                              | 4
        "odd name" = 5 and `odd name` = 5            | 3
        p = 2                                        | 36
        p is null                                    | 4
        p <> 1 and n is null                         | 36
        """)
    void keepsTheRowsForWhichItIsTrue(String filter, String expected) {
        List<Column> id = List.of(column("id"));
        List<Part> parts = Filters.parts(source, id, parse(filter));
        List<Row> wanted = ids(expected.chars().mapToLong(digit -> digit - '0').toArray());
        assertThat(rows(parts, id)).containsExactlyInAnyOrderElementsOf(wanted);
        assertThat(rows(parts.stream().flatMap(part -> part.split().stream()).toList(), id))
                .containsExactlyInAnyOrderElementsOf(wanted);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
        ~~                       | expected a column
        n                        | expected a comparison
        n = NULL                 | IS NULL
        n in (1, null)           | IS NULL
        n in ()                  | a literal
        n = id                   | a literal
        n = 1 n = 2              | AND, OR or the end
        (n = 1                   | expected )
        n = 1; drop table t      | ;
        n = 1 -- and n = 2       | cannot take -
        n = 1,5                  | AND, OR or the end
        n = 'x'                  | n is int
        n = '1e999999999'        | n is int
        n is true                | expected NULL
        s = 1                    | s is string
        s = "a"                  | a literal
        s = 'a                   | never closed
        s = ‘a’                  | cannot take ‘
        lower(s) = 'a'           | functions
        n like '1'               | LIKE takes
        day = '2023-02-29'       | day is date
        day = '01/02/2024'       | day is date
        ts = '2024-01-01 25:00'  | ts is timestamp
        bin = 'a'                | bin is binary
        f = 1e50                 | f is float
        d >= 1e-999              | d is double
        d = '1d'                 | d is double
        """)
    void refusesWhatItCannotRead(String filter, String message) {
        assertRefused(ErrorCode.USAGE, message, () -> parse(filter));
    }

    @Test
    void takesLongListsAndRefusesDeepNesting() {
        String list = IntStream.range(2, 20_000).mapToObj(Integer::toString).collect(Collectors.joining(","));
        assertThat(rows(Filters.parts(source, List.of(), parse("n in (" + list + ")")), List.of()))
                .hasSize(2);
        assertRefused(ErrorCode.USAGE, "nested", () -> parse("(not ".repeat(20_000)));
    }

    @Test
    void aPartsIdentityDependsOnItsFilter() {
        assertThat(Stream.of("n = 1", "(n==1)", "n = 2", "n > 1", "not n = 1")
                        .map(text -> Filters.parts(source, List.of(column("n")), parse(text))
                                .get(0)
                                .identity())
                        .distinct())
                .hasSize(4);
    }

    @Test
    void findsTheLatestValueAmongLiveRows() {
        assertThat(Filters.latest(source, column("n"), null)).isEqualTo(new Latest(2L, 2));
        assertThat(Filters.latest(source, column("n"), parse("p = 1"))).isEqualTo(new Latest(2L, 1));
        assertThat(Filters.latest(source, column("n"), parse("p = 2"))).isEqualTo(new Latest(null, 0));
        assertThat(Filters.latest(source, column("ts"), null).value())
                .isEqualTo(Instant.parse("2024-01-01T00:00:00.000001Z"));
    }

    @Test
    void aValueIsReadBackFromItsSpelling() {
        Map<ColumnType, Object> values = Map.of(
                ColumnType.INSTANT,
                Instant.parse("-0001-01-01T00:00:00.000000001Z"),
                ColumnType.TIMESTAMP,
                LocalDateTime.parse("+10000-01-01T00:00"),
                ColumnType.TIME,
                LocalTime.NOON,
                ColumnType.DATE,
                LocalDate.parse("0001-01-01"),
                ColumnType.NUMBER,
                new BigDecimal("1E-20"),
                ColumnType.FLOAT,
                Float.MIN_VALUE,
                ColumnType.DOUBLE,
                Double.NEGATIVE_INFINITY);
        values.forEach((type, value) ->
                assertThat(Literals.parse(type, Literals.spell(value))).isEqualTo(value));
    }

    @Test
    void aFilterOnPartitionsReadsNoPageOfTheOthers(@TempDir Path root) throws IOException {
        DeltaTable.create(root, "id long, p int", "p").append(Row.of("id", 1, "p", 1), Row.of("id", 2, "p", 2));
        Path other = Reading.files(root.resolve("p=2"), ".*\\.parquet").get(0);
        byte[] content = Files.readAllBytes(other);
        Arrays.fill(content, 4, 24, (byte) 0);
        Files.write(other, content);

        Source table = open(root);
        List<Column> id = List.of(column("id"));
        assertThat(rows(Filters.parts(table, id, parse("p = 1")), id)).isEqualTo(ids(1));
        assertRefused(ErrorCode.CORRUPT_FILE, "p=2", () -> rows(Filters.parts(table, id, parse("p = 2")), id));
    }

    private static Condition parse(String filter) {
        return ConditionParser.parse(filter, FiltersTest::column);
    }

    private static Column column(String name) {
        return source.columns().stream()
                .filter(column -> column.name().equals(name))
                .findFirst()
                .orElseThrow();
    }
}
