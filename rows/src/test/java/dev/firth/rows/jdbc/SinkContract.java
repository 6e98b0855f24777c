package dev.firth.rows.jdbc;

import static dev.firth.rows.jdbc.Checks.assertFails;
import static dev.firth.rows.jdbc.Loads.open;
import static dev.firth.rows.jdbc.Loads.plan;
import static dev.firth.rows.jdbc.Loads.row;
import static dev.firth.rows.jdbc.Loads.run;
import static dev.firth.rows.jdbc.Loads.sql;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.Source;
import dev.firth.rows.servers.Database;
import dev.firth.rows.sink.Action;
import dev.firth.rows.sink.Load;
import dev.firth.rows.sink.LoadPlan;
import dev.firth.rows.sink.Loaded;
import dev.firth.rows.sink.Sink;
import dev.firth.rows.sink.SinkColumn;
import dev.firth.rows.sink.Start;
import dev.firth.rows.sink.WriteOptions;
import dev.firth.storage.ErrorCode;
import dev.firth.testkit.Seeds;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What every database's sink must do. */
abstract class SinkContract {
    abstract Database database();

    private static List<SinkColumn> define(Sink sink) {
        return Stream.of(
                        new Column("k", ColumnType.LONG),
                        new Column("j", ColumnType.STRING),
                        new Column("v", ColumnType.LONG))
                .map(sink::define)
                .toList();
    }

    @Test
    void randomLoadsAgreeWithAModel() {
        Random random = new Random(6);
        List<List<Object>> model = new ArrayList<>();
        for (int round = 0; round < (Seeds.count(16, 400)); round++) {
            Start start = round % 4 == 3 ? Start.values()[round / 4 % 4] : Start.KEEP;
            List<List<Object>> before = start == Start.KEEP ? model : List.of();
            Map<Action, List<List<Object>>> rows = randomRows(random, before, round % 3 == 2);
            boolean abandoned = round % 7 == 5;
            try (Sink sink = open(database(), "model")) {
                assertThat(sink.hasRows()).isEqualTo(!model.isEmpty());
                List<Integer> key = rows.containsKey(Action.REMOVE) ? List.of() : List.of(0, 1);
                try (Load load = sink.begin(new LoadPlan(start, define(sink), key, rows.keySet(), null, null))) {
                    rows.entrySet().parallelStream()
                            .forEach(entry -> Loads.write(
                                    load,
                                    entry.getKey(),
                                    3,
                                    entry.getValue().stream().map(List::toArray).toList()));
                    if (!abandoned) {
                        Loaded loaded = load.commit(null);
                        long[] counts = new long[3];
                        model = apply(before, rows, counts);
                        assertThat(new long[] {loaded.inserted(), loaded.updated(), loaded.deleted()})
                                .isEqualTo(counts);
                    }
                }
            }
            assertThat(sql(database(), "SELECT * FROM model"))
                    .as("round %d", round)
                    .containsExactlyInAnyOrderElementsOf(model.stream()
                            .map(row -> row.get(0) + "|" + row.get(1) + "|" + row.get(2))
                            .toList());
        }
    }

    private static Map<Action, List<List<Object>>> randomRows(
            Random random, List<List<Object>> before, boolean removes) {
        Map<Action, List<List<Object>>> rows = new EnumMap<>(Action.class);
        Set<List<Object>> keys = new HashSet<>();
        boolean nulls = random.nextInt(4) > 0;
        for (int i = 0; i < 30; i++) {
            List<Object> row = Arrays.asList(
                    nulls && random.nextInt(4) == 0 ? null : (Object) (long) random.nextInt(4),
                    nulls && random.nextInt(4) == 0
                            ? null
                            : List.of("", "a", "A", "a ").get(random.nextInt(4)),
                    random.nextInt(3) == 0 ? null : (Object) (long) random.nextInt(2));
            Action action = removes ? Action.APPEND : Action.values()[random.nextInt(5)];
            if (action == Action.APPEND || keys.add(row.subList(0, 2))) {
                rows.computeIfAbsent(action, any -> new ArrayList<>()).add(row);
            }
        }
        if (removes) {
            rows.put(
                    Action.REMOVE,
                    before.stream().filter(row -> random.nextBoolean()).toList());
        }
        return rows;
    }

