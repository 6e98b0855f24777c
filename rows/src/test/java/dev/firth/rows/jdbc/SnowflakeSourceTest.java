package dev.firth.rows.jdbc;

import static dev.firth.rows.jdbc.Checks.assertFails;
import static dev.firth.rows.jdbc.Checks.firsts;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.rows.Condition;
import dev.firth.rows.Pin;
import dev.firth.rows.Source;
import dev.firth.rows.Variant;
import dev.firth.rows.servers.Database;
import dev.firth.rows.servers.snowflake.SnowflakeStandIn;
import dev.firth.storage.ErrorCode;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SnowflakeSourceTest {
    private final SnowflakeStandIn server = new SnowflakeStandIn();
    private final Database database = server.database();

    @BeforeEach
    void fill() {
        database.execute("CREATE TABLE t AS SELECT 'old' AS s");
    }

    @AfterEach
    void stop() throws SQLException {
        server.close();
    }

    private void commit() {
        database.execute("INSERT INTO t VALUES ('new')");
    }

    @Test
    void valuesArriveWhole() {
        try (Source source = database.query("""
                SELECT CAST('-99999999999999999999999999999999999999' AS NUMBER(38,0)) AS n,
                CAST('0.30000000000000004' AS FLOAT) AS d, TRUE AS yes, FALSE AS no, X'00ff' AS b,
                CAST('1582-10-10' AS DATE) AS day, TIME '23:59:59.999999999' AS clock,
                -- An hour that the zone of the tests skips.
                TIMESTAMP_NTZ '2024-09-29 03:00:00.000000001' AS wall,
                TIMESTAMP_LTZ '1969-12-31 23:59:59.999999999' AS early, // the other kind of comment )
                TIMESTAMP_TZ '9999-12-31 05:45:00.123456789 +05:45' AS late,
                PARSE_JSON('null') AS nil, CAST(NULL AS VARIANT) AS absent, 'it\\'s )' AS s;""")) {
            assertThat(Checks.types(source))
                    .containsExactly(
                            "decimal(38,0)",
                            "double",
                            "boolean",
                            "boolean",
                            "binary",
                            "date",
                            "time(9)",
                            "timestamp_ntz(9)",
                            "timestamp(9)",
                            "timestamp(9)",
                            "variant",
                            "variant",
                            "string");
            assertThat(Database.rows(source).get(0))
                    .containsExactly(
                            new BigDecimal("-" + "9".repeat(38)),
                            0.1 + 0.2,
                            true,
                            false,
                            new byte[] {0, -1},
                            LocalDate.of(1582, 10, 10),
                            LocalTime.MAX,
                            LocalDateTime.parse("2024-09-29T03:00:00.000000001"),
                            Instant.ofEpochSecond(0, -1),
                            Instant.parse("9999-12-31T00:00:00.123456789Z"),
                            new Variant(null),
                            null,
                            "it's )");
        }
    }

    @Test
    void everyPowerOfTwoAndItsNeighboursKeepTheirBits() {
        List<Double> numbers = new ArrayList<>(List.of(Double.NaN, Double.NEGATIVE_INFINITY, Double.MAX_VALUE));
        for (int exponent = -1074; exponent < 1024; exponent++) {
            double power = Math.scalb(1.0, exponent);
            Collections.addAll(numbers, power, Math.nextDown(power), -Math.nextUp(power));
        }
        database.execute(
                "CREATE TABLE d (v FLOAT)",
                numbers.stream()
                        .map(number -> "('" + number + "')")
                        .collect(Collectors.joining(", ", "INSERT INTO d VALUES ", "")));
        assertThat(firsts(database.table("d"))).isEqualTo(numbers);
    }

    @Test
    void floatsAreRefusedWhereTheArithmeticIsInexact() {
        server.alter(sql -> sql.replace("POWER(2,", "POWER(2.000000000000001,"));
        try (Source source = database.query("SELECT 1e0 AS d")) {
            assertFails(ErrorCode.UNSUPPORTED_SCHEMA, "does not give exactly", () -> Database.rows(source));
        }
    }

    @Test
    void variantsAreReadAsSnowflakePrintsThem() {
        try (Source source = database.query(
                "SELECT PARSE_JSON('[undefined,NaN,-Infinity,9.300000000000001e+00,\"NaN 1.0e1 $1\",1.50]') AS v")) {
            assertThat(source.warnings()).hasSize(1);
            assertThat(Database.rows(source).get(0)[0])
                    .hasToString("[null,\"NaN\",\"-Infinity\",9.3,\"NaN 1.0e1 $1\",1.50]");
            assertThat(source.warnings()).hasSize(2).last().asString().contains("16 digits");
        }
    }

    @Test
    void otherTypesAreListedAndRefused() {
        try (Source source = database.query("SELECT CAST(NULL AS GEOGRAPHY) AS g")) {
            assertFails(ErrorCode.UNSUPPORTED_SCHEMA, "G, of type GEOGRAPHY", () -> Database.rows(source));
        }
    }

    @Test
    void namesAreLookedUpAndQuoted() {
        database.execute(
                "CREATE TABLE \"Odd\".\"a.b\".\"it's \\ \"\"x\"\"\" AS SELECT 'odd' AS \"a\"\"b\"",
                "CREATE TABLE \"t\" AS SELECT 'lower' AS s",
                "CREATE TABLE other.a_b AS SELECT 'other' AS s",
                "CREATE TABLE other.axb AS SELECT 'wildcard' AS s");
        try (Source odd = database.table("odd.\"a.b\".\"it's \\ \"\"x\"\"\"")) {
            assertThat(odd.mark()).isNotNull();
            assertThat(firsts(odd.parts(odd.columns()))).containsExactly("odd");
        }
        assertThat(firsts(database.table("\"t\""))).containsExactly("lower");
        assertThat(firsts(database.table("T"))).containsExactly("old");
        assertThat(firsts(database.table("Other.a_b"))).containsExactly("other");
        assertFails(ErrorCode.NOT_A_TABLE, "could be any of", () -> database.table("t"));
        assertFails(ErrorCode.NOT_A_TABLE, "no table or view a_b", () -> database.table("a_b"));
        assertFails(ErrorCode.NOT_A_TABLE, "no table or view", () -> database.table("none.public.t"));
        assertFails(
                ErrorCode.NOT_A_TABLE,
                "has a database",
                () -> database.with("database", null).table("public.t"));
    }

    @Test
    void everyReadCarriesTheOnePin() {
        try (Source source = database.table("t")) {
            commit();
            assertThat(firsts(source.parts(source.columns()))).containsExactly("old");
            assertThat(Checks.passing(
                            source, new Condition.Like(source.columns().get(0), "%")))
                    .containsExactly("old");
            assertThat(server.statements())
                    .filteredOn(sql -> sql.contains("CURRENT_TIMESTAMP"))
                    .hasSize(1);
            String time = source.pin().value().replaceAll("T", " ").replaceAll("0*Z", "");
            assertThat(server.statements())
                    .filteredOn(sql -> sql.contains("FROM \"SALES\""))
                    .hasSize(3)
                    .allMatch(sql -> sql.contains("\"T\" AT(TIMESTAMP => '" + time + " +00:00'::TIMESTAMP_TZ)"));
            assertThat(firsts(database.table("t", source.pin().value()))).containsExactly("old");
            assertThat(firsts(database.table("t"))).containsExactly("old", "new");
        }
    }

    @Test
    void aPinThatIsGoneIsAnError() {
        try (Source expired = database.table("t")) {
            server.advance(Duration.ofDays(2));
            assertFails(ErrorCode.PIN_UNAVAILABLE, "Time travel data", () -> Database.rows(expired));
        }
        try (Source replaced = database.table("t")) {
            database.execute("CREATE OR REPLACE TABLE t AS SELECT 'another' AS s");
            assertFails(ErrorCode.PIN_UNAVAILABLE, "Time travel data", () -> Database.rows(replaced));
        }
        assertFails(ErrorCode.PIN_UNAVAILABLE, "Time travel data", () -> database.table("t", "2020-01-01 00:00 +0100"));
    }

    @Test
    void aPinIsAPastTimeWithAZone() {
        for (String at :
                List.of("7", "2026-01-01T00:00:00", "2026-02-30T00:00:00Z", "2026-01-01T00:00:00.0001Z", "') --")) {
            assertFails(ErrorCode.USAGE, "a time with a zone", () -> database.table("t", at));
        }
        assertFails(ErrorCode.USAGE, "Snowflake's clock is at", () -> database.table("t", "2026-01-02T00:00:00Z"));
    }

    @Test
    void whatHasNoTimeTravelIsUnpinnedOrRefused() {
        database.execute("CREATE VIEW w AS SELECT s FROM t", "ALTER TABLE t SET DATA_RETENTION_TIME_IN_DAYS = 0");
        for (String name : List.of("w", "t")) {
            try (Source source = database.table(name)) {
                assertThat(source.pin()).isEqualTo(Pin.NONE);
                assertThat(source.mark()).isNull();
                assertThat(source.warnings()).singleElement().asString().contains("cannot pin");
                assertThat(firsts(source.parts(source.columns()))).containsExactly("old");
            }
            assertFails(
                    ErrorCode.USAGE,
                    "has no versions",
                    () -> database.table(name, server.now().toString()));
        }
    }

    private String mark() {
        try (Source source = database.table("t")) {
            return source.mark();
        }
    }

    private boolean isUnchangedSince(String mark) {
        try (Source source = database.table("t")) {
            return source.isUnchangedSince(mark);
        }
    }

    @Test
    void theMarkHoldsUntilACommit() {
        String mark = mark();
        assertThat(isUnchangedSince(mark)).isTrue();
        try (Source otherRole = database.with("role", "auditor").table("t");
                Source past = database.table("t", server.now().toString())) {
            assertThat(otherRole.isUnchangedSince(mark)).isFalse();
            assertThat(past.isUnchangedSince(mark)).isFalse();
        }
        commit();
        assertThat(isUnchangedSince(mark)).isFalse();
    }

    @Test
    void noCommitSlipsBetweenTheMarkAndThePin() {
        String mark = mark();
        server.before("CURRENT_TIMESTAMP", this::commit);
        assertThat(isUnchangedSince(mark)).as("a commit just inside the pin").isFalse();

        server.before("CURRENT_TIMESTAMP", () -> server.before("LAST_CHANGE", this::commit));
        assertThat(isUnchangedSince(mark()))
                .as("a commit just after the marked pin")
                .isFalse();

        commit();
        server.before("CURRENT_TIMESTAMP", () -> server.advance(Duration.ofMillis(-8)));
        assertThat(mark()).as("a clock that lags behind the last commit").isNull();
    }

    @Test
    void failuresGetTheirCodes() {
        server.fail("LAST_CHANGE", 3001, "42501", "Insufficient privileges");
        assertThat(mark()).isNull();
        server.fail("1 = 0", 3001, "42501", "Insufficient privileges");
        assertFails(ErrorCode.ACCESS_DENIED, "Insufficient", () -> database.table("t"));
        server.fail("1 = 0", 606, "57P03", "No active warehouse selected");
        assertFails(ErrorCode.INVALID_CONNECTION, "No active warehouse", () -> database.table("t"));
        assertFails(ErrorCode.QUERY_REFUSED, "Unknown function", () -> database.query("SELECT nothing(1)"));
    }
}
