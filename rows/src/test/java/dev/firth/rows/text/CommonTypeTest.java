package dev.firth.rows.text;

import static dev.firth.storage.ErrorCode.AMBIGUOUS_TEXT;
import static dev.firth.storage.ErrorCode.MALFORMED_TEXT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.rows.ColumnType;
import dev.firth.rows.Source;
import dev.firth.rows.Values;
import dev.firth.rows.Variant;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Two text files that face each other. */
class CommonTypeTest extends TextFixture {
    @Test
    void spellingsOfOneValueAreEqual() {
        assertThat(differing(cells("1.50", "2", "NaN", ""), cells("1,5", "2,0", "nan", "NULL")))
                .isEmpty();
        assertThat(differing(cells("2024-03-14", "2024-01-02"), cells("03/14/2024", "1/2/2024 0:00")))
                .isEmpty();
        assertThat(differing(cells("2024-03-14T10:00:00Z"), cells("2024-03-14 11:00+01:00")))
                .isEmpty();
        assertThat(differing(cells("15:00:00"), cells("3:00 PM"))).isEmpty();
        assertThat(differing(cells("true", "false"), cells("TRUE", "False"))).isEmpty();
        assertThat(differing(cells("true", "false"), cells("1", "0"))).isEmpty();
    }

    @Test
    void csvEqualsJson() {
        assertThat(differing(cells("1,5", ""), json(lines("1.50", "null")))).isEmpty();
        assertThat(differing(cells("14.03.2024"), json(lines("\"2024-03-14\""))))
                .isEmpty();
        assertThat(differing(cells("TRUE"), json(lines("true")))).isEmpty();
        assertThat(differing(cells("12", "x", "y"), json(lines("12", "\"x\"", "\"y\""))))
                .isEmpty();
        assertThat(differing(cells("[1, 2]", "x", ""), json(lines("[1,2]", "\"x\"", "null"))))
                .isEmpty();
        assertThat(differing(cells("[1]", "12"), json(lines("[1]", "12")))).isEmpty();
    }

    @Test
    void oneStrayValueIsOneDifference() {
        Source.Untyped stray = cells("1,5", "12x", "3,0");
        assertThat(differing(cells("1.50", "12", "3"), stray)).containsExactly(1);
        assertWarns(stray, "line 3", "'12x'");
        assertThat(differing(cells("1.50", "n/a", "3"), cells("1,5", "n/a", "3,0")))
                .isEmpty();
        assertThat(differing(cells("2024-03-14", "soon"), cells("3/14/2024", "3/15/2024")))
                .containsExactly(1);
        assertThat(differing(cells("true", "false"), cells("TRUE", "maybe"))).containsExactly(1);
        assertThat(differing(cells("12"), cells("12x"))).containsExactly(0);
    }

    @Test
    void differentTextsStayDifferent() {
        assertThat(differing(cells("007", "8", "9"), cells("7", "8", "9"))).containsExactly(0);
        assertThat(differing(cells("+4930", "8", "9"), cells("4930", "8", "9"))).containsExactly(0);
        assertThat(differing(cells("007", "1e3", "1", "2"), cells("007", "1000", "1", "2")))
                .containsExactly(1);
        assertThat(differing(cells("a", "b", "\u00e9", "1.0", "\"\""), cells("A", "b ", "e\u0301", "1", "")))
                .containsExactly(0, 1, 2, 3, 4);
        assertThat(differing(cells("Nan", "y"), cells("NaN", "Y"))).containsExactly(0, 1);
        assertThat(differing(cells("1.10"), csv(column(";", "1.1"), "text=V"))).containsExactly(0);
        assertThat(differing(cells("[1, 2]"), cells("[1,2]"))).containsExactly(0);
        assertThat(differing(cells("9007199254740993"), cells("9007199254740992.0")))
                .containsExactly(0);
        assertThat(differing(cells("2024-03-14 10:00:00.000000001"), cells("2024-03-14 10:00")))
                .containsExactly(0);
    }

    @Test
    void jsonKeepsItsOwnKinds() {
        assertThat(differing(json(lines("\"1.50\"")), json(lines("\"1.5\"")))).containsExactly(0);
        assertThat(differing(json(lines("1", "2", "null")), json(lines("1", "\"2\"", "\"\""))))
                .containsExactly(1, 2);
        assertThat(differing(json(lines("true", "false")), json(lines("1", "0"))))
                .containsExactly(0, 1);
        assertThat(differing(json(lines("[1]")), json(lines("\"[1]\"")))).containsExactly(0);

        Source.Untyped quoted = json(lines("\"1\"", "\"2.50\""));
        assertThat(differing(json(lines("1", "2.5")), quoted)).isEmpty();
        assertWarns(quoted, "is a JSON string");
    }

    @Test
    void namesTheCauseWhereEveryRowWouldDiffer() {
        assertRefused(() -> differing(cells("2024-03-14"), cells("45365")), MALFORMED_TEXT, "date-format.v=excel");
        assertThat(differing(cells("2024-03-14"), csv(column(";", "45365"), "date-format=excel")))
                .isEmpty();
        assertRefused(() -> differing(cells("2024-03-14"), cells("14/03/24")), MALFORMED_TEXT, "date-format.v=");
        assertRefused(() -> differing(cells("2024-01-02"), cells("01/02/2024")), AMBIGUOUS_TEXT, "date-order");
        assertRefused(() -> differing(cells("5"), cells("5%")), AMBIGUOUS_TEXT, "line 2", "unit.v=%", "text=v");
        assertThat(differing(cells("5"), csv(column(";", "5%"), "unit=%"))).isEmpty();
    }

    private Source.Untyped cells(String... cells) {
        return csv(column(";", cells));
    }

    /** The positions of the rows that differ. */
    private static List<Integer> differing(Source.Untyped left, Source.Untyped right) {
        ColumnType type = left.commonType("v", right, "v");
        assertThat(right.commonType("v", left, "v")).isEqualTo(type);
        List<Object> lefts = values(left, type);
        List<Object> rights = values(right, type);
        assertThat(lefts).hasSameSizeAs(rights);
        return IntStream.range(0, lefts.size())
                .filter(row -> !Objects.equals(canonical(lefts.get(row)), canonical(rights.get(row))))
                .boxed()
                .toList();
    }

    private static Object canonical(Object value) {
        if (value instanceof Variant variant) {
            return new Variant(canonical(variant.json()));
        }
        return value instanceof Long || value instanceof BigDecimal
                ? Values.decimal(value).stripTrailingZeros()
                : value;
    }
}
