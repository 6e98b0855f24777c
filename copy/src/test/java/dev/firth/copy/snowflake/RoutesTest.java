package dev.firth.copy.snowflake;

import static dev.firth.copy.snowflake.FolderStore.ROOT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.firth.copy.Copy;
import dev.firth.copy.CopyOptions;
import dev.firth.copy.CopyReport;
import dev.firth.copy.Increment;
import dev.firth.copy.Mode;
import dev.firth.formats.Json;
import dev.firth.rows.ReadOptions;
import dev.firth.rows.address.Tables;
import dev.firth.rows.servers.Database;
import dev.firth.rows.servers.snowflake.SnowflakeStandIn;
import dev.firth.rows.sink.WriteOptions;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectInfo;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Whole copies between the stand-in and a folder that plays a container. */
class RoutesTest {
    private static final String TABLE = "conn:db/t";
    private static final String INTEGRATION = "storage-integration=lake";
    private static final Path PYTHON = Path.of("../.tools/sqlglot/bin/python");

    private final SnowflakeStandIn server = new SnowflakeStandIn();
    private final Database database = server.database();
    private Path bucket;
    private Path local;
    private FolderStore store;

    @BeforeEach
    void mount(@TempDir Path folder) throws IOException {
        bucket = Files.createDirectory(folder.resolve("bucket"));
        local = Files.createDirectory(folder.resolve("local"));
        store = new FolderStore(bucket);
        server.mount(FolderStore.URL, bucket, "LAKE");
    }

    @AfterEach
    void stop() throws SQLException {
        server.close();
    }

    private CopyReport copy(String from, String to, CopyOptions options, String... settings) {
        Map<String, String> named = new TreeMap<>();
        Stream.of(settings).forEach(setting -> named.put(setting.split("=", 2)[0], setting.split("=", 2)[1]));
        try (Tables tables = new Tables(store, name -> database.connection())) {
            return Copy.run(tables, from, to, options.snowflake(named));
        }
    }

    private static CopyOptions proven(Mode mode) {
        return new CopyOptions().mode(mode).verify(true);
    }

    private static CopyOptions as(String format, String... settings) {
        Map<String, String> named = new TreeMap<>();
        Stream.of(settings).forEach(setting -> named.put(setting.split("=", 2)[0], setting.split("=", 2)[1]));
        return proven(Mode.OVERWRITE).writing(new WriteOptions(format, named, List.of(), false, 0));
    }

    private static void assertProven(CopyReport report, String route, long rows) {
        assertThat(report.route()).as(report.plan().toString()).isEqualTo(route);
        assertThat(report.rowsWritten()).isEqualTo(rows);
        assertThat(report.proof()).isNotNull();
        assertThat(report.exitCode()).as(report.proof().toString()).isZero();
    }

    private void write(String path, String text) throws IOException {
        Files.createDirectories(bucket.resolve(path).getParent());
        Files.writeString(bucket.resolve(path), text);
    }

    private void parquet(String path, String query, String compression) throws SQLException, IOException {
        Files.createDirectories(bucket.resolve(path).getParent());
        try (java.sql.Connection duck = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = duck.createStatement()) {
            statement.execute(
                    "COPY (" + query + ") TO '" + bucket.resolve(path) + "' (COMPRESSION " + compression + ")");
        }
    }

    private List<String> staged() {
        return store.listTree(Location.parse(ROOT)).stream()
                .map(file -> file.location().key())
                .filter(name -> name.contains("_firth-staging"))
                .toList();
    }

    private String obstacle(String from, String to, CopyOptions options) {
        CopyReport report = copy(from, to, options.dryRun(true), INTEGRATION);
        assertThat(report.route()).isNotEqualTo("direct");
        return report.plan().stream()
                .filter(step -> step.contains("not direct"))
                .findFirst()
                .orElseThrow();
    }

