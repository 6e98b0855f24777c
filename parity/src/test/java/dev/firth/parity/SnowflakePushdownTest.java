package dev.firth.parity;

import static dev.firth.parity.RandomSql.cast;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.rows.Source;
import dev.firth.rows.servers.Database;
import dev.firth.rows.servers.snowflake.SnowflakeStandIn;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

class SnowflakePushdownTest extends PushdownContract {
    private final SnowflakeStandIn server = new SnowflakeStandIn();

    @Override
    Database newDatabase() {
        return server.database();
    }

    @AfterAll
    void stop() throws SQLException {
        server.close();
    }

    @Override
    Set<String> declined() {
        return Set.of(
                "bigint that no double is",
                "text against JSON",
                "text that is no JSON",
                "JSON null is no SQL NULL",
                "JSON keys are sorted by bytes",
                "JSON numbers are by value",
                "JSON escapes");
    }

    @Override
    List<Function<Random, String>> makers() {
        return List.of(
                random -> cast(random.nextInt(3), "int"),
                random -> cast(random.nextBoolean() ? "a" : "A", "varchar"),
                random -> cast(random.nextBoolean(), "boolean"),
                random -> cast(RandomSql.decimal(random, 9), "number(38,9)"),
                random -> cast(RandomSql.decimal(random, 0), "number(38,0)"),
                RandomSql::floating,
                random -> RandomSql.text(random).replace("\\", "\\\\"),
                random -> "X'" + RandomSql.hex(random) + "'",
                random -> cast(RandomSql.timestamp(random, 0).substring(0, 10), "date"),
                random -> cast(RandomSql.timestamp(random, 9).substring(11), "time"),
                random -> cast(RandomSql.timestamp(random, 9), "timestamp_ntz"),
                random -> cast(RandomSql.timestamp(random, 3), "timestamp_ltz"),
                random -> cast(RandomSql.timestamp(random, 9) + " -11:00", "timestamp_tz"));
    }

    /** Not a test here: to Firth, Snowflake's structs are variants. */
    @Override
    void fieldsFollowTheFormAndNotTheTable() {}

    @Test
    void collationsJoinNoKeys() {
        database.execute(
                "CREATE TABLE collated (a varchar COLLATE 'en-ci')",
                "INSERT INTO collated VALUES ('a'), ('A'), ('a'), (NULL)");
        try (Source source = database.table("collated")) {
            database.execute("DELETE FROM collated");
            assertThat(assertSameAsLocal(source, whole(source, List.of(0))).rows())
                    .isEqualTo(4);
        }
    }

    @Test
    void aServerThatEncodesOtherwiseIsNotTrusted() {
        try (Source source = database.query("SELECT 1 AS id")) {
            server.fail("firth_known", 2140, "42601", "Unknown function SHA2");
            assertThat(((Pushdown.Declined) Pushdown.of(source, whole(source, List.of()))).reason())
                    .contains("Unknown function SHA2");
            server.alter(sql -> sql.replace("MD5_NUMBER_UPPER64", "MD5_NUMBER_LOWER64"));
            Pushdown otherHalf = Pushdown.of(source, whole(source, List.of()));
            server.alter(UnaryOperator.identity());
            assertThat(((Pushdown.Declined) otherHalf).reason()).contains("known values");
        }
    }
}
