package dev.firth.rows.jdbc;

import static dev.firth.rows.jdbc.Checks.assertFails;
import static dev.firth.rows.jdbc.SnowflakeLoads.PAIR;
import static dev.firth.rows.jdbc.SnowflakeLoads.append;
import static dev.firth.rows.jdbc.SnowflakeLoads.load;
import static dev.firth.rows.jdbc.SnowflakeLoads.pair;
import static dev.firth.rows.jdbc.SnowflakeLoads.pairs;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.ColumnType.Kind;
import dev.firth.rows.Source;
import dev.firth.rows.Variant;
import dev.firth.rows.Vector;
import dev.firth.rows.servers.Database;
import dev.firth.rows.servers.snowflake.SnowflakeStandIn;
import dev.firth.rows.sink.Action;
import dev.firth.rows.sink.LoadPlan;
import dev.firth.rows.sink.Sink;
import dev.firth.rows.sink.SinkColumn;
import dev.firth.rows.sink.Start;
import dev.firth.storage.ErrorCode;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SnowflakeSinkTest {
    private static final LoadPlan APPENDING = LoadPlan.appending(Start.KEEP, PAIR);

    private final SnowflakeStandIn server = new SnowflakeStandIn();
    private final Database database = server.database();

    @BeforeEach
    void fill() {
        database.execute("CREATE TABLE t (k NUMBER(9,0), v VARCHAR(5))", "INSERT INTO t VALUES (1, 'old')");
    }

    @AfterEach
    void stop() throws SQLException {
        server.close();
    }

    private Sink sink(String table, String... settings) {
        return SnowflakeLoads.sink(database, table, settings);
    }

    private static LoadPlan scripted(String script) {
        return new LoadPlan(Start.KEEP, PAIR, List.of(), Set.of(Action.APPEND), script, null);
    }

    @Test
    void everyTypeComesBackWholeByBothWays() throws IOException {
        record Case(ColumnType type, Object low, Object high) {}
        List<Case> cases = List.of(
                new Case(ColumnType.BOOLEAN, false, true),
                new Case(ColumnType.LONG, Long.MIN_VALUE, Long.MAX_VALUE),
                new Case(ColumnType.of(Kind.INTEGER, 8), -128L, 127L),
                new Case(
                        ColumnType.decimal(38, 10),
                        new BigDecimal("-" + "9".repeat(28) + ".9999999999"),
                        new BigDecimal("0.0000000001")),
                new Case(ColumnType.FLOAT, 0.1f, Float.NaN),
                new Case(ColumnType.DOUBLE, -0.0, 0.1 + 0.2),
                new Case(ColumnType.DOUBLE, Double.NEGATIVE_INFINITY, Double.MIN_VALUE),
                new Case(ColumnType.STRING, "", "\\N"),
                new Case(ColumnType.STRING, " it's \"\u0130\"\n\ud83d\ude00 ", "NULL"),
                new Case(ColumnType.BINARY, new byte[0], new byte[] {0, -1}),
                new Case(ColumnType.DATE, LocalDate.of(1, 1, 1), LocalDate.of(1582, 10, 10)),
                new Case(ColumnType.of(Kind.TIME, 9), LocalTime.MIN, LocalTime.MAX),
                new Case(
                        ColumnType.TIMESTAMP,
                        LocalDateTime.parse("1969-12-31T23:59:59.999999"),
                        LocalDateTime.parse("2024-09-29T03:00:00.000001")),
                new Case(
                        ColumnType.of(Kind.TIMESTAMP, 9),
                        LocalDateTime.parse("0001-01-01T00:00:00.000000001"),
                        LocalDateTime.parse("9999-12-31T23:59:59.999999999")),
                new Case(
                        ColumnType.INSTANT,
                        Instant.ofEpochSecond(0, -1000),
                        Instant.parse("9999-12-31T23:59:59.999999Z")),
                new Case(ColumnType.of(Kind.INSTANT, 9), Instant.ofEpochSecond(0, -1), Instant.ofEpochSecond(1, 1)),
                new Case(
                        ColumnType.VARIANT,
                        new Variant(null),
                        Variant.parse("{\"a\":[1,\"x\",0.000000012345678901234567890]}")));
        Object[] low = cases.stream().map(Case::low).toArray();
        Object[] high = cases.stream().map(Case::high).toArray();
        try (Sink sink = sink("\"it's.new\"")) {
            assertThat(sink.columns()).isNull();
            List<SinkColumn> columns = new ArrayList<>();
            cases.forEach(one -> columns.add(sink.define(new Column("a \"" + columns.size(), one.type))));
            assertThat(append(sink, LoadPlan.appending(Start.KEEP, columns), low, high, new Object[low.length])
                            .inserted())
                    .isEqualTo(3);
        }
        UnaryOperator<Object> wide = value -> value instanceof Long whole
                ? BigDecimal.valueOf(whole)
                : value instanceof Float narrow ? (Object) narrow.doubleValue() : value;
        for (boolean staged : List.of(false, true)) {
            try (Source source = database.table("\"it's.new\"")) {
                if (staged) {
                    ((SnowflakeSource) source)
                            .stage(SnowflakeOptions.parse(Map.of("route", "staged")), null, source.columns(), null);
                }
                assertThat(Database.rows(source))
                        .containsExactly(
                                Stream.of(low).map(wide).toArray(),
                                Stream.of(high).map(wide).toArray(),
                                new Object[low.length]);
            }
        }
        assertThat(server.statements()).filteredOn(sql -> sql.startsWith("GET")).hasSize(3);
        assertThat(server.objects()).containsExactlyInAnyOrder("T", "it's.new");
    }

    @Test
    void columnsTellWhatTheyCannotHold() {
        database.execute("CREATE TABLE l (s VARCHAR(2) NOT NULL, b BINARY(1), at TIMESTAMP_TZ(3), o OBJECT,"
                + " v VARIANT, n INT DEFAULT 7, g GEOGRAPHY)");
        try (Sink sink = sink("l")) {
            List<SinkColumn> columns = sink.columns();
            assertThat(columns)
                    .map(column -> column.type() + (column.required() ? "!" : "") + (column.hasDefault() ? "=" : ""))
                    .containsExactly(
                            "string!", "binary", "timestamp(3)", "variant", "variant", "decimal(38,0)=", "GEOGRAPHY");
            BiFunction<Integer, Object, String> objection =
                    (position, value) -> columns.get(position).limit().objection(new Vector.Constant(value), 0);
            assertThat(objection.apply(0, "\ud83d\ude00\ud83d\ude00")).isNull();
            assertThat(objection.apply(0, "abc")).isEqualTo("is longer than 2 characters");
            assertThat(objection.apply(0, new byte[] {-1})).isEqualTo("is not UTF-8");
            assertThat(objection.apply(1, new byte[2])).isEqualTo("is longer than 1 bytes");
            assertThat(objection.apply(2, Instant.MAX)).contains("9999");
            assertThat(objection.apply(3, Variant.parse("[]"))).isEqualTo("is no JSON object");
            assertThat(objection.apply(4, Variant.parse("[1e300, 1e-300, 1" + "0".repeat(50) + "]")))
                    .isNull();
            assertThat(objection.apply(4, Variant.parse("{\"a\":[" + "7".repeat(39) + "]}")))
                    .contains("round");
            assertFails(
                    ErrorCode.UNSUPPORTED_SCHEMA,
                    "GEOGRAPHY",
                    () -> sink.begin(LoadPlan.appending(Start.KEEP, columns)));
            assertFails(
                    ErrorCode.UNSUPPORTED_SCHEMA,
                    "cannot hold",
                    () -> sink.define(new Column("n", ColumnType.decimal(39, 0))));
            assertThat(sink.define(new Column("n", ColumnType.list(ColumnType.INT)))
                            .type())
                    .isEqualTo(ColumnType.VARIANT);
        }
        assertFails(ErrorCode.NOT_A_TABLE, "no database and schema", () -> sink("nowhere.t"));
    }

    @Test
    void columnsAreAddedAndWidened() {
        try (Sink sink = sink("t")) {
            SinkColumn key = sink.columns().get(0);
            assertThat(sink.widens(key, ColumnType.decimal(12, 1))).isFalse();
            assertThat(sink.widens(key, ColumnType.LONG)).isTrue();
            List<SinkColumn> columns =
                    List.of(SinkColumn.of("K", ColumnType.LONG), SinkColumn.of("new", ColumnType.BOOLEAN));
            append(sink, LoadPlan.appending(Start.KEEP, columns), new Object[] {Long.MAX_VALUE, true});
        }
        assertThat(server.rows("SELECT * FROM t")).hasToString("[[1, old, null], [9223372036854775807, null, 1]]");
    }

    @Test
    void aRecreatedTableKeepsItsGrants() throws IOException {
        database.execute("GRANT SELECT ON t TO ROLE analyst");
        try (Sink sink = sink("t")) {
            append(sink, LoadPlan.appending(Start.RECREATE, PAIR), pair(2, "longer than five"));
        }
        assertThat(pairs(server)).containsExactly("2=longer than five");
        assertThat(server.rows("SHOW GRANTS ON TABLE t")).containsExactly(List.of("analyst"));
        assertThat(server.objects()).containsExactly("T");
    }

    @Test
    void keysMatchByTheirBytes() {
        database.execute("CREATE TABLE c (k NUMBER(9,0), v VARCHAR COLLATE 'en-ci')", "INSERT INTO c VALUES (1, 'a')");
        try (Sink sink = sink("c")) {
            LoadPlan plan = new LoadPlan(Start.KEEP, PAIR, List.of(1), Set.of(Action.UPSERT), null, null);
            assertThat(load(sink, plan, Map.of(Action.UPSERT, List.<Object[]>of(pair(2, "A"))), null)
                            .inserted())
                    .isOne();
        }
    }

    @Test
    void aScriptIsPartOfTheLoadUnlessItWouldCommit() {
        try (Sink sink = sink("t")) {
            assertFails(
                    ErrorCode.QUERY_REFUSED,
                    "too long",
                    () -> append(sink, scripted("TRUNCATE TABLE t;"), pair(2, "too long")));
            assertThat(pairs(server)).containsExactly("1=old");
            assertThat(append(sink, scripted("UPDATE t SET v = 'a;b'"), pair(2, "new"))
                            .warnings())
                    .isEmpty();
            assertThat(pairs(server)).containsExactly("1=a;b", "2=new");
            assertThat(append(sink, scripted("CREATE OR REPLACE TABLE t (k INT)"), pair(3, "own"))
                            .warnings())
                    .singleElement()
                    .asString()
                    .contains("committed by itself");
            assertThat(pairs(server)).containsExactly("3=own");
        }
        try (Sink sink = sink("t")) {
            LoadPlan plan = new LoadPlan(
                    Start.KEEP,
                    sink.columns(),
                    List.of(),
                    Set.of(Action.APPEND),
                    "CREATE OR REPLACE TABLE t (k FLOAT)",
                    null);
            assertFails(ErrorCode.SCHEMA_DRIFT, "has made K", () -> append(sink, plan, pair(4, "x")));
        }
    }

    @Test
    void lostRowsFailTheLoadUnlessAnOptionAllowsThem() {
        server.alter(sql -> sql.replace("ABORT_STATEMENT", "CONTINUE"));
        try (Sink sink = sink("t")) {
            assertFails(
                    ErrorCode.DATABASE_FAILED,
                    "loaded 1 rows from files that hold 2",
                    () -> append(sink, APPENDING, pair(2, "a"), pair(3, "too long")));
        }
        assertThat(pairs(server)).containsExactly("1=old");
        try (Sink sink = sink("t", "copy.on_error='continue'", "format.DATE_FORMAT=DD/MM/YYYY")) {
            assertThat(append(sink, APPENDING, pair(2, "a"), pair(3, "too long"))
                            .warnings())
                    .satisfiesExactly(
                            warning -> assertThat(warning).contains("DATE_FORMAT has no effect"),
                            warning -> assertThat(warning).contains("left out 1 of 2 rows", "too long"));
        }
        try (Sink sink = sink("t", "copy.TRUNCATECOLUMNS=true", "format.NULL_IF=n/a")) {
            assertThat(sink.columns().get(1).limit().objection(new Vector.Constant("too long"), 0))
                    .isNull();
            assertThat(append(sink, APPENDING, pair(3, "too long"), pair(4, "n/a"))
                            .warnings())
                    .singleElement()
                    .asString()
                    .contains("cuts");
        }
        assertThat(pairs(server)).containsExactly("1=old", "2=a", "3=too l", "4=null");
    }

    @Test
    void aLongCursorComesBackAndGoesWithItsTable() {
        String cursor = "{\"a\":'\\\n?\t".repeat(25_000);
        LoadPlan plan = new LoadPlan(Start.KEEP, PAIR, List.of(), Set.of(Action.APPEND), null, "s");
        try (Sink sink = sink("t")) {
            load(sink, plan, Map.of(), cursor);
        }
        try (Sink sink = sink("t")) {
            assertThat(sink.cursor("s")).isEqualTo(cursor);
            assertThat(sink.cursor("other")).isNull();
        }
        database.execute("UPDATE firth_cursors SET version = 2");
        try (Sink sink = sink("t")) {
            assertFails(ErrorCode.STATE_UNUSABLE, "version 2", () -> sink.cursor("s"));
        }
        database.execute("CREATE OR REPLACE TABLE t (k INT)");
        try (Sink sink = sink("t")) {
            assertThat(sink.cursor("s")).isNull();
        }
    }

    @Test
    void aNamedStageLosesOnlyTheFilesOfDeadRuns(@TempDir Path folder) throws IOException {
        database.execute("CREATE STAGE mine");
        String live = SnowflakeRuns.next();
        Path file = Files.writeString(folder.resolve("left"), "x");
        for (String run : List.of(
                live,
                SnowflakeRuns.name(Instant.now(), Integer.MAX_VALUE),
                SnowflakeRuns.name(Instant.EPOCH, ProcessHandle.current().pid()))) {
            String put = "PUT 'file://" + file + "' '@mine/_firth-staging/" + run + "/'";
            Scripts.run(database.connection(), List.of(new Scripts.Script(put, List.of())), 1);
        }
        try (Sink sink = sink("t", "stage=@mine")) {
            append(sink, APPENDING, pair(2, "a"));
            assertFails(ErrorCode.QUERY_REFUSED, "too long", () -> append(sink, APPENDING, pair(2, "too long")));
        }
        assertThat(server.objects())
                .filteredOn(name -> !name.equals("T"))
                .singleElement()
                .asString()
                .contains(live);
        try (Sink sink = sink("t", "stage=\"mine\"")) {
            assertFails(ErrorCode.NO_SUCH_OBJECT, "no stage", () -> sink.begin(APPENDING));
        }
    }

    @Test
    void aPlanWritesNothingAndCanBeHadOffline() {
        LoadPlan plan = new LoadPlan(Start.TRUNCATE, PAIR, List.of(0), Set.of(Action.UPSERT), null, "s");
        try (Sink sink = sink("t")) {
            assertThat(sink.describe(plan))
                    .map(sql -> sql.split(" ")[0])
                    .containsSubsequence(
                            "CREATE", "PUT", "COPY", "BEGIN", "TRUNCATE", "MERGE", "INSERT", "COMMIT", "DROP");
        }
        assertThat(server.statements()).allMatch(sql -> sql.matches("(?i)(SELECT|SHOW|DESCRIBE|ROLLBACK).*"));
        server.logins().clear();
        try (Sink sink = sink("t", "offline=true")) {
            assertThat(String.join("\n", sink.describe(plan)))
                    .contains("has not connected", "RENAME TO \"SALES\".\"PUBLIC\".\"T\"");
            assertFails(ErrorCode.USAGE, "only for a dry run", () -> sink.begin(plan));
        }
        assertThat(server.logins()).isEmpty();
    }

    @Test
    void knowsItsOwnTableByAnySpelling() {
        try (Sink same = sink("sales.public.T");
                Sink other = sink("u");
                Source source = database.table("t")) {
            assertThat(same.isReadBy(source)).isTrue();
            assertThat(other.isReadBy(source)).isFalse();
        }
    }
}
