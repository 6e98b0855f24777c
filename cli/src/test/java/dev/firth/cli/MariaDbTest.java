package dev.firth.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.firth.rows.jdbc.Scripts;
import dev.firth.rows.servers.Database;
import dev.firth.storage.servers.ServerProcess;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.ServiceLoader;
import java.util.StringJoiner;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A server that is neither in UTC nor strict, through MariaDB's driver and through MySQL's. */
@Tag("engines")
class MariaDbTest {
    private static final Path DRIVERS = Path.of("../rows/target/drivers").toAbsolutePath();
    /** Its digits are a time that the tests' zone skips. */
    private static final Instant MOMENT = Instant.parse("2024-09-29T03:00:00.000001Z");

    private static int port;
    private static Connection admin;

    @TempDir
    Path home;

    private Database database;

    @BeforeAll
    static void start() throws IOException, SQLException {
        Path installed = ServerProcess.install("mariadb");
        assumeTrue(Files.exists(installed.resolve("sbin/mariadbd")), "MariaDB is not installed, which takes Debian");
        port = ServerProcess.start("mariadb", (free, folder) -> {
            ProcessBuilder server = new ProcessBuilder(Invocation.words(
                    installed.resolve("sbin/mariadbd"),
                    "--no-defaults",
                    "--basedir=" + installed,
                    "--datadir=" + Files.createDirectory(folder.resolve("data")),
                    "--socket=" + folder.resolve("socket"),
                    "--user=" + System.getProperty("user.name"),
                    List.of("--bind-address=127.0.0.1", "--port=" + free, "--skip-grant-tables", "--skip-name-resolve"),
                    List.of("--innodb-log-file-size=8M", "--innodb-flush-log-at-trx-commit=0"),
                    List.of("--default-time-zone=+05:45", "--sql-mode=EMPTY_STRING_IS_NULL")));
            server.environment().put("LD_LIBRARY_PATH", installed.resolve("lib").toString());
            return server;
        });
        System.setProperty("mariadb.logging.disable", "true");
        URL[] jar = {DRIVERS.resolve("mariadb.jar").toUri().toURL()};
        admin = ServiceLoader.load(Driver.class, new URLClassLoader(jar, ClassLoader.getPlatformClassLoader()))
                .findFirst()
                .orElseThrow()
                .connect("jdbc:mariadb://127.0.0.1:" + port + "/?user=root", new Properties());
        sql("SET sql_mode = '', time_zone = '+05:45'");
    }

    @AfterAll
    static void stop() throws SQLException {
        if (admin != null) {
            admin.close();
        }
    }

