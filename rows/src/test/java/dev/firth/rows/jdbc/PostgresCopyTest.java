package dev.firth.rows.jdbc;

import static dev.firth.rows.jdbc.Checks.assertFails;
import static dev.firth.rows.jdbc.Loads.sql;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firth.rows.JsonValues;
import dev.firth.rows.Part;
import dev.firth.rows.Source;
import dev.firth.rows.servers.Database;
import dev.firth.rows.servers.PostgresServer;
import dev.firth.rows.sink.Start;
import dev.firth.storage.ErrorCode;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Binary COPY in both directions, against the server's own text. */
class PostgresCopyTest {
    private static final Database DB = PostgresServer.shared().newDatabase();

    @BeforeAll
    static void fill() {
        DB.execute(
                "CREATE EXTENSION citext",
                "CREATE TYPE mood AS ENUM ('ok', 'sad')",
                "CREATE DOMAIN price AS numeric(7,2)",
                "CREATE TYPE pair AS (a price, b text[])",
                """
                CREATE TABLE kinds (id int, a bool, b smallint, c bigint, d price, e numeric, f numeric(18,5), g numeric(38,9),
                h numeric(18,18), i real, j float8, k text, l char(4), m citext, n mood, o uuid, p bytea, q date, r time,
                s timestamp, t timestamptz, u jsonb, v json, w int[][], x pair[], y mood[], z numeric(18,0))""",
                "SELECT setseed(0.6)",
                """
                INSERT INTO kinds SELECT n, n % 2 = 0, r * 30000, r * 9e18, r * 999, round((r * 10 ^ (n % 60 - 30))::numeric, n % 41),
                r * 10 ^ (n % 14), r * 10 ^ (n % 38 - 9), r / 10 ^ (n % 18), r, r * 1e300, repeat('é', n % 5) || n, n % 99, 'Ab', 'sad',
                md5(n::text)::uuid, decode(md5(n::text), 'hex'), date '2000-01-01' + (r * 2e6)::int, time '12:00' + r * interval '11h',
                timestamp '2000-01-01' + r * interval '6000 years', timestamptz '1970-01-01' + r * interval '99 years',
                jsonb_build_object('a', n), '[1]', ARRAY[[n, NULL], [1, 2]], ARRAY[ROW(1.5, ARRAY['', NULL])::pair, NULL], '{ok}',
                r * 10 ^ (n % 19) FROM (SELECT n, random() * 1.998 - 0.999 AS r FROM generate_series(1, 4200) n) seeded""",
                "INSERT INTO kinds (id) VALUES (-1)",
                """
                INSERT INTO kinds (id, b, c, d, e, f, g, h, i, j, k, l, p, q, r, s, t, u, w, x, z) VALUES
                (-2, -32768, -9223372036854775808, 'NaN', 'Infinity', 0, 'NaN', 0.999999999999999999, 'NaN', '-0', '', '', '',
                'infinity', '24:00', 'infinity', '-infinity', 'null', '{}', '{}', 999999999999999999),
                (-3, 32767, 9223372036854775807, 0, '-Infinity', -9999999999999.99999, 0, 1e-18, '-Infinity', 5e-324, E'\\\\\\n😀', ' a',
                '\\x00', '-infinity', '00:00', '294276-12-31 23:59:59.999999', '4714-11-24 00:00+00 BC', '"x"', NULL, NULL, 10000),
                (-4, 0, 0, 0, 1e1000, 0, 0, 0, 1e-45, 'NaN', NULL, NULL, NULL, '5874897-12-31', NULL, '-infinity',
                '294276-12-31 23:59:59+00', NULL, NULL, NULL, 0),
                (-5, 0, 0, 0, -9223372036854775808, 0, 9223372036.854775807, 0, 0, 0, NULL, NULL, NULL, '4714-11-24 BC', NULL, NULL,
                NULL, NULL, NULL, NULL, 0)""");
    }

    @Test
    void readsWhatAResultSetGives() {
        try (SqlSource source = (SqlSource) DB.table("kinds")) {
            List<Object[]> bulk = Database.rows(source);
            List<Object[]> texts = Database.rows(source.parts(source.columns(), source.rows(null), false));
            assertThat(bulk).hasSameSizeAs(texts).hasSize(4205);
            for (int i = 0; i < bulk.size(); i++) {
                // A struct is an array, which a list compares by identity.
                for (Object[] row : List.of(bulk.get(i), texts.get(i))) {
                    row[24] = JsonValues.of(source.columns().get(24).type(), row[24]);
                }
                assertThat(bulk.get(i)).isEqualTo(texts.get(i));
            }
        }
    }

    @Test
    void writesEveryTypeBackAsItWas() throws Exception {
        DB.execute("CREATE TABLE twin (LIKE kinds)", "INSERT INTO twin (w) VALUES ('{{1}}')");
        try (Source source = DB.table("kinds")) {
            assertThat(Loads.copy(source, DB, "twin", Start.TRUNCATE).inserted())
                    .isEqualTo(4205);
        }
        assertThat(sql(DB, "SET extra_float_digits = 3", "SELECT t::text FROM twin t ORDER BY id"))
                .isEqualTo(sql(DB, "SET extra_float_digits = 3", "SELECT t::text FROM kinds t ORDER BY id"));
        String query = "SELECT id, a, b, c, d, e, f, g, h, i, j, k, m, n, o, p, q, r, s, t, u, y, z FROM ";
        try (Source source = DB.query(query + "kinds")) {
            Loads.copy(source, DB, "made", Start.KEEP);
        }
        assertThat(psql(query + "made ORDER BY id")).hasSize(4205).isEqualTo(psql(query + "kinds ORDER BY id"));
    }

    private static List<String> psql(String query) throws IOException, InterruptedException {
        Map<String, String> settings = DB.settings();
        ProcessBuilder builder = new ProcessBuilder(
                        "psql",
                        "-Xqw",
                        "-h",
                        settings.get("host"),
                        "-p",
                        settings.get("port"),
                        "-U",
                        settings.get("user"),
                        "-d",
                        settings.get("database"),
                        "-c",
                        "SET extra_float_digits = 3",
                        "-c",
                        "\\copy (" + query + ") to stdout")
                .redirectErrorStream(true);
        builder.environment().keySet().removeIf(key -> key.startsWith("PG"));
        builder.environment().putAll(Map.of("PGPASSWORD", settings.get("password"), "PGCLIENTENCODING", "UTF8"));
        Process process;
        try {
            process = builder.start();
        } catch (IOException missing) {
            return org.junit.jupiter.api.Assumptions.abort("psql is not installed");
        }
        List<String> lines = new String(process.getInputStream().readAllBytes(), UTF_8)
                .lines()
                .toList();
        assertThat(process.waitFor()).isZero();
        return lines;
    }

    @Test
    void aReadThatStopsOrFailsKeepsThePin() {
        DB.execute("CREATE TABLE pinned AS SELECT 1 AS k");
        try (Source source = DB.query("SELECT k, generate_series(1, 2000000000) AS n FROM pinned")) {
            DB.execute("DELETE FROM pinned");
            Part part = source.parts(source.columns()).get(0);
            assertThat(part.hasRows()).isTrue();
            assertThatThrownBy(() -> part.read(batch -> {
                        throw new IllegalStateException("consumer");
                    }))
                    .hasMessage("consumer");
            assertThat(part.hasRows()).isTrue();
        }
        try (Source source = DB.query("SELECT 1 / (5000 - n) AS k FROM generate_series(1, 9000) n")) {
            assertFails(ErrorCode.QUERY_REFUSED, "division by zero", () -> Database.rows(source));
        }
    }
}