    @Test
    void parquetIsLoadedWhereItIs() throws Exception {
        String rows =
                "SELECT range AS id, 1.25::DECIMAL(9,2) AS \"it's\", '\\N' AS s, 'a'::BLOB AS b, 0.1::DOUBLE + 0.2 AS d,"
                        + " DATE '1500-01-01' AS day, TIMESTAMP '2024-09-29 03:00:00.000001' AS wall,"
                        + " TIMESTAMPTZ '1969-12-31 23:59:59.5+00' AS seen FROM range(2)";
        parquet("in/a b.parquet", rows, "snappy");
        parquet("in/sub/b.parquet", rows, "uncompressed");
        assertProven(copy(ROOT + "in", TABLE, proven(null), INTEGRATION), "direct", 4);
        // Snowflake would skip files that it has loaded.
        assertThat(copy(ROOT + "in", TABLE, new CopyOptions().mode(Mode.APPEND), INTEGRATION)
                        .rowsWritten())
                .isEqualTo(4);
        CopyReport skipped =
                copy(ROOT + "in", TABLE, new CopyOptions().mode(Mode.APPEND), INTEGRATION, "copy.FORCE=false");
        assertThat(skipped.rowsRejected()).isEqualTo(4);
        assertThat(server.statements()).noneMatch(sql -> sql.startsWith("PUT"));
        assertThat(server.objects()).containsExactly("T");

        database.execute("CREATE TABLE narrow (n NUMBER(9,1))");
        parquet("n/a.parquet", "SELECT 1.25 AS n", "snappy");
        parquet("z/a.parquet", "SELECT 1 AS n", "zstd");
        parquet("p/k=1/a.parquet", "SELECT 1 AS n", "snappy");
        assertThat(obstacle(ROOT + "n", "conn:db/narrow", proven(null))).contains("could change a value of n");
        assertThat(obstacle(ROOT + "z", "conn:db/u", proven(null))).contains("zstd");
        assertThat(obstacle(ROOT + "p", "conn:db/u", proven(null))).contains("lacks the column k");
        assertThat(obstacle(ROOT + "in", "conn:db/u", proven(null).exclude("s")))
                .contains("column mapping");
        assertThat(obstacle(bucket + "/in", "conn:db/u", proven(null))).contains("on this machine");
        assertThat(obstacle(ROOT + "in/*.parquet", "conn:db/u", proven(null))).contains("only some");
    }

    @Test
    void textIsLoadedDirectlyOnlyIfSnowflakeWouldReadItAlike() throws IOException {
        database.execute("CREATE TABLE t (s VARCHAR, n NUMBER(9,2), day DATE, seen TIMESTAMP_LTZ(3))");
        String header = "n;s;day;seen\n";
        write(
                "ok.csv",
                header + "1.5;\"a;\"\"b\";2024-01-31;2024-01-31T12:00:00.125+02:00\n2;\"\";;\n3;;;\n4;C:\\x;;\n");
        assertProven(copy(ROOT + "ok.csv", TABLE, proven(null), INTEGRATION), "direct", 4);
        Map<String, String> others = Map.of(
                "1,5;a;;", "spelling",
                "1;a;31/01/2024;", "spelling",
                "x;a;;", "cannot read");
        for (Map.Entry<String, String> other : others.entrySet()) {
            write("other.csv", header + other.getKey() + "\n");
            assertThat(obstacle(ROOT + "other.csv", TABLE, proven(Mode.APPEND)))
                    .as(other.getKey())
                    .contains(other.getValue());
        }
        for (String cut : List.of("1.255;a;;", "1;a;;2024-01-31 12:00:00.1255Z")) {
            write("cut.csv", header + cut + "\n");
            assertThatThrownBy(() -> copy(
                            ROOT + "cut.csv",
                            TABLE,
                            proven(Mode.APPEND),
                            INTEGRATION,
                            "copy.ON_ERROR=CONTINUE",
                            "route=direct"))
                    .hasMessageContaining("more digits");
        }
        write("docs.json", "[{\"v\": {\"a\": [1, null]}}, {\"v\": null}]");
        database.execute("CREATE TABLE docs (v VARIANT)");
        assertProven(copy(ROOT + "docs.json", "conn:db/docs", proven(null), INTEGRATION), "direct", 2);
        write("two.json", "{\"a\": 1, \"b\": 2}");
        assertThat(obstacle(ROOT + "two.json", "conn:db/u", proven(null))).contains("single VARIANT");
    }

    @Test
    void optionsPassThroughAndTheirLossesAreReported() throws IOException {
        database.execute("CREATE TABLE t (n INT, day DATE)");
        write("in/a.csv", "n,day\n1,01/02/2024\nx,03/04/2024\n");
        String[] settings = {INTEGRATION, "copy.ON_ERROR=continue", "format.DATE_FORMAT='DD/MM/YYYY'", "copy.PURGE=true"
        };
        CopyReport report = copy(ROOT + "in", TABLE, new CopyOptions(), settings);
        assertThat(List.of(report.rowsRead(), report.rowsWritten(), report.rowsRejected()))
                .containsExactly(2L, 1L, 1L);
        assertThat(report.warnings()).anyMatch(warning -> warning.contains("left out 1 of 2"));
        assertThat(server.rows("SELECT n FROM t WHERE day = '2024-02-01'")).hasSize(1);
        assertThat(bucket.resolve("in/a.csv")).exists();
        write("in/a.csv", "n,day\n1,01/02/2024\n");
        copy(ROOT + "in", TABLE, new CopyOptions().mode(Mode.APPEND), settings);
        assertThat(bucket.resolve("in/a.csv")).doesNotExist();
    }

