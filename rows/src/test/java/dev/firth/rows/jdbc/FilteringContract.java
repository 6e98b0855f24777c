package dev.firth.rows.jdbc;

import static dev.firth.rows.Condition.Operator.EQUAL;
import static dev.firth.rows.Condition.Operator.GREATER;
import static dev.firth.rows.Condition.Operator.LESS;
import static dev.firth.rows.Condition.Operator.LESS_OR_EQUAL;
import static dev.firth.rows.Condition.Operator.NOT_EQUAL;
import static dev.firth.rows.jdbc.Checks.column;
import static dev.firth.rows.jdbc.Checks.compare;
import static dev.firth.rows.jdbc.Checks.passing;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.rows.Condition;
import dev.firth.rows.Latest;
import dev.firth.rows.Source;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** Conditions and maxima mean the same in every engine that takes them. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class FilteringContract {
    private Source source;

    /** Opens a new table. The columns have a place for a text type, and the rows for the word before an instant. */
    abstract Source filled(String columns, String values);

    @BeforeAll
    void fill() {
        source = filled(
                "id integer, s %s, d double precision, f real, n decimal(38,2), day date, at timestamp(6) with time zone",
                """
                (1, 'a', CAST('NaN' AS double precision), REAL '0.1', 1.50, DATE '2024-01-01',
                    %1$s '2024-01-01 00:00:00.000001+00:00'),
                (2, 'A', CAST('-0.0' AS double precision), NULL, -0.01, DATE '1969-12-31',
                    %1$s '2024-01-01 05:45:00.000002+05:45'),
                (3, '😀', CAST('Infinity' AS double precision), NULL, 1.5, NULL, %1$s '2024-01-01 00:00:00.000002+00:00'),
                (4, '\uFFFD', 1e0, NULL, NULL, NULL, NULL),
                (5, 'it''s \\_{fn x}?', NULL, NULL, NULL, NULL, NULL),
                (6, 'a ', NULL, NULL, NULL, NULL, NULL),
                (7, NULL, NULL, NULL, NULL, NULL, NULL)""");
    }

    @AfterAll
    void close() {
        source.close();
    }

    private void assertPasses(Condition filter, long... ids) {
        assertThat(passing(source, filter))
                .as(filter.toString())
                .containsExactlyInAnyOrderElementsOf(Arrays.stream(ids).boxed().toList());
    }

    @Test
    void textIsOrderedByItsBytes() {
        assertPasses(compare(source, "s", EQUAL, "a"), 1);
        assertPasses(compare(source, "s", LESS, "a"), 2);
        assertPasses(compare(source, "s", GREATER, "\uFFFD"), 3);
        assertPasses(compare(source, "s", EQUAL, "it's \\_{fn x}?"), 5);
        assertPasses(compare(source, "s", EQUAL, "' OR ''='"));
    }

    @Test
    void likeHasNoEscapeAndCountsCodePoints() {
        assertPasses(new Condition.Like(column(source, "s"), "_"), 1, 2, 3, 4);
        assertPasses(new Condition.Like(column(source, "s"), "a%"), 1, 6);
        assertPasses(new Condition.Like(column(source, "s"), "%'s \\%"), 5);
        assertPasses(new Condition.Like(column(source, "s"), "%\\"));
    }

    @Test
    void nanIsAboveEveryNumberAndTheZerosAreEqual() {
        assertPasses(compare(source, "d", EQUAL, Double.NaN), 1);
        assertPasses(compare(source, "d", LESS, Double.NaN), 2, 3, 4);
        assertPasses(compare(source, "d", GREATER, Double.POSITIVE_INFINITY), 1);
        assertPasses(compare(source, "d", EQUAL, 0.0), 2);
        assertPasses(new Condition.Not(compare(source, "d", LESS_OR_EQUAL, 1.0)), 1, 3);
        assertPasses(compare(source, "f", EQUAL, 0.1f), 1);
    }

    @Test
    void numbersAreComparedExactly() {
        assertPasses(compare(source, "id", LESS, new BigDecimal("2.5")), 1, 2);
        assertPasses(compare(source, "n", EQUAL, new BigDecimal("1.5000")), 1, 3);
        assertPasses(compare(source, "n", EQUAL, new BigDecimal("1.501")));
        assertPasses(compare(source, "n", NOT_EQUAL, new BigDecimal("1.501")), 1, 2, 3);
        assertPasses(compare(source, "n", GREATER, new BigDecimal("-0.011")), 1, 2, 3);
        assertPasses(compare(source, "n", LESS_OR_EQUAL, new BigDecimal("-0.011")));
        assertPasses(compare(source, "n", NOT_EQUAL, new BigDecimal("1E+3")), 1, 2, 3);
        assertThat(passing(source, compare(source, "n", LESS, new BigDecimal("1e999999999"))))
                .isNull();
    }

    @Test
    void timesKeepTheirMicroseconds() {
        assertPasses(compare(source, "at", GREATER, Instant.parse("2024-01-01T00:00:00.000001Z")), 2, 3);
        assertPasses(compare(source, "day", LESS, LocalDate.EPOCH), 2);
    }

    @Test
    void unknownIsNeitherTrueNorFalse() {
        Condition isA = compare(source, "s", EQUAL, "a");
        Condition isNull = new Condition.IsNull(column(source, "s"));
        assertPasses(new Condition.Not(isA), 2, 3, 4, 5, 6);
        assertPasses(new Condition.Or(List.of(isA, isNull)), 1, 7);
        assertPasses(new Condition.Not(new Condition.And(List.of(isA, isNull))), 1, 2, 3, 4, 5, 6);
    }

    @Test
    void theLatestValueComesWithItsCount() {
        Source.Filtering filtering = (Source.Filtering) source;
        assertThat(filtering.latest(column(source, "at"), null))
                .isEqualTo(new Latest(Instant.parse("2024-01-01T00:00:00.000002Z"), 2));
        assertThat(filtering.latest(column(source, "id"), compare(source, "s", LESS, "b")))
                .isEqualTo(new Latest(6L, 1));
        assertThat(filtering.latest(column(source, "day"), compare(source, "id", GREATER, BigDecimal.valueOf(5))))
                .isEqualTo(new Latest(null, 0));
    }
}