    /** Counts the rows inserted, updated and deleted. */
    private static List<List<Object>> apply(
            List<List<Object>> before, Map<Action, List<List<Object>>> rows, long[] counts) {
        List<List<Object>> after = new ArrayList<>(before);
        List<List<Object>> added = new ArrayList<>();
        rows.forEach((action, given) -> given.forEach(row -> {
            Predicate<List<Object>> sameKey = other -> other.subList(0, 2).equals(row.subList(0, 2));
            long matches = before.stream().filter(sameKey).count();
            if (action == Action.APPEND || (matches == 0 && (action == Action.INSERT || action == Action.UPSERT))) {
                added.add(row);
            } else if (action == Action.UPDATE || action == Action.UPSERT) {
                after.replaceAll(other -> sameKey.test(other) ? row : other);
                counts[1] += matches;
            } else if (action == Action.DELETE) {
                after.removeIf(sameKey);
            } else if (action == Action.REMOVE) {
                after.remove(row);
            }
        }));
        counts[0] = added.size();
        counts[2] = before.size() - after.size();
        after.addAll(added);
        return after;
    }

    @Test
    void anOverwriteEndsTheOtherStreams() {
        for (String stream : List.of("s", "other")) {
            try (Sink sink = open(database(), "ended")) {
                assertThat(sink.cursor(stream)).isNull();
                boolean first = stream.equals("s");
                LoadPlan plan = plan(
                        first ? Start.KEEP : Start.OVERWRITE,
                        first ? define(sink) : sink.columns(),
                        Action.APPEND,
                        null,
                        stream);
                run(sink, plan, "one", row(1L, "a", 1L));
            }
        }
        try (Sink sink = open(database(), "ended")) {
            assertThat(sink.cursor("s")).isEqualTo(Sink.REPLACED);
            assertThat(sink.cursor("other")).isEqualTo("one");
        }
    }

    @Test
    void ofTwoRacingRunsOneWinsAndANewTableHasNoCursor() {
        try (Sink sink = open(database(), "raced")) {
            assertThat(sink.cursor("s")).isNull();
            run(sink, plan(Start.KEEP, define(sink), Action.APPEND, null, "s"), "one", row(1L, "a", 1L));
        }
        try (Sink first = open(database(), "raced");
                Sink second = open(database(), "raced")) {
            assertThat(first.cursor("s")).isEqualTo(second.cursor("s")).isEqualTo("one");
            assertThat(first.cursor("other")).isNull();
            LoadPlan plan = plan(Start.KEEP, first.columns(), Action.APPEND, null, "s");
            try (Load late = second.begin(plan)) {
                Loads.write(late, Action.APPEND, 3, List.<Object[]>of(row(3L, "late", 3L)));
                run(first, plan, "x".repeat(100_000), row(2L, "b", 2L));
                assertFails(ErrorCode.SINK_CHANGED, "Another run", () -> late.commit("late"));
            }
        }
        assertThat(sql(database(), "SELECT * FROM raced")).containsExactlyInAnyOrder("1|a|1", "2|b|2");
        try (Sink sink = open(database(), "raced")) {
            assertThat(sink.cursor("s")).hasSize(100_000);
        }
        sql(database(), "DROP TABLE raced");
        try (Sink sink = open(database(), "raced")) {
            assertThat(sink.cursor("s")).isNull();
            run(sink, LoadPlan.appending(Start.KEEP, define(sink)), null);
        }
        try (Sink sink = open(database(), "raced")) {
            assertThat(sink.cursor("s")).isNull();
        }
    }

    @Test
    void aBrokenConstraintUndoesTheScriptAndTheStart() {
        sql(
                database(),
                "CREATE TABLE guarded (k bigint PRIMARY KEY, v bigint, CONSTRAINT only_small CHECK (v < 10))",
                "CREATE TABLE journal (note varchar(9))",
                "INSERT INTO guarded VALUES (1, 1)");
        String script = "INSERT INTO journal VALUES ('a;b'); -- ;\nINSERT INTO journal VALUES ('c');";
        for (Start start : List.of(Start.KEEP, Start.OVERWRITE, Start.TRUNCATE)) {
            try (Sink sink = open(database(), "guarded")) {
                LoadPlan plan = plan(start, sink.columns(), Action.UPSERT, script, null);
                assertThat(assertFails(
                                ErrorCode.BAD_ROW,
                                "refused a row",
                                () -> run(sink, plan, null, row(2L, 2L), row(3L, 30L))))
                        .containsIgnoringCase("only_small");
            }
        }
        assertFails(
                ErrorCode.DUPLICATE_KEY,
                "refused a row",
                () -> run(database(), "guarded", Start.KEEP, Action.APPEND, row(1L, 2L)));
        assertFails(
                ErrorCode.SINK_CHANGED,
                "does not have",
                () -> run(database(), "guarded", Start.KEEP, Action.REMOVE, row(1L, 1L), row(1L, 1L)));
        assertThat(sql(database(), "SELECT * FROM guarded")).containsExactly("1|1");
        assertThat(sql(database(), "SELECT * FROM journal")).isEmpty();
        try (Sink sink = open(database(), "guarded")) {
            assertFails(
                    ErrorCode.QUERY_REFUSED,
                    "COMMIT",
                    () -> sink.describe(plan(Start.KEEP, sink.columns(), Action.APPEND, script + "commit", null)));
            LoadPlan plan = plan(Start.OVERWRITE, sink.columns(), Action.APPEND, script, null);
            assertThat(sink.describe(plan)).anyMatch(step -> step.startsWith("DELETE FROM"));
            run(sink, plan, null, row(2L, 2L));
        }
        assertThat(sql(database(), "SELECT * FROM journal")).containsExactly("a;b", "c");
    }

