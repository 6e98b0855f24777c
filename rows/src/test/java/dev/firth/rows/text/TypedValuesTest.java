package dev.firth.rows.text;

import static dev.firth.rows.ColumnType.BINARY;
import static dev.firth.rows.ColumnType.BOOLEAN;
import static dev.firth.rows.ColumnType.DATE;
import static dev.firth.rows.ColumnType.DOUBLE;
import static dev.firth.rows.ColumnType.FLOAT;
import static dev.firth.rows.ColumnType.INSTANT;
import static dev.firth.rows.ColumnType.INT;
import static dev.firth.rows.ColumnType.NUMBER;
import static dev.firth.rows.ColumnType.STRING;
import static dev.firth.rows.ColumnType.TIME;
import static dev.firth.rows.ColumnType.TIMESTAMP;
import static dev.firth.rows.ColumnType.VARIANT;
import static dev.firth.storage.ErrorCode.AMBIGUOUS_TEXT;
import static dev.firth.storage.ErrorCode.MALFORMED_TEXT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.JsonValues;
import dev.firth.rows.Source;
import dev.firth.rows.Values;
import dev.firth.rows.Variant;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A text file that faces a side with types. */
class TypedValuesTest extends TextFixture {
    private static final LocalDate DAY = LocalDate.of(2024, 3, 14);

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-1234567.5", "-1234567,50", "-1,234,567.5", "-1.234.567,5", "-1 234 567,5", "-1\u00a0234\u00a0567.5",
                "-1'234'567.5", "-12,34,567.5", "(1234567.5)", "1234567,5-", "\u22121234567.5", "-1.2345675E+06",
                " -1234567.5 ", "-\uff11234567\uff0e5"
            })
    void readsEachSpellingOfANumber(String cell) {
        assertThat((BigDecimal) one(cell, NUMBER)).isEqualByComparingTo("-1234567.5");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"12x", "1.2.3", "1,23,4", "1 2", "--1", "(-1)", "e5", ".", "1e", "0x10", "1d", "1f", "2\u00b2"})
    void refusesWhatIsNoNumber(String cell) {
        assertRefused(() -> one(cell, DOUBLE), MALFORMED_TEXT, "file0.csv, line 2", "'" + cell + "' in column 'v'");
    }

    @Test
    void neverRoundsANumber() {
        assertThat(read(INT, "007", "12.0", "1.25", "1e3", "99999999999999999999", "1e99999999"))
                .containsExactly(
                        7L,
                        12L,
                        new BigDecimal("1.25"),
                        1000L,
                        new BigDecimal("99999999999999999999"),
                        new BigDecimal("1e99999999"));
        assertThat(one("1.0051", ColumnType.decimal(5, 2))).isEqualTo(new BigDecimal("1.0051"));
        assertThat(read(FLOAT, "0.1", "0.10000000149011612", "16777217", "1e39", "1e-60", "NaN", "-inf"))
                .containsExactly(
                        0.1f,
                        0.1f,
                        new BigDecimal("16777217"),
                        new BigDecimal("1e39"),
                        new BigDecimal("1e-60"),
                        Float.NaN,
                        Float.NEGATIVE_INFINITY);
        assertThat(read(DOUBLE, "0.10000000000000001", "9007199254740993", "4.9e-324", "5e-324"))
                .containsExactly(0.1, new BigDecimal("9007199254740993"), Double.MIN_VALUE, Double.MIN_VALUE);
    }

    @Test
    void readsFloatsAsEachWriterSpellsThem() {
        Random random = new Random(3);
        List<String> doubles = new ArrayList<>();
        List<String> floats = new ArrayList<>();
        for (int i = 0; i < 2000; i++) {
            double wide = Math.scalb(random.nextDouble(), random.nextInt(2000) - 1000);
            float narrow = Math.scalb(random.nextFloat(), random.nextInt(240) - 120);
            doubles.addAll(
                    List.of("" + wide, "" + Values.shortest(wide), "" + new BigDecimal(wide, new MathContext(17))));
            floats.addAll(List.of("" + narrow, "" + (double) narrow, "" + new BigDecimal(narrow, new MathContext(9))));
        }
        assertThat(read(DOUBLE, doubles.toArray(String[]::new)))
                .isEqualTo(doubles.stream().map(Double::valueOf).toList());
        assertThat(read(FLOAT, floats.toArray(String[]::new)))
                .isEqualTo(floats.stream().map(Float::valueOf).toList());
    }

    @Test
    void decidesTheDecimalMarkFromAllValues() {
        assertThat(read(DOUBLE, "1.234", "2,5")).containsExactly(1234.0, 2.5);
        assertThat(read(DOUBLE, "1,234", "2.5")).containsExactly(1234.0, 2.5);
        assertThat(read(DOUBLE, "1,234", "0,125")).containsExactly(1.234, 0.125);
        assertThat(values(csv(column(",", "1.234")), DOUBLE)).containsExactly(1.234);
        assertRefused(() -> read(DOUBLE, "7", "1.234"), AMBIGUOUS_TEXT, "line 3", "'1.234'", "decimal=comma");
        assertRefused(() -> values(csv(column(",", "\"1,234\"")), DOUBLE), AMBIGUOUS_TEXT, "1234 or 1.234");
        assertRefused(() -> read(DOUBLE, "1.5", "1,5", "1.234"), AMBIGUOUS_TEXT, "line 4");
        assertThat(values(csv(column(";", "1.234"), "decimal.v=comma"), DOUBLE)).containsExactly(1234.0);
        assertRefused(() -> values(csv(column(";", "1.5"), "decimal=,"), DOUBLE), MALFORMED_TEXT, "'1.5'");

        Source borrowed = csv("price;v\n2,5;1.234\n");
        assertThat(values(borrowed, DOUBLE)).containsExactly(1234.0);
        assertWarns(borrowed, "is read as 1234", "decimal.v=point");
    }

    @Test
    void readsUnitsOnlyByOption() {
        assertRefused(() -> one("$5.50", DOUBLE), MALFORMED_TEXT, "'unit.v=$'");
        assertThat(values(csv(column(";", "$5.50", "-$1", "2 $"), "unit.v=$"), DOUBLE))
                .containsExactly(5.5, -1.0, 2.0);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "2024-03-14",
                "2024/3/14",
                "2024.03.14",
                "20240314",
                "03/14/2024",
                "14/03/2024",
                "14.3.2024",
                "14-03-2024",
                "14 Mar 2024",
                "14-MAR-2024",
                "March 14th, 2024",
                "Thursday, March 14, 2024",
                "2024-03-14 00:00:00",
                "2024\u5e743\u670814\u65e5"
            })
    void readsEachSpellingOfADate(String cell) {
        assertThat(one(cell, DATE)).isEqualTo(DAY);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "2024-02-30",
                "13/13/2024",
                "14/03/24",
                "45365",
                "2024-03-14 10:00",
                "Mon, 14 Mar 2024",
                "14 Foo 2024"
            })
    void refusesWhatIsNoDate(String cell) {
        assertRefused(() -> one(cell, DATE), MALFORMED_TEXT, cell, "date-format.v=");
    }

    @Test
    void decidesTheDateOrderFromAllValues() {
        LocalDate february = LocalDate.of(2024, 2, 1);
        assertThat(read(DATE, "01/02/2024", "14/03/2024")).containsExactly(february, DAY);
        assertThat(read(DATE, "2/1/2024", "3/14/2024")).containsExactly(february, DAY);
        assertThat(one("02/02/2024", DATE)).isEqualTo(february.plusDays(1));
        assertRefused(() -> one("01/02/2024", DATE), AMBIGUOUS_TEXT, "line 2", "01/02/2024", "date-order=dmy");
        assertRefused(() -> read(DATE, "14/03/2024", "03/14/2024", "01/02/2024"), AMBIGUOUS_TEXT, "line 4");
        assertThat(one("01/02/2024", DATE, "date-order=dmy")).isEqualTo(february);
        assertRefused(() -> one("1-Feb-24", DATE), MALFORMED_TEXT, "two digits", "date-format.v=d-MMM-yy");
        assertThat(one("1-Feb-24", DATE, "date-format.v=d-MMM-yy")).isEqualTo(february);
        assertThat(one("01/02/24", DATE, "date-format=dd/MM/yy")).isEqualTo(february);
        assertRefused(() -> one("03/14/2024", DATE, "date-order=dmy"), MALFORMED_TEXT, "03/14/2024");
        assertRefused(() -> one("03/14/2024", DATE, "date-format=dd/MM/yyyy"), MALFORMED_TEXT, "03/14/2024");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "2024-03-14T15:04:05.123456789Z | 2024-03-14T15:04:05.123456789Z",
                "2024-03-14 20:34:05.000001+05:30 | 2024-03-14T15:04:05.000001Z",
                "2024-03-14 07:04:05.000 -0800 | 2024-03-14T15:04:05Z",
                "2024-03-14 16:04:05+01 | 2024-03-14T15:04:05Z",
                "2024-03-14 15:04:05,5 UTC | 2024-03-14T15:04:05.5Z",
                "2024-03-14 16:04:05 Europe/Paris | 2024-03-14T15:04:05Z",
                "Thu, 14 Mar 2024 15:04:05 GMT | 2024-03-14T15:04:05Z",
                "3/14/2024 12:04 AM | 2024-03-14T00:04:00Z",
                "3/14/2024, 3:04:05 pm | 2024-03-14T15:04:05Z",
                "+12024-03-14T15:04:05Z | +12024-03-14T15:04:05Z",
                "0001-01-01 | 0001-01-01T00:00:00Z"
            })
    void readsEachSpellingOfAnInstant(String cell, String expected) {
        assertThat(one(cell, INSTANT)).isEqualTo(Instant.parse(expected));
    }

    @Test
    void readsZonesAndCountsByOption() {
        LocalDateTime noon = DAY.atTime(12, 0);
        Instant instant = Instant.parse("2024-03-14T11:00:00Z");
        assertThat(one("2024-03-14 12:00", INSTANT, "zone=Europe/Paris")).isEqualTo(instant);
        assertThat(one("2024-03-14 11:00Z", TIMESTAMP, "zone=Europe/Paris")).isEqualTo(noon);
        assertThat(one("1710414000000", INSTANT, "timestamp-format=epoch-millis"))
                .isEqualTo(instant);
        assertThat(one("-0.5", INSTANT, "timestamp-format=epoch-seconds")).isEqualTo(Instant.ofEpochMilli(-500));
        assertThat(one("45365,5", TIMESTAMP, "timestamp-format=excel")).isEqualTo(noon);
        assertThat(one("23:59:59.999999", TIME)).isEqualTo(LocalTime.of(23, 59, 59, 999_999_000));
        assertThat(one("-infinity", TIMESTAMP)).isEqualTo(LocalDateTime.MIN);
        assertRefused(() -> one("2024-10-27 02:30", INSTANT, "zone=Europe/Paris"), AMBIGUOUS_TEXT, "twice");
        assertRefused(() -> one("2024-03-31 02:30", INSTANT, "zone=Europe/Paris"), MALFORMED_TEXT, "skipped");
        assertRefused(() -> one("2024-03-14 12:00:00.0000000001", TIMESTAMP), MALFORMED_TEXT, "line 2");
        assertRefused(
                () -> one("14/03/24 03:00", TIMESTAMP, "timestamp-format=dd/MM/yy hh:mm"), MALFORMED_TEXT, "line 2");

        Source local = csv(column(",", "2024-03-14 11:00"));
        assertThat(values(local, INSTANT)).containsExactly(instant);
        assertWarns(local, "read as UTC");
    }

    @Test
    void tellsNullFromText() {
        assertThat(read(STRING, "", "\"\"", "NULL", " a ")).containsExactly(null, "", "NULL", " a ");
        assertThat(read(BOOLEAN, "", "\"\"", "NULL", "\\N", "TRUE", "f"))
                .containsExactly(null, null, null, null, true, false);
        assertRefused(() -> one("N/A", INT), MALFORMED_TEXT, "--left-read null=N/A");
        assertThat(values(csv(column(",", "N/A", "-", "\"-\""), "null=N/A|-"), STRING))
                .containsExactly(null, null, "-");
        assertThat(values(csv(column(",", "", "\\N"), "null=\\N", "empty=text"), STRING))
                .containsExactly("", null);
        assertThat(one(" a ", STRING, "trim=true")).isEqualTo("a");
    }

    @Test
    void doesNotGuessWhatEmptyMeansWhereEveryFieldIsQuoted() {
        String quoted = "\"n\",\"v\"\n\"1\",\"\"\n";
        assertRefused(() -> values(csv(quoted), STRING), AMBIGUOUS_TEXT, "line 2", "empty=null");
        assertThat(values(csv(quoted, "empty=null"), STRING)).containsExactly((Object) null);
        assertThat(values(csv(quoted, "empty=text"), STRING)).containsExactly("");
        assertThat(values(csv(quoted + "\"2\",\n"), STRING)).containsExactly("", null);

        Source shown = csv(quoted + "\"\",\"x\"\n");
        assertThat(values(shown, STRING)).containsExactly(null, "x");
        assertWarns(shown, "empty=text");
    }

    @Test
    void readsBinary() {
        byte[] bytes = {(byte) 0xab, (byte) 0xcd};
        assertThat(read(BINARY, "q80=", "\\xABcd", "\"\"")).containsExactly(bytes, bytes, new byte[0]);
        assertRefused(() -> one("abcd", BINARY), AMBIGUOUS_TEXT, "binary=hex");
        assertThat(one("abcd", BINARY, "binary=hex")).isEqualTo(bytes);
        assertThat(one("ab", BINARY, "binary=utf8")).isEqualTo(new byte[] {'a', 'b'});
        assertRefused(() -> one("hello!", BINARY), MALFORMED_TEXT, "binary=utf8");
    }

    @Test
    void readsNestedValuesFromJsonAndFromCells() {
        ColumnType type = ColumnType.struct(List.of(
                new Column("days", ColumnType.list(DATE)),
                new Column("m", ColumnType.map(INT, FLOAT)),
                new Column("any", VARIANT),
                new Column("gone", STRING)));
        for (String map : List.of("{\"1\":0.1}", "[[1,0.1]]", "[{\"key\":1,\"value\":0.1}]")) {
            String value = "{\"any\":[1,null],\"M\":" + map + ",\"days\":[\"2024-03-14\",null]}";
            for (Source source :
                    List.of(json(lines(value)), csv(column(",", '"' + value.replace("\"", "\"\"") + '"')))) {
                assertThat(JsonValues.of(type, values(source, type).get(0)))
                        .hasToString("{days=[2024-03-14, null], m={1=0.1}, any=[1, null], gone=null}");
            }
        }
        assertRefused(() -> values(json(lines("{\"extra\":1}")), type), MALFORMED_TEXT, "the field 'extra'");
        assertRefused(() -> values(json(lines("{\"days\":[5]}")), type), MALFORMED_TEXT, "'5'", "date");
        assertRefused(() -> values(json(lines("[1]")), type), MALFORMED_TEXT, "struct<");
    }

    @Test
    void readsVariants() {
        String big = "123456789012345678901234567890.5";
        assertThat(values(json(lines("\"1\"", big, "null")), VARIANT))
                .containsExactly(new Variant("1"), new Variant(new BigDecimal(big)), null);
        assertThat(values(json(lines("null") + "{}", "json-null=variant"), VARIANT))
                .containsExactly(new Variant(null), null);
        assertThat(read(VARIANT, "1", "null", "")).containsExactly(new Variant(1L), new Variant(null), null);
        assertRefused(() -> one("word", VARIANT), MALFORMED_TEXT, "as JSON");
    }

    @Test
    void saysWhereJsonHasAnotherKind() {
        Source bare = json(lines("1.50", "true"));
        assertThat(values(bare, STRING)).containsExactly("1.50", "true");
        assertWarns(bare, "not a JSON string");
        Source quoted = json(lines("\"1.500\"", "NaN"));
        assertThat(values(quoted, DOUBLE)).containsExactly(1.5, Double.NaN);
        assertWarns(quoted, "is a JSON string");
        assertRefused(() -> values(json(lines("true")), INT), MALFORMED_TEXT, "'true'");
    }

    private List<Object> read(ColumnType type, String... cells) {
        return values(csv(column(";", cells)), type);
    }

    private Object one(String cell, ColumnType type, String... options) {
        return values(csv(column(";", cell), options), type).get(0);
    }
}
