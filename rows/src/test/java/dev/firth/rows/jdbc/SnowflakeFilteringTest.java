package dev.firth.rows.jdbc;

import static dev.firth.rows.Condition.Operator.EQUAL;
import static dev.firth.rows.Condition.Operator.GREATER;
import static dev.firth.rows.Condition.Operator.LESS;
import static dev.firth.rows.jdbc.Checks.column;
import static dev.firth.rows.jdbc.Checks.compare;
import static dev.firth.rows.jdbc.Checks.passing;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.rows.Condition;
import dev.firth.rows.Latest;
import dev.firth.rows.Source;
import dev.firth.rows.servers.Database;
import dev.firth.rows.servers.snowflake.SnowflakeStandIn;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Instant;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** The contract of the other engines does not fit one with no integers and no floats of 32 bits. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class SnowflakeFilteringTest {
    private final SnowflakeStandIn server = new SnowflakeStandIn();
    private Source source;

    @BeforeAll
    void fill() {
        Database database = server.database();
        database.execute(
                "CREATE TABLE t (id varchar, s varchar COLLATE 'en-ci', d float, n number(38,2), seen timestamp_tz)",
                """
                INSERT INTO t VALUES
                ('1', 'a', CAST('NaN' AS float), 1.50, TIMESTAMP_TZ '2024-01-01 00:00:00.000000001 +00:00'),
                ('2', 'A', CAST('-0.0' AS float), -0.01, TIMESTAMP_TZ '2024-01-01 05:45:00.000000002 +05:45'),
                ('3', '😀', CAST('inf' AS float), 1.5, TIMESTAMP_TZ '2024-01-01 00:00:00.000000002 +00:00'),
                ('4', '\uFFFD', 1e0, NULL, NULL), ('5', 'it''s \\\\n^', NULL, NULL, NULL), ('6', NULL, NULL, NULL, NULL)""");
        assertThat(Checks.firsts(database.query("SELECT id FROM t WHERE s = 'a'")))
                .as("by the collation")
                .hasSize(2);
        source = database.table("t");
    }

    @AfterAll
    void stop() throws SQLException {
        source.close();
        server.close();
    }

    private void assertPasses(Condition filter, Object... ids) {
        assertThat(passing(source, filter)).as(filter.toString()).containsExactlyInAnyOrder(ids);
    }

    @Test
    void textIsOrderedByItsBytes() {
        assertPasses(compare(source, "S", EQUAL, "a"), "1");
        assertPasses(compare(source, "S", LESS, "a"), "2");
        assertPasses(compare(source, "S", GREATER, "\uFFFD"), "3");
        assertPasses(compare(source, "S", EQUAL, "it's \\n^"), "5");
        assertPasses(compare(source, "S", EQUAL, "\\' OR ''='"));
    }

    @Test
    void likeHasNoEscapeAndNoCollation() {
        assertPasses(new Condition.Like(column(source, "S"), "_"), "1", "2", "3", "4");
        assertPasses(new Condition.Like(column(source, "S"), "a%"), "1");
        assertPasses(new Condition.Like(column(source, "S"), "%'s \\n^"), "5");
        assertPasses(new Condition.Like(column(source, "S"), "%\\"));
    }

    @Test
    void numbersAreComparedExactlyOrNotAtAll() {
        assertPasses(compare(source, "D", GREATER, Double.POSITIVE_INFINITY), "1");
        assertPasses(compare(source, "D", EQUAL, 0.0), "2");
        assertPasses(compare(source, "N", EQUAL, new BigDecimal("1.5000")), "1", "3");
        assertThat(passing(source, compare(source, "N", LESS, new BigDecimal("0.001"))))
                .isNull();
        assertThat(passing(source, compare(source, "N", LESS, new BigDecimal("1e999999999"))))
                .isNull();
    }

    @Test
    void timesKeepTheirNanoseconds() {
        Instant first = Instant.parse("2024-01-01T00:00:00.000000001Z");
        assertPasses(compare(source, "SEEN", GREATER, first), "2", "3");
        assertThat(((Source.Filtering) source).latest(column(source, "SEEN"), null))
                .isEqualTo(new Latest(first.plusNanos(1), 2));
    }
}
