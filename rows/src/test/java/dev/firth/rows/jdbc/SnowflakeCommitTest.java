package dev.firth.rows.jdbc;

import static dev.firth.rows.jdbc.SnowflakeLoads.PAIR;
import static dev.firth.rows.jdbc.SnowflakeLoads.load;
import static dev.firth.rows.jdbc.SnowflakeLoads.pair;
import static dev.firth.rows.jdbc.SnowflakeLoads.pairs;
import static dev.firth.rows.jdbc.SnowflakeLoads.sink;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.rows.servers.Database;
import dev.firth.rows.servers.snowflake.SnowflakeStandIn;
import dev.firth.rows.servers.snowflake.SnowflakeStandIn.Fault;
import dev.firth.rows.sink.Action;
import dev.firth.rows.sink.LoadPlan;
import dev.firth.rows.sink.Loaded;
import dev.firth.rows.sink.Sink;
import dev.firth.rows.sink.Start;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Rows and cursor change together or not at all, whatever fails and whoever else loads. */
class SnowflakeCommitTest {
    private static final boolean THOROUGH = Boolean.getBoolean("thorough");

    private final SnowflakeStandIn server = new SnowflakeStandIn();
    private final Database database = server.database();

    @AfterEach
    void stop() throws SQLException {
        server.close();
    }

    @Test
    void loadsFollowAModel() throws IOException {
        Random random = new Random(6);
        List<Object[]> model = new ArrayList<>();
        for (int round = 0; round < (THOROUGH ? 60 : 10); round++) {
            Start start = round % 3 == 2 ? Start.values()[1 + round / 3 % 3] : Start.KEEP;
            if (start != Start.KEEP) {
                model.clear();
            }
            Map<Action, List<Object[]>> rows = new TreeMap<>();
            List<Object[]> added = new ArrayList<>();
            long[] counts = new long[3];
            for (Integer key : Arrays.asList(null, 1, 2, 3, 4, 5, 6, 7, 8, 9)) {
                Action action = Action.values()[random.nextInt(5)];
                Object[] row = pair(key, random.nextInt(5) == 0 ? null : "r" + round);
                rows.computeIfAbsent(action, unused -> new ArrayList<>()).add(row);
                List<Object[]> matches = model.stream()
                        .filter(old -> Objects.equals(old[0], row[0]))
                        .toList();
                if (action == Action.DELETE) {
                    model.removeAll(matches);
                    counts[2] += matches.size();
                } else if (action == Action.UPDATE || action == Action.UPSERT) {
                    matches.forEach(old -> old[1] = row[1]);
                    counts[1] += matches.size();
                }
                if (action == Action.APPEND
                        || (matches.isEmpty() && (action == Action.INSERT || action == Action.UPSERT))) {
                    added.add(row.clone());
                }
            }
            // An appended row may have the key of one that the load deletes.
            rows.computeIfAbsent(Action.APPEND, unused -> new ArrayList<>()).add(pair(1, "again"));
            added.add(pair(1, "again"));
            model.addAll(added);
            counts[0] = added.size();
            try (Sink sink = sink(database, "t")) {
                assertThat(sink.cursor("s")).isEqualTo(round == 0 ? null : "c" + (round - 1));
                Loaded loaded =
                        load(sink, new LoadPlan(start, PAIR, List.of(0), rows.keySet(), null, "s"), rows, "c" + round);
                assertThat(new long[] {loaded.inserted(), loaded.updated(), loaded.deleted()})
                        .isEqualTo(counts);
            }
            assertThat(pairs(server))
                    .containsExactlyInAnyOrderElementsOf(
                            model.stream().map(row -> row[0] + "=" + row[1]).toList());
        }
        assertThat(server.objects()).containsExactlyInAnyOrder("T", "FIRTH_CURSORS");
        assertThat(server.rows("SELECT content FROM firth_cursors")).hasSize(1);
    }

    /** Null for a start stands for a table that does not exist yet. */
    private void reset(Start start) {
        database.execute("DROP TABLE IF EXISTS t");
        if (start != null) {
            database.execute("CREATE TABLE t (k NUMBER(9,0), v VARCHAR)", "INSERT INTO t VALUES (1, 'old')");
        }
    }