    @Test
    void addsColumnsAndLeavesOthersAlone() {
        sql(
                database(),
                "CREATE TABLE grown (k bigint NOT NULL, kept bigint DEFAULT 7)",
                "INSERT INTO grown VALUES (1, 1)");
        try (Sink sink = open(database(), "GROWN")) {
            assertThat(sink.columns())
                    .extracting(column -> column.required() + " " + column.hasDefault())
                    .containsExactly("true false", "false true");
            List<SinkColumn> columns =
                    List.of(sink.columns().get(0), sink.define(new Column("a \"b\" ?", ColumnType.STRING)));
            run(sink, plan(Start.KEEP, columns, Action.UPSERT, null, null), null, row(1L, "x"), row(2L, "y"));
        }
        try (Sink sink = open(database(), "grown")) {
            LoadPlan keyOnly = plan(Start.KEEP, sink.columns().subList(0, 1), Action.UPSERT, null, null);
            assertThat(run(sink, keyOnly, null, row(1L), row(3L)).updated()).isEqualTo(1);
        }
        assertThat(sql(database(), "SELECT * FROM grown ORDER BY k")).containsExactly("1|1|x", "2|7|y", "3|7|null");
    }

    @Test
    void aTableCanBeItsOwnSource() {
        sql(database(), "CREATE TABLE own (k bigint)", "INSERT INTO own VALUES (1), (2)");
        for (Start start : List.of(Start.KEEP, Start.OVERWRITE, Start.TRUNCATE)) {
            try (Source source = database().table("own")) {
                Loads.copy(source, database(), "own", start);
            }
        }
        assertThat(sql(database(), "SELECT * FROM own ORDER BY k")).containsExactly("1", "1", "2", "2");
    }

    @Test
    void refusesViewsAndTheOptionsOfFiles() {
        sql(database(), "CREATE VIEW seen AS SELECT 1 AS k");
        assertFails(ErrorCode.UNSUPPORTED_FEATURE, "a view", () -> open(database(), "seen"));
        assertFails(
                ErrorCode.UNSUPPORTED_FEATURE,
                "Trino has no transaction",
                () -> open(new Database("trino", Map.of(), "", new Properties()), "t"));
        assertFails(ErrorCode.NOT_A_TABLE, "no schema", () -> open(database(), "nowhere.t"));
        assertFails(
                ErrorCode.USAGE,
                "a format",
                () -> DatabaseSinks.open(database().connection(), "t", WriteOptions.DEFAULTS.as("csv")));
    }

    @Test
    void scriptsTakeParametersAndGiveResults() {
        List<Scripts.Result> results = Scripts.run(
                database().connection(),
                List.of(
                        new Scripts.Script("CREATE TABLE scripted (k bigint, v varchar(9), t timestamp);", List.of()),
                        new Scripts.Script(
                                "INSERT INTO scripted VALUES (?, '?;', ?), (2, ?, NULL); /* ? */ SELECT * FROM scripted WHERE k >= ? ORDER BY k",
                                Arrays.asList(1L, LocalDateTime.of(2024, 9, 29, 3, 0), null, 1L))),
                1);
        assertThat(results).extracting(Scripts.Result::affected).containsExactly(0L, 2L, 0L);
        assertThat(results.get(2).rows()).containsExactly(List.of(1L, "?;", LocalDateTime.of(2024, 9, 29, 3, 0)));
        assertThat(results.get(2).truncated()).isTrue();
        assertThat(sql(database(), "SELECT v FROM scripted ORDER BY k")).containsExactly("?;", "null");
        assertFails(
                ErrorCode.QUERY_REFUSED,
                "2 question marks for 1",
                () -> Scripts.run(database().connection(), List.of(new Scripts.Script("SELECT ?, ?", List.of(1L))), 1));
    }

