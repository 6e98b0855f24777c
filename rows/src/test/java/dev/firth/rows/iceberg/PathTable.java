package dev.firth.rows.iceberg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firth.formats.iceberg.TableRoot;
import dev.firth.rows.Batch;
import dev.firth.rows.ColumnType;
import dev.firth.rows.sink.Action;
import dev.firth.rows.sink.BatchWriter;
import dev.firth.rows.sink.Load;
import dev.firth.rows.sink.LoadPlan;
import dev.firth.rows.sink.Loaded;
import dev.firth.rows.sink.Sink;
import dev.firth.rows.sink.SinkColumn;
import dev.firth.rows.sink.Start;
import dev.firth.rows.sink.WriteOptions;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectInfo;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.Storage;
import dev.firth.testkit.IcebergReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;

/** A table that tests load through the sink, and read with Iceberg's library. Its usual columns are id and v. */
record PathTable(Path root, ObjectStore store) {
    static final List<SinkColumn> COLUMNS =
            List.of(SinkColumn.of("id", ColumnType.LONG), SinkColumn.of("v", ColumnType.STRING));

    PathTable(Path root) {
        this(root, Storage.local());
    }

    /** Each is a setting with an equals sign, or else a partition. */
    Sink sink(String... options) {
        Map<String, String> settings = new HashMap<>();
        List<String> partitions = new ArrayList<>();
        for (String option : options) {
            if (option.contains("=")) {
                settings.put(option.split("=")[0], option.split("=")[1]);
            } else {
                partitions.add(option);
            }
        }
        return IcebergSink.open(store, Location.of(root), new WriteOptions(null, settings, partitions, false, 0));
    }

    static LoadPlan plan(Start start, Action action, String stream) {
        return new LoadPlan(start, COLUMNS, action.needsKey() ? List.of(0) : List.of(), Set.of(action), null, stream);
    }

    /** A load whose rows are written, each with the value {@code v}, and not yet committed. */
    static Load begin(Sink sink, LoadPlan plan, String v, long... ids) {
        Load load = sink.begin(plan);
        write(
                load,
                plan.actions().iterator().next(),
                LongStream.of(ids).mapToObj(id -> new Object[] {id, v}).toList());
        return load;
    }

    static void write(Load load, Action action, List<Object[]> rows) {
        BatchWriter writer = load.writer(action);
        if (!rows.isEmpty()) {
            writer.write(Batch.of(rows, rows.get(0).length));
        }
        writer.finish();
    }

    static Loaded commit(Load load, String cursor) {
        try (load) {
            return load.commit(cursor);
        }
    }

    Load begin(Action action, String v, long... ids) {
        return begin(sink(), plan(Start.KEEP, action, null), v, ids);
    }

    Loaded run(Action action, String v, long... ids) {
        return commit(begin(action, v, ids), null);
    }

    Load stream(long... ids) {
        return begin(sink(), plan(Start.KEEP, Action.APPEND, "s"), "s", ids);
    }

    IcebergReader reader() {
        return IcebergReader.open(
                TableRoot.newest(Storage.local(), Location.of(root)).file().toString());
    }

    /** As in {@code 1a 2b}. */
    String text() {
        return reader().rows().stream()
                .map(row -> row.get("id") + "" + row.get("v"))
                .sorted()
                .collect(Collectors.joining(" "));
    }

    /** For what another engine does with Iceberg's library. */
    Table library() {
        PathPointer pointer = new PathPointer(Storage.local(), Location.of(root));
        TableMetadata state = pointer.load();
        return new NewFiles(Storage.local(), state).table(state, pointer::load, pointer::commit);
    }

    void expire() {
        library()
                .expireSnapshots()
                .expireOlderThan(Long.MAX_VALUE)
                .cleanupLevel(org.apache.iceberg.ExpireSnapshots.CleanupLevel.NONE)
                .commit();
    }

    List<Location> files() {
        return Storage.local().listTree(Location.of(root)).stream()
                .map(ObjectInfo::location)
                .toList();
    }

    static void assertRefused(Runnable call, ErrorCode code, String text) {
        assertThatThrownBy(call::run)
                .hasMessageContaining(text)
                .isInstanceOfSatisfying(
                        FirthException.class, e -> assertThat(e.code()).isEqualTo(code));
    }
}