    @Test
    void aStagedLoadGoesOnAfterBadRowsWhereSnowflakeWould() throws IOException {
        database.execute("CREATE TABLE t (n INT, s VARCHAR(2))");
        write("a.csv", "n,s\n1,a\nx,b\n3,long\n4,d,more\n5,e\n");
        CopyReport report = copy(ROOT + "a.csv", TABLE, proven(null), INTEGRATION, "copy.ON_ERROR=continue");
        assertProven(report, "staged", 2);
        assertThat(List.of(report.rowsRead(), report.rowsRejected())).containsExactly(5L, 3L);
        assertThat(report.warnings()).anyMatch(warning -> warning.contains("Bad rows were left out"));
    }

    @Test
    void documentsGoWholeBothWays() throws IOException {
        database.execute("CREATE TABLE t (v VARIANT)");
        write("in.json", "[{\"a\":1},{\"b\":[{\"c\":\"x\"}]},[1,2]]");
        ReadOptions whole = new ReadOptions(null, null, null, Map.of("document", "v"), "--read");
        assertProven(copy(ROOT + "in.json", TABLE, proven(null).reading(whole), INTEGRATION), "direct", 3);
        for (String route : List.of("direct", "staged")) {
            String file = route + ".json";
            assertProven(copy(TABLE, ROOT + file, as(null, "document=V"), INTEGRATION, "route=" + route), route, 3);
            assertThat(Files.readAllLines(bucket.resolve(file)))
                    .containsExactlyInAnyOrder("{\"a\":1}", "{\"b\":[{\"c\":\"x\"}]}", "[1,2]");
        }
        assertProven(copy(TABLE, ROOT + "a.json", as(null, "document=V", "layout=array")), "staged", 3);
        database.execute("INSERT INTO t VALUES (NULL)");
        assertThatThrownBy(() -> copy(TABLE, ROOT + "n.json", as(null, "document=V"), INTEGRATION))
                .hasMessageContaining("NULL in column V");
    }

    @Test
    void aSignatureReachesOnlySnowflake() throws IOException {
        write("in/a.csv", "n\n1\n");
        store.sas = "sv=1&sig=hunter2";
        CopyReport plan = copy(ROOT + "in", TABLE, new CopyOptions().dryRun(true));
        assertThat(String.join("\n", plan.plan()))
                .contains("AZURE_SAS_TOKEN = '****'")
                .doesNotContain("hunter2");
        assertThatThrownBy(() -> copy(ROOT + "in", TABLE, new CopyOptions()))
                .hasMessageContaining("not allowed")
                .satisfies(failure ->
                        assertThat(failure + " " + failure.getCause()).doesNotContain("hunter2"));
        server.mount(FolderStore.URL, bucket, "?" + store.sas);
        assertProven(copy(ROOT + "in", TABLE, proven(null)), "direct", 1);
    }

