package dev.firth.rows.text;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.Source;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The types of a new table. Each must then read its column. */
class ExactTypesTest extends TextFixture {
    @ParameterizedTest
    @CsvSource(delimiter = '>', textBlock = """
            1|-9223372036854775808|          > bigint
            1|9223372036854775808            > decimal(38,0)
            007|12                           > string
            1.5|2|-0.25                      > decimal(18,2)
            1,5|1.234,56                     > decimal(18,2)
            1,5|1.234                        > decimal(18,1)
            1.5|1.234                        > decimal(18,3)
            123456789012345.12               > decimal(38,2)
            0.30000000000000004              > decimal(38,17)
            1.5e10|2                         > double
            NaN|0.1                          > double
            1e300|1e-300                     > double
            1e3|9007199254740993             > bigint
            1e-3|0.10000000000000001         > decimal(38,17)
            true|FALSE                       > boolean
            Y|N                              > string
            2024-03-14|14.03.2024            > date
            10:00|23:59:59.000000001         > time(9)
            2024-03-14|2024-03-14 10:00:00   > timestamp_ntz
            2024-03-14T10:00:00.1234567+01:00 > timestamp(9)
            |NULL                            > void
            ""|                              > string
            """)
    void ofCsv(String cells, String type) {
        assertType(csv(column(";", cells.split("\\|", -1))), type);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '>', ignoreLeadingAndTrailingWhitespace = true, textBlock = """
            1|2.50|null                             > decimal(18,2)
            "1"|"2"                                 > string
            "true"                                  > string
            "14.03.2024"                            > string
            "2024-03-14"|"2024-03-15"               > date
            "2024-03-14"|""                         > string
            "2024-03-14T10:00:00Z"                  > timestamp
            1|"1"                                   > variant
            {"a":1}|{"b":["x"],"a":1.5}             > 'struct<a: decimal(18,1), b: array<string>>'
            [{"t":"2024-03-14"}]|[]                 > 'array<struct<t: date>>'
            [1,"x"]                                 > 'array<variant>'
            {"a":1}|[1]                             > variant
            {"a":1,"A":2}                           > variant
            {}                                      > variant
            null                                    > void
            """)
    void ofJson(String values, String type) {
        assertType(json(lines(values.split("\\|", -1))), type);
    }

    @Test
    void aStrayValueMakesTextAndIsNamed() {
        String content = column(",", "1", "2.5", "N/A", "4");
        Source source = csv(content);
        assertType(source, "string");
        assertWarns(source, "file0.csv, line 4: 'N/A' in column 'v' is no number", "null=WORD");
        assertType(csv(content, "null=N/A"), "decimal(18,1)");
        assertType(csv(column(",", "1.10"), "text=v"), "string");

        Source inexact = csv(column(",", "NaN", "0.10000000000000001"));
        assertType(inexact, "string");
        assertWarns(inexact, "line 2: 'NaN'", "exactly");
    }

    @Test
    void unitsAndMixedKindsAreNamed() {
        Source prices = csv(column(",", "$5", "$1.50"));
        assertType(prices, "string");
        assertWarns(prices, "line 2: '$5'", "unit.v=$");
        assertType(csv(column(",", "$5", "$1.50"), "unit.v=$"), "decimal(18,2)");

        Source mixed = json(lines("\"n/a\"", "1", "2"));
        assertType(mixed, "variant");
        assertWarns(mixed, "line 1: 'n/a'");
    }

    @Test
    void timestampsWithAndWithoutZonesNeedOne() {
        String content = column(",", "2024-03-14T10:00:00Z", "2024-03-14T10:00:00");
        Source source = csv(content);
        assertType(source, "string");
        assertWarns(source, "line 3", "names no zone", "zone.v=");
        Source placed = csv(content, "zone=Europe/Paris");
        assertType(placed, "timestamp");
        assertThat(values(placed, ColumnType.INSTANT)).last().isEqualTo(Instant.parse("2024-03-14T09:00:00Z"));
    }

    @Test
    void aFormatMakesDatesOfNumbersAndStrings() {
        assertType(csv(column(",", "1710410400000"), "timestamp-format.v=epoch-millis"), "timestamp");
        assertType(csv(column(",", "1710410400000000001"), "timestamp-format.v=epoch-nanos"), "timestamp(9)");
        assertType(json(lines("\"14/03/24\""), "date-format=dd/MM/yy"), "date");
    }

    @Test
    void objectsWithEndlessKeysAreVariants() {
        assertType(
                json(lines(IntStream.range(0, 1001)
                        .mapToObj(i -> "{\"k" + i + "\":1}")
                        .toArray(String[]::new))),
                "variant");
    }

    private static void assertType(Source source, String type) {
        List<Column> exact = source.exactColumns();
        assertThat(exact.get(exact.size() - 1).type()).hasToString(type);
        assertThat(rows(source, exact)).isNotEmpty();
    }
}
