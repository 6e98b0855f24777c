package dev.firth.rows.files;

import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.Part;
import dev.firth.rows.ReadOptions;
import dev.firth.rows.Source;
import dev.firth.rows.address.Tables;
import dev.firth.rows.sink.Action;
import dev.firth.rows.sink.BatchWriter;
import dev.firth.rows.sink.Load;
import dev.firth.rows.sink.LoadPlan;
import dev.firth.rows.sink.Loaded;
import dev.firth.rows.sink.Sink;
import dev.firth.rows.sink.SinkColumn;
import dev.firth.rows.sink.Start;
import dev.firth.rows.sink.WriteOptions;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.Storage;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Writes to file sinks and reads them back, as a copy does. */
final class Sinks {
    static final List<Column> IDS = List.of(new Column("id", ColumnType.LONG), new Column("part", ColumnType.STRING));

    private Sinks() {}

    /** Settings come as {@code name=value}, and {@code by=column} names a partition. */
    static WriteOptions options(String format, String... settings) {
        Map<String, String> named = new HashMap<>();
        for (String setting : settings) {
            named.put(setting.split("=", 2)[0], setting.split("=", 2)[1]);
        }
        String by = named.remove("by");
        return new WriteOptions(format, named, by == null ? List.of() : List.of(by.split(",")), false, 0);
    }

    static Sink open(Path place, String format, String... settings) {
        return open(Storage.local(), Location.of(place), options(format, settings));
    }

    static Sink open(ObjectStore store, Location place, WriteOptions options) {
        return new FileSink(store, place, options, Duration.ZERO);
    }

    static List<Object[]> ids(int from, int to) {
        return IntStream.range(from, to)
                .mapToObj(id -> new Object[] {(long) id, "p" + id % 2})
                .toList();
    }

    static Load begin(Sink sink, Start start, String stream, List<Column> columns, List<Object[]> rows) {
        List<SinkColumn> defined = columns.stream().map(sink::define).toList();
        Load load = sink.begin(new LoadPlan(start, defined, List.of(), Set.of(Action.APPEND), null, stream));
        try {
            BatchWriter writer = load.writer(Action.APPEND);
            new RandomRows(1, true).batches(columns, rows).forEach(writer::write);
            writer.finish();
        } catch (RuntimeException e) {
            load.close();
            throw e;
        }
        return load;
    }

    static Loaded write(Sink sink, Start start, List<Column> columns, List<Object[]> rows) {
        try (Load load = begin(sink, start, null, columns, rows)) {
            return load.commit(null);
        }
    }

    static List<Object> read(ObjectStore store, Object place, ReadOptions options, List<Column> columns) {
        List<Object> rows = new ArrayList<>();
        try (Source source = new Tables(store).open(place.toString(), options)) {
            for (Part part : source.parts(columns)) {
                part.read(batch -> {
                    for (int row = 0; row < batch.size(); row++) {
                        int at = row;
                        if (batch.shows(row)) {
                            rows.add(RandomRows.comparable(IntStream.range(0, columns.size())
                                    .mapToObj(column -> batch.get(at, column))
                                    .toArray()));
                        }
                    }
                    return true;
                });
            }
        }
        return rows;
    }

    static List<Object> read(Path place, Sink sink, List<Column> columns) {
        return read(Storage.local(), place, sink.readBack(), columns);
    }

    static List<Object> expected(List<Object[]> rows) {
        return rows.stream().map(RandomRows::comparable).toList();
    }

    static List<String> tree(Path folder) {
        return Storage.local().listTree(Location.of(folder)).stream()
                .map(file -> folder.relativize(file.location().toPath()).toString())
                .toList();
    }
}