    /** The error, or null. */
    private ErrorCode attempt(Start start, String name, Runnable opened) {
        Map<Action, List<Object[]>> rows = Map.of(
                Action.UPSERT, List.<Object[]>of(pair(1, name)), Action.APPEND, List.<Object[]>of(pair(2, name)));
        try (Sink sink = sink(database, "t")) {
            if (sink.cursor("s") != null) {
                return ErrorCode.ALREADY_EXISTS;
            }
            opened.run();
            load(
                    sink,
                    new LoadPlan(start == null ? Start.KEEP : start, PAIR, List.of(0), rows.keySet(), null, "s"),
                    rows,
                    name);
            return null;
        } catch (FirthException e) {
            return e.code();
        }
    }

    private String state() {
        try (Sink sink = sink(database, "t")) {
            return sink.columns() == null ? "absent" : pairs(server) + " " + sink.cursor("s");
        }
    }

    private static String after(String name) {
        return "[1=" + name + ", 2=" + name + "] " + name;
    }

    /** How many statements a load takes. */
    private int length(Start start) {
        // The first load also makes the table of cursors.
        for (int load = 0; load < 2; load++) {
            reset(start);
            assertThat(attempt(start, "a", server.statements()::clear)).isNull();
        }
        return server.statements().size();
    }

    @ParameterizedTest
    @CsvSource({"KEEP, REPLY_LOST", "RECREATE, KILLED"})
    void aFaultAtTheCommitLeavesTheOldOrTheNew(Start start, Fault fault) throws IOException {
        length(start);
        int last = server.statements().lastIndexOf("COMMIT");
        failEach(start, fault, last, last + (start == Start.KEEP ? 1 : 6));
    }

    @Tag("engines")
    @ParameterizedTest
    @CsvSource({"KEEP, REFUSED", "TRUNCATE, KILLED", "RECREATE, REFUSED", "RECREATE, KILLED", ", REPLY_LOST"})
    void aFaultAtAnyStatementLeavesTheOldOrTheNew(Start start, Fault fault) throws IOException {
        failEach(start, fault, 0, length(start) + 1);
    }

    private void failEach(Start start, Fault fault, int first, int end) throws IOException {
        for (int i = first; i < end; i++) {
            reset(start);
            int statement = i;
            ErrorCode error = attempt(start, "a", () -> server.failAfter(statement, fault));
            server.failAfter(-1, fault);
            String before = start == null ? "absent" : "[1=old] null";
            assertThat(state())
                    .as("%s at statement %d", error, i)
                    .isIn(
                            error == null
                                    ? List.of(after("a"))
                                    : error == ErrorCode.PUBLISH_UNKNOWN
                                            ? List.of(before, after("a"))
                                            : List.of(before));
            if (fault != Fault.KILLED) {
                assertThat(error).isNotEqualTo(ErrorCode.PUBLISH_UNKNOWN);
                assertThat(error == null || server.objects().stream().allMatch(name -> name.matches("T|FIRTH_CURSORS")))
                        .as("a failed run leaves %s", server.objects())
                        .isTrue();
            }
        }
        reset(start);
        assertThat(attempt(start, "b", () -> {})).isNull();
        assertThat(server.objects()).containsExactlyInAnyOrder("T", "FIRTH_CURSORS");
    }

    @Test
    void theLaterOfTwoRunsFromOneCursorLoses() {
        race(Start.KEEP, Start.KEEP, 0);
        race(null, null, 0);
    }

    @Tag("engines")
    @ParameterizedTest
    @CsvSource({"KEEP, KEEP", "RECREATE, RECREATE", "KEEP, RECREATE"})
    void aRivalAtAnyStatementLeavesOneWinner(Start start, Start rival) {
        for (int i = length(start) - 1; i >= 0; i -= THOROUGH ? 1 : 2) {
            race(start, rival, i);
        }
    }

    private void race(Start start, Start rival, int statement) {
        reset(start);
        CompletableFuture<ErrorCode> other = new CompletableFuture<>();
        AtomicBoolean started = new AtomicBoolean();
        Runnable interfere = () -> {
            started.set(true);
            other.completeAsync(() -> attempt(rival, "b", () -> {}), task -> new Thread(task).start());
            while (!other.isDone() && !server.hasWaiters()) {
                LockSupport.parkNanos(1_000_000);
            }
        };
        ErrorCode own = attempt(start, "a", () -> server.after(statement, interfere));
        assertThat(started).isTrue();
        ErrorCode others = other.join();
        assertThat(Stream.of(own, others).filter(Objects::nonNull))
                .as("at statement %d", statement)
                .singleElement()
                .isIn(ErrorCode.SINK_CHANGED, ErrorCode.ALREADY_EXISTS);
        assertThat(state()).isEqualTo(after(own == null ? "a" : "b"));
    }
}
