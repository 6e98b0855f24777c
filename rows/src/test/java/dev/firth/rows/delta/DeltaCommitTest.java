package dev.firth.rows.delta;

import static dev.firth.rows.lake.Reading.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.formats.parquet.ParquetFile;
import dev.firth.rows.ColumnType;
import dev.firth.rows.lake.Reading;
import dev.firth.rows.sink.Action;
import dev.firth.rows.sink.Load;
import dev.firth.rows.sink.Sink;
import dev.firth.rows.sink.SinkColumn;
import dev.firth.rows.sink.Start;
import dev.firth.rows.spool.Workers;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.Storage;
import dev.firth.testkit.Checkpoint;
import dev.firth.testkit.DeltaTable;
import dev.firth.testkit.KernelReader;
import dev.firth.testkit.Row;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Races, faults, checkpoints and cursors. */
class DeltaCommitTest {
    private static final String COLUMNS = "id long, name string";

    @TempDir
    Path root;

    @ParameterizedTest
    @ValueSource(strings = {"before", "after", "from then on"})
    void aFaultAtAnyCallLeavesAllOfALoadOrNone(String when) throws IOException {
        Set<String> outcomes = new TreeSet<>();
        for (int failing = 0; ; failing++) {
            Path table = root.resolve("t" + failing);
            Sink first = Loads.open(
                    table,
                    "property.delta.checkpointInterval=1",
                    "property.delta.enableChangeDataFeed=true",
                    "property.delta.enableDeletionVectors=" + when.equals("after"));
            List<SinkColumn> columns = Loads.define(first, "id", ColumnType.LONG, "name", ColumnType.STRING);
            try (Load load = Loads.begin(
                    first,
                    Loads.plan(Start.KEEP, columns, Set.of(Action.APPEND), "s"),
                    Map.of(Action.APPEND, List.of(row(1, "a"), row(2, "b"))))) {
                load.commit("one");
            }
            List<Path> before = Reading.files(table, ".*");
            AtomicInteger calls = new AtomicInteger();
            ErrorCode failure = null;
            try {
                Sink sink = Loads.open(faulty(calls, failing, when), table, List.of());
                assertThat(sink.cursor("s")).isEqualTo("one");
                try (Load load = Loads.begin(
                        sink,
                        Loads.plan(Start.KEEP, columns, Set.of(Action.UPSERT), "s"),
                        Map.of(Action.UPSERT, List.of(row(2, "B"), row(3, "c"))))) {
                    load.commit("two");
                }
            } catch (FirthException e) {
                failure = e.code();
            }
            boolean landed = Loads.open(table).cursor("s").equals("two");
            outcomes.add(failure + " " + landed);
            assertThat(KernelReader.open(table).rows())
                    .containsExactlyInAnyOrderElementsOf(
                            landed
                                    ? List.of(row(1, "a"), row(2, "B"), row(3, "c"))
                                    : List.of(row(1, "a"), row(2, "b")));
            if (failure == ErrorCode.STORAGE_FAILED && !when.equals("from then on")) {
                assertThat(Reading.files(table, ".*")).as("call %d", failing).isEqualTo(before);
            }
            if (calls.get() <= failing) {
                break;
            }
        }
        assertThat(outcomes)
                .contains("STORAGE_FAILED false", "null true")
                .doesNotContain("STORAGE_FAILED true", "null false");
        assertThat(outcomes.contains("PUBLISH_UNKNOWN true")).isEqualTo(when.equals("from then on"));
    }

    @Test
    void appendsPassEachOtherAndGetRowIdsAndTimesOfTheirOwn() {
        DeltaTable.builder(root, COLUMNS).rowTracking().inCommitTimestamps().create(row(1, "a"));
        try (Load slow = Loads.begin(root, null, Action.APPEND, row(2, "b"))) {
            Loads.load(root, Action.APPEND, row(3, "c"));
            Loads.load(root, Action.DELETE, row(1, "a"));
            slow.commit(null);
        }
        KernelReader last = KernelReader.open(root);
        assertThat(last.rows()).containsExactlyInAnyOrder(row(2, "b"), row(3, "c"));
        assertThat(last.rowsWithLineage().stream().map(row -> row.get(Row.ROW_ID)))
                .containsExactlyInAnyOrder(1L, 2L);
        assertThat(last.time())
                .isAfter(KernelReader.open(root, last.version() - 1).time());
    }

