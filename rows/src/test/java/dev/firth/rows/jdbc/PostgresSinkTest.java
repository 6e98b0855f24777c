package dev.firth.rows.jdbc;

import static dev.firth.rows.jdbc.Checks.assertFails;
import static dev.firth.rows.jdbc.Loads.objection;
import static dev.firth.rows.jdbc.Loads.open;
import static dev.firth.rows.jdbc.Loads.plan;
import static dev.firth.rows.jdbc.Loads.row;
import static dev.firth.rows.jdbc.Loads.run;
import static dev.firth.rows.jdbc.Loads.sql;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.Source;
import dev.firth.rows.Variant;
import dev.firth.rows.Vector;
import dev.firth.rows.servers.Database;
import dev.firth.rows.servers.PostgresServer;
import dev.firth.rows.sink.Action;
import dev.firth.rows.sink.LoadPlan;
import dev.firth.rows.sink.Sink;
import dev.firth.rows.sink.SinkColumn;
import dev.firth.rows.sink.Start;
import dev.firth.storage.ErrorCode;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class PostgresSinkTest extends SinkContract {
    private static final Database DB = PostgresServer.shared().newDatabase();

    @Override
    Database database() {
        return DB;
    }

    @Test
    void tellsExactlyWhatAColumnHolds() {
        DB.execute(
                "CREATE TYPE tint AS ENUM ('red')",
                "CREATE DOMAIN code AS varchar(3) NOT NULL DEFAULT 'x'",
                "CREATE TABLE exact (a code, b timestamp(2), c numeric(5,1), d tint, e uuid, f int[][], g jsonb, h interval,"
                        + " i date, j int GENERATED ALWAYS AS (1) STORED)");
        try (Sink sink = open(DB, "exact")) {
            List<SinkColumn> all = sink.columns();
            assertThat(all.stream().map(column -> column.type().toString()).collect(Collectors.joining(" ")))
                    .isEqualTo(
                            "string timestamp_ntz(2) decimal(5,1) string string array<array<int>> variant string date");
            assertThat(all.get(0).required() && all.get(0).hasDefault()).isTrue();
            for (String text : List.of("abc", "é😀é", "", "abc ", "a\0", "long text with a \0 in it")) {
                byte[] bytes = ("_" + text).getBytes(UTF_8);
                Vector packed =
                        new Vector.Slices(ColumnType.STRING, bytes, new int[] {1}, new int[] {bytes.length - 1});
                assertThat(all.get(0).limit().objection(packed, 0)).isEqualTo(objection(all.get(0), text));
                assertThat(objection(all.get(0), text) == null).isEqualTo(!text.contains(" ") && !text.contains("\0"));
            }
            assertThat(objection(all.get(0), new byte[] {-1})).contains("UTF-8");
            assertThat(objection(all.get(0), "\uD800")).contains("surrogate");
            assertThat(objection(all.get(2), Double.POSITIVE_INFINITY)).contains("infinite");
            assertThat(objection(all.get(3), "blue")).contains("tint");
            assertThat(objection(all.get(4), "1")).contains("UUID");
            assertThat(objection(all.get(5), List.of(List.of(1L), List.of()))).contains("rectangle");
            assertThat(objection(all.get(6), Variant.parse("{\"a\": [\"\\u0000\"]}")))
                    .contains("NUL");
            assertThat(objection(all.get(7), "1.0000001 s")).contains("rounded");
            assertThat(objection(all.get(8), LocalDate.of(-4713, 11, 23))).contains("years");
            assertFails(
                    ErrorCode.UNSUPPORTED_SCHEMA,
                    "63 bytes",
                    () -> sink.define(new Column("é".repeat(32), ColumnType.INT)));
            assertFails(
                    ErrorCode.UNSUPPORTED_SCHEMA,
                    "generated",
                    () -> sink.describe(LoadPlan.appending(Start.KEEP, List.of(SinkColumn.of("j", ColumnType.INT)))));
        }
        assertFails(ErrorCode.UNSUPPORTED_SCHEMA, "63 bytes", () -> open(DB, "t".repeat(64)));
    }

    @Test
    void castsWhatHasNoBinaryFormAndFindsRowsByIt() {
        DB.execute("CREATE TABLE spelt (a inet, b interval(0), c bit(2), d cidr[], e point, f json, g money, h int[])");
        Object[] first = row(
                "10.0.0.1",
                "1 day",
                "10",
                Arrays.asList("10.0.0.0/8", null),
                "(1,2)",
                Variant.parse("[1]"),
                new BigDecimal("1.5"),
                List.of());
        Object[] second = new Object[8];
        run(DB, "spelt", Start.KEEP, Action.APPEND, first, first, second);
        run(DB, "spelt", Start.KEEP, Action.REMOVE, first, second);
        first[1] = "2 days";
        assertThat(run(DB, "spelt", Start.KEEP, Action.UPSERT, first).updated()).isEqualTo(1);
        Object[] twin = first.clone();
        twin[0] = "10.0.0.1/32";
        assertFails(
                ErrorCode.DUPLICATE_KEY, "10.0.0.1", () -> run(DB, "spelt", Start.KEEP, Action.UPSERT, first, twin));
        twin[1] = "0.5 s";
        assertFails(ErrorCode.BAD_ROW, "interval(0)", () -> run(DB, "spelt", Start.OVERWRITE, Action.APPEND, twin));
        assertThat(sql(DB, "SELECT a, b, c, d, e, f, g::numeric, h FROM spelt"))
                .containsExactly("10.0.0.1|2 days|10|{10.0.0.0/8,NULL}|(1,2)|[1]|1.50|{}");
    }

    @Test
    void widensAndKeepsIdentities() {
        DB.execute(
                "CREATE TABLE narrow (k int GENERATED ALWAYS AS IDENTITY, v numeric(3,1))",
                "INSERT INTO narrow (v) VALUES (0.5)");
        try (Sink sink = open(DB, "narrow")) {
            SinkColumn narrow = sink.columns().get(1);
            assertThat(sink.widens(narrow, ColumnType.decimal(4, 0))).isFalse();
            assertThat(sink.widens(narrow, ColumnType.decimal(5, 3))).isTrue();
            List<SinkColumn> columns =
                    List.of(sink.columns().get(0), sink.define(new Column("v", ColumnType.decimal(5, 3))));
            assertThat(run(
                                    sink,
                                    plan(Start.KEEP, columns, Action.UPSERT, null, null),
                                    null,
                                    row(9L, new BigDecimal("1.125")))
                            .warnings())
                    .singleElement()
                    .asString()
                    .contains("setval");
        }
        assertThat(sql(DB, "SELECT * FROM narrow ORDER BY k")).containsExactly("1|0.500", "9|1.125");
    }

    @Test
    void removesOneRowAcrossPartitions() {
        DB.execute(
                "CREATE TABLE parted (k int) PARTITION BY LIST (k)",
                "CREATE TABLE part_one PARTITION OF parted FOR VALUES IN (1)",
                "CREATE TABLE part_two PARTITION OF parted FOR VALUES IN (2)");
        run(DB, "parted", Start.TRUNCATE, Action.APPEND, row(1L), row(2L));
        run(DB, "parted", Start.KEEP, Action.REMOVE, row(1L));
        assertThat(sql(DB, "SELECT * FROM parted")).containsExactly("2");
    }

    @Test
    void givesANewTableAPrimaryKeyOnlyWhereThatRefusesNothing() {
        for (boolean required : List.of(true, false)) {
            try (Sink sink = open(DB, "keyed")) {
                run(
                        sink,
                        plan(
                                Start.RECREATE,
                                List.of(new SinkColumn("k", ColumnType.INT, required, false, null)),
                                Action.UPSERT,
                                null,
                                null),
                        null,
                        row(1L));
            }
            assertThat(sql(DB, "SELECT indisprimary::text FROM pg_index WHERE indrelid = 'keyed'::regclass"))
                    .containsExactly("" + required);
        }
    }

    @Test
    void recreatingNeitherDropsAViewNorWaitsForItsOwnSource() {
        DB.execute("CREATE TABLE base AS SELECT 1 AS k", "CREATE VIEW above AS SELECT * FROM base");
        try (Source source = DB.query("SELECT * FROM base")) {
            assertFails(ErrorCode.IN_USE, "view above", () -> Loads.copy(source, DB, "base", Start.RECREATE));
            DB.execute("DROP VIEW above");
            assertFails(ErrorCode.IN_USE, "own source", () -> Loads.copy(source, DB, "base", Start.RECREATE));
        }
        assertThat(sql(DB, "SELECT * FROM base")).containsExactly("1");
    }

    @Test
    void aTableThatTheScriptMakesHasItsLimitsApplied() {
        String script = "CREATE TABLE late (v varchar(2))";
        try (Sink sink = open(DB, "late")) {
            LoadPlan plan = plan(
                    Start.KEEP, List.of(sink.define(new Column("v", ColumnType.STRING))), Action.APPEND, script, null);
            assertFails(ErrorCode.BAD_ROW, "longer than 2", () -> run(sink, plan, null, row("ab ")));
        }
        assertThat(sql(DB, "SELECT to_regclass('late')")).containsExactly("null");
    }

    @Test
    void aTableMadeAgainByHandHasNoCursor() {
        DB.execute("CREATE TABLE again (k int)");
        try (Sink sink = open(DB, "again")) {
            run(sink, plan(Start.KEEP, sink.columns(), Action.APPEND, null, "s"), "one", row(1L));
        }
        DB.execute("ALTER TABLE again RENAME TO moved", "CREATE TABLE again (k int)");
        try (Sink fresh = open(DB, "again");
                Sink moved = open(DB, "moved")) {
            assertThat(fresh.cursor("s")).isNull();
            assertThat(moved.cursor("s")).isEqualTo("one");
        }
    }

    @Test
    void learnsWhatBecameOfACommitWhoseReplyIsLost() throws IOException {
        DB.execute("CREATE TABLE doubtful (k int)");
        int port = Integer.parseInt(DB.settings().get("port"));
        try (CommitCutter cutter = new CommitCutter(port, false)) {
            assertThat(run(cutter.before(DB), "doubtful", Start.KEEP, Action.APPEND, row(1L))
                            .inserted())
                    .isEqualTo(1);
            assertThat(cutter.hasCut()).isTrue();
        }
        try (CommitCutter cutter = new CommitCutter(port, true)) {
            assertFails(
                    ErrorCode.PUBLISH_UNKNOWN,
                    "did not say",
                    () -> run(cutter.before(DB), "doubtful", Start.KEEP, Action.APPEND, row(2L)));
        }
        assertThat(sql(DB, "SELECT * FROM doubtful ORDER BY k")).containsExactly("1", "2");
    }

    @Test
    void anInterruptCancelsAScript() throws InterruptedException {
        CompletableFuture<Throwable> ended = new CompletableFuture<>();
        Thread thread = new Thread(() -> ended.complete(catchThrowable(() ->
                Scripts.run(DB.connection(), List.of(new Scripts.Script("SELECT pg_sleep(600)", List.of())), 1))));
        thread.start();
        while (!ended.isDone()
                && sql(DB, "SELECT 1 FROM pg_stat_activity WHERE query = 'SELECT pg_sleep(600)'")
                        .isEmpty()) {
            Thread.sleep(10);
        }
        thread.interrupt();
        assertFails(ErrorCode.INTERRUPTED, "Interrupted", () -> {
            throw ended.get();
        });
    }

    @Test
    void warnsOfKeysThatATriggerKeepsOut() {
        DB.execute(
                "CREATE TABLE picky (k bigint)",
                "CREATE FUNCTION odd() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN CASE WHEN new.k % 2 = 1 THEN new END; END'",
                "CREATE TRIGGER odd BEFORE INSERT ON picky FOR EACH ROW EXECUTE FUNCTION odd()");
        assertThat(run(DB, "picky", Start.KEEP, Action.UPSERT, row(1L), row(2L)).warnings())
                .singleElement()
                .asString()
                .contains("lacks 1 of the keys");
        assertThat(run(DB, "picky", Start.KEEP, Action.INSERT, row(1L), row(3L)).warnings())
                .isEmpty();
    }

    @Test
    void sharesASchemaWithPlainJdbcButNotItsCursors() throws URISyntaxException {
        Path jar = Path.of(org.postgresql.Driver.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        Database jdbc = new Database(
                "jdbc",
                Map.of(
                        "url",
                        DB.url(),
                        "driver",
                        jar.toString(),
                        "user",
                        DB.login().getProperty("user"),
                        "password",
                        PostgresServer.PASSWORD),
                DB.url(),
                DB.login());
        for (Database maker : List.of(DB, jdbc)) {
            Database other = maker.equals(DB) ? jdbc : DB;
            String followed = "by_" + maker.type() + ".followed";
            String plain = "by_" + maker.type() + ".plain";
            DB.execute(
                    "CREATE SCHEMA by_" + maker.type(),
                    "CREATE TABLE " + followed + " (k bigint)",
                    "CREATE TABLE " + plain + " (k bigint)");
            stream(maker, followed, "first");

            run(other, plain, Start.OVERWRITE, Action.APPEND, row(2L));
            run(other, followed, Start.KEEP, Action.APPEND, row(2L));
            String made = "type " + maker.type() + " has made";
            assertFails(ErrorCode.STATE_UNUSABLE, made, () -> stream(other, plain, "other"));
            assertFails(
                    ErrorCode.STATE_UNUSABLE,
                    made,
                    () -> run(other, followed, Start.OVERWRITE, Action.APPEND, row(3L)));

            assertThat(stream(maker, followed, "second")).isEqualTo("first");
            assertThat(sql(DB, "SELECT k FROM " + followed + " UNION ALL TABLE " + plain + " ORDER BY 1"))
                    .containsExactly("1", "1", "2", "2");
        }
    }

    /** Appends a row with a cursor, and gives the cursor that was there. */
    private static String stream(Database database, String table, String cursor) {
        try (Sink sink = open(database, table)) {
            String last = sink.cursor("s");
            run(sink, plan(Start.KEEP, sink.columns(), Action.APPEND, null, "s"), cursor, row(1L));
            return last;
        }
    }
}