    @Test
    void unloadedFilesArePublishedByTheSink() throws IOException {
        database.execute(
                "CREATE TABLE t (n NUMBER(20,2), s VARCHAR, b BINARY, day DATE, yes BOOLEAN)",
                "INSERT INTO t VALUES (1.5, 'a,\"b\\\\', X'00ff', '2024-01-31', TRUE), (2, '', NULL, NULL, FALSE),"
                        + " (NULL, NULL, NULL, NULL, NULL)",
                "CREATE TABLE times AS SELECT TIMESTAMP_TZ '2024-01-01 00:00:00.123456789 +01:00' AS at",
                "CREATE TABLE floats AS SELECT CAST('0.30000000000000004' AS FLOAT) AS d",
                "CREATE TABLE docs AS SELECT PARSE_JSON('{\"a\":1.5}') AS v");
        assertProven(copy(TABLE, ROOT + "p", as("parquet"), INTEGRATION), "direct", 3);
        assertProven(copy(TABLE, ROOT + "p", as("parquet"), INTEGRATION, "copy.OVERWRITE=TRUE"), "direct", 3);
        assertProven(copy(TABLE, ROOT + "c", as("csv", "compression=gzip", "escape=\\"), INTEGRATION), "direct", 3);
        assertProven(copy("conn:db/times", ROOT + "one.csv", as(null), INTEGRATION), "direct", 1);
        assertThat(bucket.resolve("one.csv")).hasContent("AT\n2023-12-31 23:00:00.123456789+00:00");
        assertProven(copy("conn:db/docs", ROOT + "j", as("json"), INTEGRATION), "direct", 1);
        assertThat(server.statements()).noneMatch(sql -> sql.startsWith("GET"));

        assertThat(obstacle("conn:db/times", ROOT + "x", as("parquet"))).contains("cuts times");
        assertThat(obstacle("conn:db/floats", ROOT + "x", as("csv"))).contains("cuts floats");
        assertThat(obstacle(TABLE, ROOT + "x", as("csv", "encoding=utf-16be"))).contains("only in UTF-8");
        assertProven(copy("conn:db/times", ROOT + "x", as("parquet"), INTEGRATION), "staged", 1);
        database.execute("INSERT INTO docs SELECT PARSE_JSON('1.000000000000000e-01')");
        assertThat(obstacle("conn:db/docs", ROOT + "y", as("json"))).contains("cuts floats");

        List<ObjectInfo> before = store.list(Location.parse(ROOT + "p"), "");
        server.before("COPY INTO", () -> server.alter(sql -> sql.replace("DETAILED_OUTPUT = TRUE", "")));
        assertThatThrownBy(() -> copy(TABLE, ROOT + "p", as("parquet"), INTEGRATION))
                .hasMessageContaining("which files");
        assertThat(store.list(Location.parse(ROOT + "p"), "")).isEqualTo(before);
        assertThat(staged()).isEmpty();
    }

    @Test
    void aStagingPlaceIsUsedAndLeftEmpty() throws IOException {
        Path file = Files.writeString(local.resolve("a.csv"), "k,v\n1,a\n2,b\n");
        write("tmp/_firth-staging/1_00000000_1_00000000/left", "x");
        database.execute("CREATE STAGE outside URL = '" + FolderStore.URL + "' STORAGE_INTEGRATION = lake");
        String staging = "staging=" + ROOT + "tmp";
        assertProven(copy(file.toString(), TABLE, proven(null), staging, "stage=outside"), "staged", 2);
        assertProven(copy(TABLE, local + "/out.csv", proven(null).where("k > 1"), staging, INTEGRATION), "staged", 1);
        assertThat(server.statements())
                .noneMatch(sql -> sql.matches("(PUT|GET) .*"))
                .anyMatch(sql -> sql.matches("COPY INTO '@.* AT\\(TIMESTAMP.* WHERE .*"));
        server.fail("COPY INTO", 603, "XX000", "Internal error");
        assertThatThrownBy(() -> copy(file.toString(), TABLE, proven(Mode.OVERWRITE), staging, INTEGRATION))
                .hasMessageContaining("Internal error");
        assertThat(server.rows("SELECT * FROM t")).hasSize(2);
        assertThat(staged()).isEmpty();
        assertThat(copy(file.toString(), TABLE, proven(Mode.OVERWRITE), staging).plan())
                .anyMatch(step -> step.startsWith("The files go to an internal stage"));
    }

    @Test
    void rowsThatCannotBeStagedComeAsAResultSet() {
        database.execute("CREATE TABLE t AS SELECT 'a' AS s");
        server.fail("CREATE TEMPORARY STAGE", 3001, "42501", "Insufficient privileges");
        CopyReport report = copy(TABLE, local + "/a.csv", proven(null));
        assertProven(report, "staged", 1);
        assertThat(report.warnings()).anyMatch(warning -> warning.contains("result set"));
        ReadOptions ordered = new ReadOptions(null, "SELECT s FROM t ORDER BY s", null, Map.of(), "--read");
        assertProven(copy("conn:db", local + "/b.csv", proven(null).reading(ordered)), "streamed", 1);
    }

    @Test
    void changesReachAnotherTable() {
        database.execute(
                "CREATE TABLE t (k INT, v VARCHAR)",
                "ALTER TABLE t SET CHANGE_TRACKING = TRUE",
                "INSERT INTO t VALUES (1, 'a'), (2, 'b')");
        Supplier<CopyReport> run =
                () -> copy(TABLE, "conn:db/u", proven(Mode.UPSERT).key("k").incremental(Increment.NET));
        assertProven(run.get(), "staged", 2);
        database.execute(
                "UPDATE t SET v = 'x' WHERE k = 1", "DELETE FROM t WHERE k = 2", "INSERT INTO t VALUES (3, 'c')");
        assertProven(run.get(), "staged", 2);
        assertThat(run.get().outcome()).isEqualTo(CopyReport.Outcome.NO_NEW_DATA);
        assertThat(server.rows("SELECT * FROM u ORDER BY k")).hasToString("[[1, x], [3, c]]");
    }