    @Test
    void aLoadByKeyFailsOnlyWhereARivalTouchedItsKeys() throws IOException {
        DeltaTable.create(root, COLUMNS).append(row(1, "a"), row(2, "b"));
        Loads.load(root, Action.APPEND, row(50, "x"));
        try (Load slow = Loads.begin(root, null, Action.UPSERT, row(2, "B"), row(3, "c"))) {
            Loads.load(root, Action.UPSERT, row(50, "X"), row(60, "y"));
            slow.commit(null);
        }
        for (Action rival : List.of(Action.UPDATE, Action.DELETE, Action.APPEND)) {
            List<Path> files;
            try (Load slow = Loads.begin(root, null, Action.UPSERT, row(3, "lost"))) {
                Loads.load(root, rival, row(3, "C"));
                files = Reading.files(root, ".*");
                assertRefused(ErrorCode.SINK_CHANGED, "this load", () -> slow.commit(null));
            }
            assertThat(Reading.files(root, ".*")).isEqualTo(files);
        }
        assertThat(KernelReader.open(root).rows())
                .containsExactlyInAnyOrder(row(1, "a"), row(2, "B"), row(3, "C"), row(50, "X"), row(60, "y"));
    }

    @Test
    void aCompactionIsNoConflictForALoadThatOnlyRead() {
        DeltaTable table = DeltaTable.create(root, COLUMNS);
        table.append(row(1, "a"));
        table.append(row(2, "b"));
        try (Load slow = Loads.begin(root, null, Action.INSERT, row(1, "no"), row(3, "c"))) {
            table.compact();
            slow.commit(null);
        }
        assertThat(KernelReader.open(root).rows()).containsExactlyInAnyOrder(row(1, "a"), row(2, "b"), row(3, "c"));
    }

    @Test
    void noLoadLandsOnATableThatWasRedefinedOrMadeAgain() throws IOException {
        DeltaTable table = DeltaTable.create(root, COLUMNS);
        try (Load slow = Loads.begin(root, null, Action.APPEND, row(1, "a"))) {
            table.setProperty("delta.appendOnly", "true");
            assertRefused(ErrorCode.SINK_CHANGED, "schema or properties", () -> slow.commit(null));
        }
        try (Load slow = Loads.begin(root, null, Action.APPEND, row(1, "a"))) {
            for (Path file : Reading.files(root.resolve("_delta_log"), ".*")) {
                Files.delete(file);
            }
            DeltaTable.create(root, "other int").append(Row.of("other", 1));
            assertRefused(ErrorCode.SINK_CHANGED, "was replaced", () -> slow.commit(null));
        }
    }

