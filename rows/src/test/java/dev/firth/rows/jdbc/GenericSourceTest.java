package dev.firth.rows.jdbc;

import static dev.firth.rows.jdbc.Checks.assertFails;
import static dev.firth.rows.jdbc.Checks.firsts;
import static dev.firth.rows.jdbc.Checks.types;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firth.rows.Condition;
import dev.firth.rows.Source;
import dev.firth.rows.Variant;
import dev.firth.rows.servers.Database;
import dev.firth.storage.ErrorCode;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** H2 and SQLite, from jars that are not on the class path. */
class GenericSourceTest {
    @TempDir
    Path folder;

    private Database h2() {
        return database("jdbc:h2:mem:" + folder.getFileName() + ";DB_CLOSE_DELAY=-1", "h2.jar");
    }

    private Database sqlite() {
        return database("jdbc:sqlite:" + folder.resolve("test.db") + "?journal_mode=WAL", "sqlite.jar");
    }

    private static Database database(String url, String jar) {
        return new Database("jdbc", Map.of("url", url, "driver", "target/drivers/" + jar), url, new Properties());
    }

    private static void execute(Database database, String... statements) throws SQLException {
        try (java.sql.Connection connection = DriverJars.load(database.connection(), database.url())
                        .connect(database.url(), database.login());
                Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        }
    }

    @Test
    void readsTheTypesOfJdbc() throws SQLException {
        execute(
                h2(),
                "CREATE TABLE kinds (a boolean, b tinyint, c decimal(30,2), d real, e char(3), f clob, g blob, h uuid,"
                        + " i date, j time(9), k timestamp(9), l timestamp with time zone, m json, n int array)",
                """
                INSERT INTO kinds VALUES (true, -1, 1.5, 0.1, 'a', 'long', X'ff', 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11',
                '1582-10-10', '01:02:03.000000004', '2024-09-29 03:00:00.000000001', '1969-12-31 23:00:00.000001-01',
                JSON '{"a": 1}', ARRAY[1, NULL])""",
                "INSERT INTO kinds (a) VALUES (NULL)");
        try (Source source = h2().table("public.kinds")) {
            assertThat(String.join(" ", types(source)))
                    .isEqualTo("boolean int decimal(30,2) float string string binary string date time(9)"
                            + " timestamp_ntz(9) timestamp variant array<bigint>");
            List<Object[]> rows = Database.rows(source);
            // The timestamp is one that the tests' zone skips.
            assertThat(rows.get(0))
                    .containsExactly(
                            true,
                            -1L,
                            new BigDecimal("1.50"),
                            0.1f,
                            "a",
                            "long",
                            new byte[] {-1},
                            "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11",
                            LocalDate.of(1582, 10, 10),
                            LocalTime.of(1, 2, 3, 4),
                            LocalDateTime.of(2024, 9, 29, 3, 0, 0, 1),
                            Instant.ofEpochSecond(0, 1000),
                            Variant.parse("{\"a\":1}"),
                            Arrays.asList(1L, null));
            assertThat(rows.get(1)).containsOnlyNulls();
            assertThat(Checks.passing(
                            source, new Condition.IsNull(source.columns().get(0))))
                    .isNull();
        }
    }

    @Test
    void aSnapshotHoldsAgainstAWriter() throws SQLException {
        for (Database database : List.of(h2(), sqlite())) {
            execute(database, "CREATE TABLE t (id int)", "INSERT INTO t VALUES (1)");
            try (Source source = database.table("T")) {
                execute(database, "INSERT INTO t VALUES (2)");
                assertThat(source.pin().kind()).isEqualTo("transaction");
                assertThat(firsts(source)).containsExactly(1L);
            }
            assertFails(ErrorCode.USAGE, "has no versions", () -> database.table("t", "1"));
            assertFails(ErrorCode.NOT_A_TABLE, "absent", () -> database.table("absent"));
            assertFails(ErrorCode.QUERY_REFUSED, "refused the query", () -> database.query("SELECT nothing FROM t"));
        }
    }

    @Test
    void whatAQueryWritesIsUndone() throws SQLException {
        execute(h2(), "CREATE TABLE t (id int)", "INSERT INTO t VALUES (1)");
        h2().query("SELECT * FROM OLD TABLE (DELETE FROM t)").close();
        assertThat(firsts(h2().table("t"))).containsExactly(1L);
    }

    @Test
    void looselyTypedValuesAreExactOrRefused() throws SQLException {
        execute(
                sqlite(),
                "CREATE TABLE t (a int, b real, c decimal(5,2), d timestamp, e boolean, f char(3), g date)",
                "INSERT INTO t VALUES (5000000000, 0.1, 1.125, '2024-01-01 00:00:00.000001', 1, 'a ', '2024-02-29')",
                "CREATE TABLE mixed (n int)",
                "INSERT INTO mixed VALUES (1), ('seven')");
        try (Source source = sqlite().table("t")) {
            assertThat(Database.rows(source).get(0))
                    .containsExactly(
                            5_000_000_000L,
                            0.1,
                            new BigDecimal("1.125"),
                            LocalDateTime.of(2024, 1, 1, 0, 0, 0, 1000),
                            true,
                            "a ",
                            LocalDate.of(2024, 2, 29));
        }
        assertFails(ErrorCode.UNSUPPORTED_SCHEMA, "n holds a value", () -> firsts(sqlite().table("mixed")));
    }

    @Test
    void theDriverHasALoaderOfItsOwn() {
        assertThatThrownBy(() -> Class.forName("org.h2.Driver")).isInstanceOf(ClassNotFoundException.class);
        assertThat(firsts(h2().with("driver", "target/drivers", "class", "org.h2.Driver")
                        .query("SELECT 1;")))
                .containsExactly(1L);
        assertFails(
                ErrorCode.INVALID_CONNECTION,
                "absent.jar",
                () -> h2().with("driver", "absent.jar").table("t"));
        assertFails(
                ErrorCode.INVALID_CONNECTION,
                "cannot be loaded",
                () -> h2().with("class", "org.postgresql.Driver").table("t"));
        assertFails(
                ErrorCode.INVALID_CONNECTION,
                "no driver that takes",
                () -> h2().with("driver", "target/drivers/sqlite.jar").table("t"));
    }

    @Test
    void aPasswordInTheUrlIsHidden() {
        Database broken = h2().with("url", "jdbc:h2:mem:x;PASSWORD=hunter2;broken");
        assertThat(assertFails(ErrorCode.DATABASE_FAILED, "URL format", () -> broken.table("t")))
                .doesNotContain("hunter2");
    }
}