    @Test
    void settingsThatCannotBeMetAreRefused() throws IOException {
        String file = Files.writeString(local.resolve("a.csv"), "k\n1\n").toString();
        assertThatThrownBy(() -> copy(file, local + "/b.csv", new CopyOptions(), INTEGRATION))
                .hasMessageContaining("Neither side is Snowflake");
        assertThatThrownBy(() -> copy(file, TABLE, new CopyOptions(), "route=direct"))
                .hasMessageContaining("cannot be direct, because Snowflake cannot reach");
        server.logins().clear();
        assertThat(copy(file, TABLE, new CopyOptions().dryRun(true), "offline=true")
                        .plan())
                .anyMatch(step -> step.startsWith("COPY INTO"));
        assertThat(server.logins()).isEmpty();
    }

    /** Dry runs give the rarer statements, from the same code that would send them. */
    @Test
    @Tag("engines")
    void sqlglotReadsEveryKindOfStatement() throws Exception {
        assumeTrue(Files.exists(PYTHON), ".ci/install-sqlglot has not installed sqlglot");
        changesReachAnotherTable();
        database.execute(
                "CREATE STAGE mine",
                "CREATE TABLE \"it's\" (n NUMBER(1,0), b BOOLEAN, d FLOAT, \"a \"\"b\" VARCHAR COLLATE 'en-ci', y BINARY,"
                        + " day DATE, clock TIME, wall TIMESTAMP_NTZ, seen TIMESTAMP_TZ(3), doc VARIANT, o OBJECT)",
                "CREATE TABLE docs (v ARRAY)");
        write("a.csv", "n,extra\n123.0,2024-01-31\n");
        write("a.json", "{\"v\": [1]}");
        parquet("a.parquet", "SELECT TIME '01:00:00' AS t", "snappy");
        String odd = "conn:db/it's";
        Supplier<CopyOptions> dry = () -> new CopyOptions().dryRun(true);
        List<CopyReport> plans = new ArrayList<>(List.of(
                copy(odd, odd, dry.get().mode(Mode.UPSERT).key("a \"b"), "stage=mine"),
                copy(odd, odd, dry.get().mode(Mode.RECREATE)),
                copy(TABLE, odd, dry.get().mode(Mode.TRUNCATE).rename("k", "n").allowDrift(true)),
                copy(ROOT + "a.csv", "conn:db/x", dry.get(), INTEGRATION, "copy.ON_ERROR=SKIP_FILE_3%"),
                copy(ROOT + "a.json", "conn:db/docs", dry.get().mode(Mode.OVERWRITE), INTEGRATION),
                copy("conn:db/docs", ROOT + "b.json", dry.get(), INTEGRATION),
                copy(TABLE, ROOT + "b.csv", dry.get(), INTEGRATION)));
        store.sas = "sig=x";
        plans.add(copy(ROOT + "a.parquet", "conn:db/x", dry.get()));
        Set<String> statements = new TreeSet<>(server.statements());
        plans.forEach(report -> report.plan().stream()
                .filter(step -> step.matches("(?s)[A-Z]{3,}( [^-]|$).*") && !step.contains(" -> "))
                .forEach(statements::add));
        assertThat(String.join("\n", statements))
                .contains(
                        "SWAP WITH",
                        "SET DATA TYPE",
                        "ADD COLUMN",
                        "CHANGES(",
                        "MERGE",
                        "SAS_TOKEN",
                        "TYPE = JSON",
                        "LIST ");
        Path file = Files.writeString(local.resolve("sql.json"), Json.write(statements));
        Process parser = new ProcessBuilder(
                        PYTHON.toString(), "../parity/src/test/resources/parse_sql.py", "snowflake", file.toString())
                .redirectError(local.resolve("log").toFile())
                .start();
        List<String> unchecked = parser.inputReader(UTF_8).lines().toList();
        assertThat(parser.waitFor()).as(Files.readString(local.resolve("log"))).isZero();
        assertThat(unchecked).isNotEmpty().allMatch(sql -> sql.startsWith("REMOVE "));
    }
}