    @Test
    void oneOfTwoRunsOfAStreamWins() {
        DeltaTable.create(root, COLUMNS);
        try (Load one = Loads.begin(root, "s", Action.APPEND, row(1, "a"));
                Load two = Loads.begin(root, "s", Action.APPEND, row(2, "b"));
                Load other = Loads.begin(root, "t", Action.APPEND, row(3, "c"))) {
            one.commit("one");
            assertRefused(ErrorCode.SINK_CHANGED, "another run", () -> two.commit("two"));
            other.commit("other");
        }
        assertThat(Stream.of("s", "t", "u").map(Loads.open(root)::cursor)).containsExactly("one", "other", null);
        assertThat(KernelReader.open(root).rows()).containsExactlyInAnyOrder(row(1, "a"), row(3, "c"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"classic", "v2"})
    void checkpointsKeepCursorsTombstonesAndRowIds(String policy) throws IOException {
        Sink sink = Loads.open(
                root,
                "property.delta.checkpointInterval=3",
                "property.delta.checkpointPolicy=" + policy,
                "property.delta.enableRowTracking=true",
                "property.delta.enableDeletionVectors=true");
        Loads.load(
                sink,
                Start.KEEP,
                Loads.define(sink, "id", ColumnType.LONG, "name", ColumnType.STRING),
                Map.of(Action.APPEND, List.of(row(0, "a"), row(1, "b"))));
        String longest = "x".repeat(Sink.CURSOR_BYTES);
        for (int version = 1; version <= 4; version++) {
            try (Load load = Loads.begin(root, "s", Action.UPSERT, row(1, "v" + version))) {
                load.commit(version < 4 ? "early" : longest);
            }
        }
        Loads.load(root, Action.APPEND, row(2, "c"));
        Loads.load(root, Action.APPEND, row(3, "d"));
        for (Path file : Reading.files(root.resolve("_delta_log"), "0*[0-5]\\..*")) {
            Files.delete(file);
        }
        assertThat(Loads.open(root).cursor("s").equals(longest)).isTrue();
        assertThat(Reading.files(root.resolve("_firth"), ".*")).hasSize(2);
        Loads.load(root, Action.APPEND, row(4, "e"));
        assertThat(KernelReader.open(root).rowsWithLineage().stream()
                        .map(row -> row.get("name") + " " + row.get(Row.ROW_ID)))
                .containsExactlyInAnyOrder("a 0", "v4 1", "c 6", "d 7", "e 8");
        ParquetFile checkpoint = ParquetFile.open(
                Storage.local(), Location.of(root.resolve("_delta_log/00000000000000000006.checkpoint.parquet")), 0);
        assertThat(checkpoint
                        .statistics(checkpoint.root().child("remove").child("path"))
                        .valuesAtMost())
                .isEqualTo(4);
        assertThat(checkpoint.root().child("checkpointMetadata") != null).isEqualTo(policy.equals("v2"));
    }

    @Test
    void aCursorIsVoidOnceItsRowsWereTakenBack() throws IOException {
        DeltaTable.create(root, COLUMNS);
        try (Load load = Loads.begin(root, "s", Action.APPEND, row(1, "a"))) {
            load.commit("one");
        }
        restore(2, 1);
        assertThat(Loads.open(root).cursor("s")).isEqualTo("one");
        restore(3, 0);
        assertThat(Loads.open(root).cursor("s")).isEqualTo(Sink.REPLACED);
        restore(4, 2);
        assertThat(Loads.open(root).cursor("s")).isEqualTo("one");

        Sink sink = Loads.open(root);
        Loads.load(sink, Start.OVERWRITE, sink.columns(), Map.of(Action.APPEND, List.of()));
        assertThat(Loads.open(root).cursor("s")).isEqualTo(Sink.REPLACED);
        try (Load load =
                Loads.open(root).begin(Loads.plan(Start.OVERWRITE, sink.columns(), Set.of(Action.APPEND), "s"))) {
            load.commit("anew");
        }
        assertThat(Loads.open(root).cursor("s")).isEqualTo("anew");
        Files.delete(root.resolve("_firth/cursors/s/2.json"));
        assertThat(Loads.open(root).cursor("s")).isEqualTo(Sink.REPLACED);
    }

    @Test
    void aRunDoesNotPassARestoreThatCameWhileItWrote() throws IOException {
        DeltaTable.create(root, COLUMNS);
        try (Load load = Loads.begin(root, "s", Action.APPEND, row(1, "a"))) {
            load.commit("one");
        }
        try (Load load = Loads.begin(root, "s", Action.APPEND, row(2, "b"))) {
            restore(2, 0);
            assertRefused(ErrorCode.SINK_CHANGED, "replaced the table's rows", () -> load.commit("two"));
        }
        assertThat(Loads.open(root).cursor("s")).isEqualTo(Sink.REPLACED);
    }

    @Test
    void appendsFromManyThreadsAllLandOnce() {
        DeltaTable.builder(root, COLUMNS).rowTracking().create();
        List<Row> rows = LongStream.range(0, 24).mapToObj(id -> row(id, "a")).toList();
        Workers.run(
                6,
                rows.iterator(),
                () -> (row, goOn) -> assertThat(
                                Loads.load(root, Action.APPEND, row).warnings())
                        .isEmpty());
        assertThat(KernelReader.open(root).rows()).containsExactlyInAnyOrderElementsOf(rows);
        assertThat(KernelReader.open(root).rowsWithLineage().stream().map(row -> row.get(Row.ROW_ID)))
                .doesNotHaveDuplicates();
    }

    @Test
    void aTableThatWantsOtherStatisticsGetsNoCheckpoint() {
        DeltaTable table = DeltaTable.builder(root, COLUMNS)
                .property("delta.checkpointInterval", "1")
                .property("delta.checkpoint.writeStatsAsStruct", "true")
                .create(row(1, "a"));
        table.checkpoint(Checkpoint.CLASSIC);
        String version = Loads.load(root, Action.APPEND, row(2, "b")).pin().value();
        assertThat(root.resolve("_delta_log")).isDirectoryNotContaining("glob:**" + version + ".checkpoint.parquet");
    }

    private void restore(long version, long to) throws IOException {
        Files.writeString(
                root.resolve("_delta_log/" + "0".repeat(19) + version + ".json"),
                "{\"commitInfo\":{\"operation\":\"RESTORE\",\"operationParameters\":{\"version\":\"" + to + "\"}}}\n");
    }

    private static Row row(long id, String name) {
        return Row.of("id", id, "name", name);
    }

    private static ObjectStore faulty(AtomicInteger calls, int failing, String when) {
        ObjectStore store = Storage.local();
        return (ObjectStore) Proxy.newProxyInstance(
                ObjectStore.class.getClassLoader(), new Class<?>[] {ObjectStore.class}, (proxy, method, arguments) -> {
                    int call = calls.getAndIncrement();
                    boolean fails = call == failing || (call > failing && when.equals("from then on"));
                    try {
                        Object result = !fails || (call == failing && !when.equals("before"))
                                ? method.invoke(store, arguments)
                                : null;
                        if (!fails) {
                            return result;
                        } else if (result instanceof InputStream stream) {
                            stream.close();
                        }
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                    throw new FirthException(ErrorCode.STORAGE_FAILED, "Injected", "None");
                });
    }
}
