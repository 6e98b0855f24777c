package dev.firth.rows.delta;

import dev.firth.rows.Batch;
import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.Vector;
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
import dev.firth.testkit.Bytes;
import dev.firth.testkit.Row;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Loads the test kit's rows into Delta tables. */
public final class Loads {
    private Loads() {}

    public static Sink open(Path table, String... settings) {
        return open(Storage.local(), table, List.of(), settings);
    }

    /** Each setting is {@code name=value}. */
    public static Sink open(ObjectStore store, Path table, List<String> partitionBy, String... settings) {
        Map<String, String> named = new HashMap<>();
        Stream.of(settings).map(setting -> setting.split("=", 2)).forEach(pair -> named.put(pair[0], pair[1]));
        return DeltaSink.open(store, Location.of(table), new WriteOptions(null, named, partitionBy, false, 0));
    }

    /** From alternating names and types. */
    public static List<SinkColumn> define(Sink sink, Object... namesAndTypes) {
        List<SinkColumn> columns = new ArrayList<>();
        for (int i = 0; i < namesAndTypes.length; i += 2) {
            columns.add(sink.define(new Column((String) namesAndTypes[i], (ColumnType) namesAndTypes[i + 1])));
        }
        return columns;
    }

    /** The key is the column {@code id}. */
    public static LoadPlan plan(Start start, List<SinkColumn> columns, Set<Action> actions, String stream) {
        List<Integer> key = actions.stream().anyMatch(Action::needsKey)
                ? List.of(columns.stream().map(SinkColumn::name).toList().indexOf("id"))
                : List.of();
        return new LoadPlan(start, columns, key, actions, null, stream);
    }

    public static Loaded load(Sink sink, Start start, List<SinkColumn> columns, Map<Action, List<Row>> rows) {
        try (Load load = begin(sink, plan(start, columns, rows.keySet(), null), rows)) {
            return load.commit(null);
        }
    }

    /** With those of the table's columns that the first row has. */
    public static Loaded load(Path table, Action action, Row... rows) {
        try (Load load = begin(table, null, action, rows)) {
            return load.commit(null);
        }
    }

    public static Load begin(Path table, String stream, Action action, Row... rows) {
        Sink sink = open(table);
        List<SinkColumn> columns = sink.columns().stream()
                .filter(column -> rows[0].values().containsKey(column.name()))
                .toList();
        return begin(sink, plan(Start.KEEP, columns, Set.of(action), stream), Map.of(action, List.of(rows)));
    }

    /** A load that has all its rows. */
    public static Load begin(Sink sink, LoadPlan plan, Map<Action, List<Row>> rows) {
        Load load = sink.begin(plan);
        ColumnType all = ColumnType.struct(SinkColumn.columns(plan.columns()));
        try {
            rows.forEach((action, some) -> {
                BatchWriter writer = load.writer(action);
                writer.write(Batch.of(
                        some.stream().map(row -> (Object[]) plain(all, row)).toList(),
                        plan.columns().size()));
                writer.finish();
            });
        } catch (RuntimeException e) {
            load.close();
            throw e;
        }
        return load;
    }

    static String objection(SinkColumn column, Object value) {
        return value == null || column.limit() == null
                ? null
                : column.limit().objection(new Vector.Constant(plain(column.type(), value)), 0);
    }

    private static Object plain(ColumnType type, Object value) {
        if (value instanceof Row row) {
            return type.children().stream()
                    .map(field -> plain(field.type(), row.values().get(field.name())))
                    .toArray();
        } else if (value instanceof Map<?, ?> map) {
            return map.entrySet().stream()
                    .map(entry ->
                            new Object[] {plain(type.child(0), entry.getKey()), plain(type.child(1), entry.getValue())})
                    .toList();
        } else if (value instanceof List<?> items) {
            return items.stream().map(item -> plain(type.child(0), item)).toList();
        } else if (value instanceof Integer whole) {
            return (long) whole;
        }
        return value instanceof Bytes bytes ? bytes.toArray() : value;
    }
}