    @Test
    void knowsItsOwnTableByAnySpelling() {
        sql(database(), "CREATE TABLE same (k bigint)", "CREATE TABLE not_same (k bigint)");
        try (Sink sink = open(database().with("connect-timeout", "99"), "same");
                Source same = database().table("SAME");
                Source other = database().table("not_same")) {
            assertThat(sink.isReadBy(same)).isTrue();
            assertThat(sink.isReadBy(other)).isFalse();
        }
    }

    @Test
    void emptiesNoOtherTableByCascade() {
        sql(
                database(),
                "CREATE TABLE parents (k bigint PRIMARY KEY, boss bigint, FOREIGN KEY (boss) REFERENCES parents (k) ON DELETE CASCADE)",
                "CREATE TABLE children (k bigint, FOREIGN KEY (k) REFERENCES parents (k) ON DELETE CASCADE)",
                "CREATE TABLE wards (k bigint, FOREIGN KEY (k) REFERENCES parents (k) ON DELETE SET NULL)",
                "INSERT INTO parents VALUES (1, 1)",
                "INSERT INTO children VALUES (1), (NULL)",
                "INSERT INTO wards VALUES (1)");
        for (String kept : List.of("children", "wards")) {
            try (Sink sink = open(database(), "parents")) {
                String script = "DELETE FROM " + (kept.equals("wards") ? "children" : "wards");
                LoadPlan plan = plan(Start.OVERWRITE, sink.columns(), Action.APPEND, script, null);
                assertThat(assertFails(ErrorCode.IN_USE, "ON DELETE", () -> run(sink, plan, null, row(1L, null))))
                        .containsIgnoringCase(kept);
            }
        }
        assertThat(sql(database(), "SELECT * FROM children JOIN wards USING (k)"))
                .containsExactly("1");

        sql(database(), "DELETE FROM children WHERE k = 1", "DELETE FROM wards");
        run(database(), "parents", Start.OVERWRITE, Action.APPEND, row(2L, null));
        assertThat(sql(database(), "SELECT k FROM parents")).containsExactly("2");
    }

    @Test
    void scriptsMustEndTheirTransactions() {
        sql(database(), "CREATE TABLE pending (k bigint)");
        Scripts.Script open = new Scripts.Script("BEGIN; INSERT INTO pending VALUES (1)", List.of());
        assertFails(
                ErrorCode.QUERY_REFUSED,
                "no COMMIT",
                () -> Scripts.run(database().connection(), List.of(open), 1));

        Scripts.run(database().connection(), List.of(open, new Scripts.Script("COMMIT", List.of())), 1);
        assertThat(sql(database(), "SELECT * FROM pending")).containsExactly("1");
    }

    @Test
    void updatesSetOffNoCascade() {
        sql(
                database(),
                "CREATE TABLE owners (k bigint PRIMARY KEY, v bigint)",
                "CREATE TABLE pets (k bigint, FOREIGN KEY (k) REFERENCES owners (k) ON DELETE SET NULL)",
                "CREATE TABLE staff (k bigint PRIMARY KEY, v bigint, FOREIGN KEY (v) REFERENCES staff (k) ON DELETE CASCADE)",
                "INSERT INTO owners VALUES (1, 1)",
                "INSERT INTO pets VALUES (1)",
                "INSERT INTO staff VALUES (1, 1), (2, 1)");
        for (String table : List.of("owners", "staff")) {
            try (Sink sink = open(database(), table)) {
                LoadPlan plan = new LoadPlan(
                        Start.KEEP, sink.columns(), List.of(), Set.of(Action.REMOVE, Action.APPEND), null, null);
                String refusal = assertFails(ErrorCode.IN_USE, "ON DELETE", () -> {
                    try (Load load = sink.begin(plan)) {
                        Loads.write(load, Action.REMOVE, 2, List.<Object[]>of(row(1L, 1L)));
                        Loads.write(load, Action.APPEND, 2, List.<Object[]>of(row(1L, null)));
                        load.commit(null);
                    }
                });
                assertThat(refusal).contains("--key");
            }
        }
        assertThat(sql(database(), "SELECT * FROM staff ORDER BY k")).containsExactly("1|1", "2|1");

        run(database(), "owners", Start.KEEP, Action.UPDATE, row(1L, 2L));
        run(database(), "owners", Start.KEEP, Action.UPSERT, row(1L, 3L));
        assertThat(sql(database(), "SELECT v FROM owners JOIN pets USING (k)")).containsExactly("3");
        run(database(), "owners", Start.KEEP, Action.REMOVE, row(1L, 3L));
        assertThat(sql(database(), "SELECT k FROM pets")).containsExactly("null");
    }
}