    /** Gives the rows of the last statement, with a bar between their values. */
    private static List<String> sql(String... statements) throws SQLException {
        List<String> rows = new ArrayList<>();
        try (Statement statement = admin.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
            for (ResultSet result = statement.getResultSet(); result != null && result.next(); ) {
                StringJoiner row = new StringJoiner("|");
                for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                    row.add(result.getString(i));
                }
                rows.add(row.toString());
            }
        }
        return rows;
    }

    private void use(String driver) throws IOException, SQLException {
        sql("DROP DATABASE IF EXISTS shop", "CREATE DATABASE shop", "USE shop");
        String url = "jdbc:" + driver + "://127.0.0.1:" + port + "/shop?user=root";
        String jar = DRIVERS.resolve(driver + ".jar").toString();
        database = new Database("jdbc", Map.of("url", url, "driver", jar), url, new Properties());
        Files.writeString(
                home.resolve("connections.yaml"), "db: {type: jdbc, url: '%s', driver: '%s'}".formatted(url, jar));
    }

    private Invocation copy(Object... arguments) {
        return Invocation.of("copy", Invocation.words(arguments), "--home", home, "--json");
    }

    private void verified(Object... arguments) {
        Invocation run = copy(Invocation.words(arguments), "--verify");
        assertThat(run.exitCode()).as(run.out() + run.err()).isZero();
    }

    private Path csv(String text) throws IOException {
        return Files.writeString(home.resolve("rows.csv"), text);
    }

    @ParameterizedTest
    @ValueSource(strings = {"mariadb", "mysql"})
    void everyTypeGoesBothWays(String driver) throws IOException, SQLException {
        use(driver);
        sql("""
            CREATE TABLE kinds (a tinyint unsigned, b int(12) zerofill, c bigint unsigned, d tinyint(1), e bit(1), f bit(3),
            g bit(64), h year, i datetime(6), j timestamp(6) NULL, k date, l time(6), m enum('a', 'B''s'), n set('x', 'y'),
            o json, p blob, q text CHARSET utf8mb4, r float, s double, t decimal(65,30), u char(3), v uuid, w float(7,2),
            x varchar(1))""", """
            INSERT INTO kinds VALUES (255, 4294967295, ~0, 1, 1, 5, ~0, 0, '2024-09-29 03:00:00.000001',
            '2024-09-29 08:45:00.000001', '1582-10-10', '23:59:59.5', 'B''s', 'x,y', '{"a":9007199254740993}', x'00ff5c27',
            '😀\\\\ ', 1.2345678, 0.1e0 + 0.2e0, -1.5, 'a', 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', 1.1, '')""", "INSERT INTO kinds () VALUES ()", "CREATE TABLE same LIKE kinds");
        Path lines = home.resolve("kinds.jsonl");
        assertThat(copy("conn:db/kinds", lines, "--exclude=o").exitCode()).isZero();
        assertThat(Files.readAllLines(lines).get(0)).isEqualTo("""
                {"a":255,"b":4294967295,"c":18446744073709551615,"d":true,"e":true,"f":5,"g":18446744073709551615,"h":0,\
                "i":"2024-09-29 03:00:00.000001","j":"2024-09-29 03:00:00.000001+00:00","k":"1582-10-10","l":"23:59:59.5",\
                "m":"B's","n":"x,y","p":"AP9cJw==","q":"😀\\\\ ","r":1.2345678,"s":0.30000000000000004,\
                "t":-1.500000000000000000000000000000,"u":"a","v":"a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11","w":1.1,"x":""}""");

        Scripts.Script script =
                new Scripts.Script("SELECT i, j, CAST(k AS DATETIME), h FROM kinds WHERE j = ?", List.of(MOMENT));
        assertThat(Scripts.run(database.connection(), List.of(script), 9).get(0).rows())
                .containsExactly(List.of(
                        LocalDateTime.ofInstant(MOMENT, ZoneOffset.UTC),
                        MOMENT,
                        LocalDateTime.of(1582, 10, 10, 0, 0),
                        0L));

        verified("conn:db/kinds", "conn:db/same", "--cast=o=variant");
        assertThat(sql("SELECT count(*) FROM (SELECT * FROM kinds UNION SELECT * FROM same) t"))
                .containsExactly("2");
        verified("conn:db/kinds", "conn:db/made", "--cast=o=variant");
        assertThat(sql("SELECT CAST(i AS CHAR), unix_timestamp(j), g FROM made WHERE a"))
                .containsExactly("2024-09-29 03:00:00.000001|1727578800.000001|18446744073709551615");
        verified("conn:db/kinds", "conn:db/same", "--mode=delete", "--key=c,f,i,j,l,m,p,q,r,v", "--exclude=o");
        assertThat(sql("SELECT 1 FROM same")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"mariadb", "mysql"})
    void whatWouldChangeIsRefused(String driver) throws IOException, SQLException {
        use(driver);
        for (String stored : List.of(
                "date|0000-00-00",
                "datetime|2024-02-00 00:00:00",
                "timestamp|0000-00-00 00:00:00",
                "time|24:00:00",
                "time|-01:00:00",
                "tinyint(1)|5")) {
            String[] parts = stored.split("\\|");
            sql("CREATE OR REPLACE TABLE t (v " + parts[0] + ")", "INSERT INTO t VALUES ('" + parts[1] + "')");
            assertThat(copy("conn:db/t", home.resolve("t.csv")).out())
                    .contains("UNSUPPORTED_SCHEMA", "v holds " + parts[1]);
        }
        for (String given : List.of(
                "varchar(2)|abc",
                "char(3)|a ",
                "tinytext CHARSET utf8mb4|" + "é".repeat(127) + "  ",
                "text CHARSET latin1|😀",
                "enum('a')|A",
                "enum('a')|1",
                "set('x', 'y')|y,x",
                "int unsigned|-1",
                "mediumint|8388608",
                "bit(3)|8",
                "year|24",
                "float(7,2)|1.125",
                "datetime|2024-01-01T00:00:00.5",
                "timestamp NULL|2040-01-01T00:00:00Z")) {
            String[] parts = given.split("\\|");
            sql("CREATE OR REPLACE TABLE t (v " + parts[0] + ")", "INSERT INTO t VALUES (NULL)");
            assertThat(copy(csv("v\n\"" + parts[1] + "\"\n"), "conn:db/t", "--mode=truncate")
                            .out())
                    .as(given)
                    .contains("BAD_ROW");
            assertThat(sql("SELECT v FROM t")).containsExactly("null");
        }
        sql(
                "CREATE OR REPLACE TABLE t (v int) ENGINE MyISAM",
                "CREATE OR REPLACE DATABASE other",
                "CREATE TABLE other.far (v int)");
        assertThat(copy(csv("v\n1\n"), "conn:db/t").out()).contains("without transactions");
        assertThat(copy("conn:db/far", home.resolve("t.csv")).out()).contains("NOT_A_TABLE");
    }

    @ParameterizedTest
    @ValueSource(strings = {"mariadb", "mysql"})
    void everyModeTellsKeysApartWhateverTheCollation(String driver) throws IOException, SQLException {
        use(driver);
        sql("CREATE TABLE t (k varchar(9) COLLATE latin1_swedish_ci, v int, twice int AS (2 * v))");
        for (String step : List.of(
                "append|a,1;é,2|a1;é2",
                "insert|a,9;A,3|a1;é2;A3",
                "upsert|\"a \",4;é,5;e,6|a1;A3;a 4;é5;e6",
                "update|A,7;E,9|a1;a 4;é5;e6;A7",
                "delete|a,0;e,0|a 4;é5;A7",
                "overwrite|b,1|b1",
                "truncate|c,1|c1",
                "recreate|d,1|d1",
                "upsert|\"d \",2|d1;d 2")) {
            String[] parts = step.split("\\|");
            verified(csv("k,v\n" + parts[1].replace(';', '\n')), "conn:db/t", "--key=k", "--mode", parts[0]);
            assertThat(sql("SELECT concat(k, v) FROM t ORDER BY v")).as(step).containsExactly(parts[2].split(";"));
        }
        verified(csv("k,v,more\nd,1,2\n"), "conn:db/t", "--key=k", "--mode=upsert", "--allow-drift");
        assertThat(copy("conn:db/t", home.resolve("d.csv"), "--where=k = 'd' OR k = 'D '")
                        .json())
                .containsEntry("rows_written", 1L);

        sql("CREATE TABLE one (k varchar(9) PRIMARY KEY, v int)", "INSERT INTO one VALUES ('a', 1)");
        assertThat(copy(csv("k,v\na,2\nA,3\n"), "conn:db/one", "--key=k", "--mode=upsert")
                        .error())
                .containsEntry("code", "DUPLICATE_KEY");
        assertThat(sql("SELECT * FROM one")).containsExactly("a|1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"mariadb", "mysql"})
    void aWatermarkBringsEachRowOnce(String driver) throws IOException, SQLException {
        use(driver);
        sql("CREATE TABLE events (id int, at timestamp(6) NULL)");
        for (int id = 1; id <= 3; id++) {
            sql("INSERT INTO events VALUES (%d, '2024-09-29 03:00:00.00000%d')".formatted(id, id / 2));
            verified("conn:db/events", "conn:db/copied", "--incremental", "--watermark=at");
        }
        assertThat(sql("SELECT id FROM copied JOIN events USING (id, at)")).containsExactlyInAnyOrder("1", "2", "3");
        assertThat(Invocation.of("compare", "conn:db/events", "conn:db/copied", "--home", home, "--json")
                        .json())
                .containsEntry("status", "pass_clean");
    }

    @Test
    void aCopyThatWaitsForItselfEndsWithOneError() throws IOException, SQLException {
        use("mariadb");
        sql("CREATE TABLE own AS SELECT 1 AS v", "SET GLOBAL innodb_lock_wait_timeout = 0");
        try {
            Process process = Invocation.process(
                            "copy", "conn:db/own", "conn:db/own", "--mode=recreate", "--home", home)
                    .start();
            assertThat(process.errorReader().lines()).first().asString().startsWith("Error BUSY");
            process.onExit().join();
        } finally {
            sql("SET GLOBAL innodb_lock_wait_timeout = DEFAULT");
        }
        assertThat(sql("SHOW TABLES")).containsExactly("own");
        assertThat(sql("SELECT v FROM own")).containsExactly("1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"mariadb", "mysql"})
    void rowsAreNotHeldInMemory(String driver) throws IOException, InterruptedException, SQLException {
        use(driver);
        sql("CREATE VIEW large AS SELECT seq, repeat('x', 10000) AS filler FROM seq_1_to_15000");
        ProcessBuilder small = Invocation.process(
                "copy", "conn:db/large", home.resolve("last.csv"), "--where=seq = 15000", "--home", home);
        small.command().add(1, "-Xmx128m");
        Process process = small.redirectErrorStream(true)
                .redirectOutput(home.resolve("log").toFile())
                .start();
        assertThat(process.waitFor()).as(Files.readString(home.resolve("log"))).isZero();
        assertThat(home.resolve("last.csv")).content().contains("15000,xxx");
    }

    @ParameterizedTest
    @ValueSource(strings = {"mariadb", "mysql"})
    void harmsNeitherItsSourceNorATableThatRefersToItsSink(String driver) throws IOException, SQLException {
        use(driver);
        sql(
                "CREATE TABLE parent (id int PRIMARY KEY, boss int, FOREIGN KEY (boss) REFERENCES parent (id) ON DELETE CASCADE)",
                "CREATE TABLE child (id int, FOREIGN KEY (id) REFERENCES parent (id) ON DELETE CASCADE)",
                "INSERT INTO parent VALUES (1, 1)",
                "INSERT INTO child VALUES (1)");
        Path rows = csv("id,boss\n2,\n");

        assertThat(copy(rows, "conn:db/parent", "--mode=overwrite").error()).containsEntry("code", "IN_USE");
        assertThat(copy("conn:db/child", "conn:db/shop.child", "--incremental", "--watermark=id")
                        .out())
                .contains("The source is the sink");
        assertThat(sql("SELECT * FROM child")).containsExactly("1");

        sql("DELETE FROM child");
        verified(rows, "conn:db/parent", "--mode=overwrite");
    }
}
