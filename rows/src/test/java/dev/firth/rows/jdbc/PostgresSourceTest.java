package dev.firth.rows.jdbc;

import static dev.firth.rows.jdbc.Checks.assertFails;
import static dev.firth.rows.jdbc.Checks.firsts;
import static dev.firth.rows.jdbc.Checks.types;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firth.rows.Batch;
import dev.firth.rows.Source;
import dev.firth.rows.Variant;
import dev.firth.rows.servers.Database;
import dev.firth.rows.servers.PostgresServer;
import dev.firth.storage.ErrorCode;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PostgresSourceTest {
    private static final Database DB = PostgresServer.shared().newDatabase();

    @Test
    void readsEveryKind() {
        DB.execute(
                "CREATE EXTENSION citext",
                "CREATE TYPE mood AS ENUM ('ok')",
                "CREATE DOMAIN price AS numeric(7,2)",
                "CREATE TYPE pair AS (a price, \"B c\" text[])",
                "CREATE TABLE kinds (a bool, b smallint, c price, d numeric, e real, f char(4), g citext, h mood, i uuid,"
                        + " j bytea, k date, l time, m timestamp, n timestamptz, o jsonb, p int[][], q pair[])",
                """
                INSERT INTO kinds VALUES (true, -3, 1.5, 'NaN', 0.1, 'a\t', 'Ab', 'ok',
                'A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11', '\\x00ff', '0044-03-15 BC', '23:59:59.000001', '-infinity',
                '1582-10-10 01:02:03.000004+01', '{"a": [1.0, null]}', '{{1,NULL},{3,4}}',
                ARRAY[ROW(NULL, ARRAY['', 'NULL', NULL, '"\\ ,)}'])::pair, NULL])""");
        try (Source source = DB.table("kinds")) {
            assertThat(String.join(" ", types(source)))
                    .isEqualTo("boolean smallint decimal(7,2) number float string string string string binary date time"
                            + " timestamp_ntz timestamp variant array<array<int>>"
                            + " array<struct<a: decimal(7,2), B c: array<string>>>");
            Object[] row = Database.rows(source).get(0);
            assertThat(Arrays.copyOf(row, 16))
                    .containsExactly(
                            true,
                            -3L,
                            new BigDecimal("1.50"),
                            Double.NaN,
                            0.1f,
                            "a\t",
                            "Ab",
                            "ok",
                            "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11",
                            new byte[] {0, -1},
                            LocalDate.of(-43, 3, 15),
                            LocalTime.of(23, 59, 59, 1000),
                            LocalDateTime.MIN,
                            Instant.parse("1582-10-10T00:02:03.000004Z"),
                            Variant.parse("{\"a\":[1.0,null]}"),
                            List.of(Arrays.asList(1L, null), List.of(3L, 4L)));
            assertThat(((List<?>) row[16]).toArray())
                    .containsExactly(new Object[] {null, Arrays.asList("", "NULL", null, "\"\\ ,)}")}, null);
        }
    }

    @Test
    void refusesWhatItCannotHold() {
        try (Source source = DB.query("SELECT 1 AS id, INTERVAL '1 day' AS span, ARRAY[point(1, 2)] AS places")) {
            assertThat(types(source)).containsExactly("int", "interval", "array<point>");
            assertFails(ErrorCode.UNSUPPORTED_SCHEMA, "span, of type interval", () -> Database.rows(source));
            assertThat(firsts(source)).containsExactly(1L);
        }
        assertFails(
                ErrorCode.UNSUPPORTED_SCHEMA,
                "doc holds JSON that repeats a key",
                () -> firsts(DB.query("SELECT '{\"a\": 1, \"a\": 2}'::json AS doc")));
        assertFails(
                ErrorCode.UNSUPPORTED_SCHEMA,
                "different numbers of dimensions",
                () -> firsts(DB.query("VALUES ('{1}'::int[]), ('{{1}}')")));
    }

    @Test
    void everyReadSeesTheRowsOfTheOpening() throws SQLException {
        DB.execute("CREATE TABLE busy AS SELECT generate_series(1, 5000) AS id");
        try (Source source = DB.table("busy")) {
            DB.execute("DELETE FROM busy WHERE id > 10", "VACUUM busy");
            List<Object> seen = new ArrayList<>();
            source.parts(source.columns()).get(0).read(batch -> {
                DB.execute("INSERT INTO busy VALUES (0)");
                IntStream.range(0, batch.size()).forEach(row -> seen.add(batch.get(row, 0)));
                return true;
            });
            assertThat(seen).hasSize(5000).doesNotContain(0L);
            assertThat(Database.rows(source.parts(List.of()))).hasSize(5000);
            assertThat(source.pin().kind()).isEqualTo("transaction");
            assertThat(source.warnings()).isEmpty();
            assertThat(source.mark()).isNull();
            assertThatThrownBy(() -> DB.execute("SET lock_timeout = 20", "TRUNCATE busy"))
                    .hasMessageContaining("lock timeout");
        }
    }

    @Test
    void anExportedSnapshotIsAPinWhileItsTransactionLasts() throws SQLException {
        DB.execute("CREATE TABLE exported AS SELECT 1 AS id");
        try (java.sql.Connection holder = DB.connect()) {
            holder.setAutoCommit(false);
            ResultSet result = holder.createStatement().executeQuery("SELECT pg_export_snapshot()");
            result.next();
            String snapshot = result.getString(1);
            DB.execute("INSERT INTO exported VALUES (2)");
            assertThat(firsts(DB.table("exported", snapshot))).containsExactly(1L);
            holder.commit();
            assertFails(ErrorCode.PIN_UNAVAILABLE, "snapshot", () -> DB.table("exported", snapshot));
        }
        assertFails(ErrorCode.USAGE, "keeps no versions", () -> DB.table("exported", "3"));
    }

    @Test
    void rowsStreamAndStopWhenAsked() {
        // The last row fails, so only a cursor gets as far as the first batch.
        try (Source source = DB.query("SELECT 1 / (100000 - i) FROM generate_series(1, 100000) i")) {
            List<Integer> sizes = new ArrayList<>();
            source.parts(source.columns()).get(0).read(batch -> !sizes.add(batch.size()));
            assertThat(sizes).containsExactly(Batch.USUAL_SIZE);
            assertFails(ErrorCode.QUERY_REFUSED, "division by zero", () -> Database.rows(source));
        }
    }

    @Test
    void namesAreLookedUpAndQuoted() {
        DB.execute(
                "CREATE SCHEMA \"Odd.one\"",
                "CREATE VIEW \"Odd.one\".\"a\"\"; DROP 'x\" AS SELECT 1 AS \"c\"\"?\"",
                "CREATE MATERIALIZED VIEW \"ONLY_UPPER_I\" AS SELECT 2",
                "CREATE TABLE twin AS SELECT 3",
                "CREATE TABLE \"Twin\" AS SELECT 4");
        assertThat(firsts(DB.table("\"Odd.one\".\"a\"\"; DROP 'x\""))).containsExactly(1L);
        assertThat(firsts(DB.table("only_upper_i"))).containsExactly(2L);
        assertThat(firsts(DB.table(DB.settings().get("database") + ".public.twin")))
                .containsExactly(3L);
        assertThat(firsts(DB.table("\"Twin\""))).containsExactly(4L);
        assertFails(ErrorCode.NOT_A_TABLE, "could be any of", () -> DB.table("Twin"));
        assertFails(ErrorCode.NOT_A_TABLE, "no table", () -> DB.table("other.public.twin"));
        assertFails(ErrorCode.NOT_A_TABLE, "no table", () -> DB.table("twin; DROP TABLE twin"));
        for (String name : List.of("a..b", "a.b.c.d", "\"open", "a\"b", "a.", "\"\"")) {
            assertFails(ErrorCode.INVALID_LOCATION, "not the name", () -> DB.table(name));
        }
    }

    @Test
    void aQueryIsOneStatementThatWritesNothing() {
        DB.execute("CREATE TABLE kept AS SELECT 1 AS id", "CREATE SEQUENCE counter");
        assertThat(firsts(DB.query("SELECT ';)' || $x$;'$x$ || E'\\';' /* ; /* ) */ */ ; -- done;")))
                .containsExactly(";);'';");
        assertThat(firsts(DB.query("SELECT '{\"a\": 1}'::jsonb ? 'a' -- last"))).containsExactly(true);
        Map.of(
                        "SELECT 1; DELETE FROM kept", "more than one statement",
                        "SELECT 1) a; COMMIT; DELETE FROM kept; SELECT * FROM (SELECT 1", "parenthesis",
                        "DELETE FROM kept RETURNING id", "syntax error",
                        "WITH gone AS (DELETE FROM kept RETURNING id) SELECT * FROM gone", "data-modifying",
                        "SELECT nextval('counter')", "read-only",
                        "SELECT 1 AS a, 2 AS a", "two columns named a",
                        "SELECT * FROM absent", "absent",
                        "SELECT 'open", "quotation",
                        " ; -- nothing", "is empty")
                .forEach((sql, cause) -> assertFails(ErrorCode.QUERY_REFUSED, cause, () -> firsts(DB.query(sql))));
        assertThat(firsts(DB.table("kept"))).containsExactly(1L);
        assertFails(ErrorCode.USAGE, "neither a table nor a query", () -> DB.table(""));
    }

    @Test
    void rightsAreReported() {
        DB.execute(
                "CREATE ROLE guest LOGIN PASSWORD 'guest-secret'",
                "CREATE TABLE closed (id int)",
                "CREATE TABLE fenced AS SELECT 1 AS id",
                "GRANT SELECT ON fenced TO guest",
                "ALTER TABLE fenced ENABLE ROW LEVEL SECURITY");
        Database guest = DB.with("user", "guest", "password", "guest-secret");
        assertFails(ErrorCode.ACCESS_DENIED, "closed", () -> guest.table("closed"));
        try (Source source = guest.table("fenced")) {
            assertThat(source.warnings()).singleElement().asString().contains("Row-level security");
        }
    }

    @Test
    void failuresToConnectNameTheCauseAndNoSecret() {
        Database byUrl = DB.with("host", null, "port", null, "database", null, "password", null);
        String shown = assertFails(
                        ErrorCode.INVALID_CREDENTIALS,
                        "refused the login",
                        () -> DB.with("password", "hunter2").table("t"))
                + assertFails(
                        ErrorCode.INVALID_CONNECTION,
                        "does not exist",
                        () -> DB.with("database", PostgresServer.PASSWORD).table("t"))
                + assertFails(
                        ErrorCode.INVALID_CONNECTION,
                        "does not take",
                        () -> byUrl.with("url", DB.url() + "/x/y?password=hunter2")
                                .table("t"));
        assertThat(shown).doesNotContain("hunter2", PostgresServer.PASSWORD);
        assertFails(
                ErrorCode.INVALID_CREDENTIALS,
                "password",
                () -> DB.with("password", null).table("t"));
        assertFails(
                ErrorCode.INVALID_CONNECTION,
                "unknown setting pasword",
                () -> DB.with("pasword", "x").table("t"));
        assertFails(
                ErrorCode.INVALID_CONNECTION,
                "port",
                () -> DB.with("port", "five").table("t"));
        assertFails(
                ErrorCode.INVALID_CONNECTION,
                "both a url",
                () -> DB.with("url", DB.url()).table("t"));
        assertThat(firsts(byUrl.with("url", DB.url() + "?password=" + PostgresServer.PASSWORD)
                        .query("SELECT 1")))
                .containsExactly(1L);
    }

    @Test
    void aSilentServerTimesOut() throws IOException {
        try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            assertFails(
                    ErrorCode.DATABASE_FAILED,
                    "did not answer within 1 s",
                    () -> DB.with(
                                    "port",
                                    "" + silent.getLocalPort(),
                                    "connect-timeout",
                                    "1",
                                    "properties.sslmode",
                                    "disable")
                            .table("t"));
        }
    }
}
