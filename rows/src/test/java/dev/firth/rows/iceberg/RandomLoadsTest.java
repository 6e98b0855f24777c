package dev.firth.rows.iceberg;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.rows.ColumnType;
import dev.firth.rows.lake.IcebergTable;
import dev.firth.rows.sink.Action;
import dev.firth.rows.sink.Load;
import dev.firth.rows.sink.LoadPlan;
import dev.firth.rows.sink.Loaded;
import dev.firth.rows.sink.SinkColumn;
import dev.firth.rows.sink.Start;
import dev.firth.testkit.Filter;
import dev.firth.testkit.IcebergReader;
import dev.firth.testkit.Row;
import dev.firth.testkit.Seeds;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random loads of every kind against a plain list, on tables that start with another writer's deletes. */
class RandomLoadsTest {
    private static final List<String> PARTITIONS = List.of("bucket(3, id)", "v", "truncate(10, id)");

    @TempDir
    Path folder;

    private Random random;
    private PathTable table;
    private final List<Row> model = new ArrayList<>();
    private final List<SinkColumn> columns = new ArrayList<>();

    static IntStream seeds() {
        return IntStream.range(0, Seeds.count(4, 10));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void theTableFollowsTheModel(int seed) {
        random = new Random(seed);
        int version = List.of(1, 2, 2, 3).get(seed % 4);
        start(version, seed % 4 == 2);
        for (int step = 0; step < 14; step++) {
            String cursor = "c" + step;
            Map<Object, Object> before = version == 3 ? rowIds() : Map.of();
            boolean keepsIds = load(cursor);
            IcebergReader reader = table.reader();
            assertThat(reader.rows()).as("step %d", step).containsExactlyInAnyOrderElementsOf(model);
            Filter filter = Filter.of("id", Filter.Operator.GT_EQ, (long) random.nextInt(30));
            assertThat(reader.where(filter).rows()).containsExactlyInAnyOrderElementsOf(filter.select(model));
            assertThat(table.sink().cursor("s")).isEqualTo(cursor);
            assertThat(table.sink().hasRows()).isEqualTo(!model.isEmpty());
            if (version == 3 && keepsIds) {
                assertThat(rowIds().entrySet()).containsAll(before.entrySet());
            }
            if (step == 5) {
                table.library()
                        .updateSpec()
                        .addField(Expressions.bucket("id", 2))
                        .commit();
            } else if (step == 7) {
                Table other = table.library();
                other.updateSpec()
                        .removeField(other.spec().fields().get(0).name())
                        .commit();
            } else if (step == 9) {
                table.expire();
            }
        }
    }

    private void start(int version, boolean mergeOnRead) {
        table = new PathTable(folder);
        columns.addAll(PathTable.COLUMNS);
        IcebergTable lake = new IcebergTable(
                folder,
                version,
                new Schema(
                        Types.NestedField.optional(1, "id", Types.LongType.get()),
                        Types.NestedField.optional(2, "v", Types.StringType.get())));
        if (mergeOnRead) {
            Stream.of("delete", "update", "merge")
                    .forEach(kind -> lake.table
                            .updateProperties()
                            .set("write." + kind + ".mode", "merge-on-read")
                            .commit());
        }
        LongStream.range(0, 30).forEach(id -> model.add(Row.of("id", id, "v", "old")));
        DataFile first = lake.append(model.subList(0, 15));
        DataFile second = lake.append(model.subList(15, 30));
        if (version > 1) {
            lake.commit(lake.positions(Map.of(first, List.of(1L, 4L), second, List.of(0L))));
            lake.commit(List.of(lake.equalities(null, List.of("id"), List.of(Row.of("id", 7L), Row.of("id", 20L)))));
            model.removeIf(row -> Set.of(1L, 4L, 15L, 7L, 20L).contains(row.getLong("id")));
        }
    }

    /** The key of each row, by the row's ID. */
    private Map<Object, Object> rowIds() {
        return table.reader().rowsWithLineage().stream()
                .collect(Collectors.toMap(row -> row.get(Row.ROW_ID), row -> String.valueOf(row.get("id"))));
    }

    /** True if no row was deleted. */
    private boolean load(String cursor) {
        Start start = random.nextInt(7) > 0 ? Start.KEEP : Start.values()[1 + random.nextInt(3)];
        List<SinkColumn> given = new ArrayList<>(columns);
        given.subList(2, given.size()).removeIf(column -> random.nextBoolean());
        if (random.nextInt(4) == 0) {
            SinkColumn added = SinkColumn.of("n" + cursor, ColumnType.LONG);
            given.add(added);
            columns.add(added);
            model.replaceAll(row -> row.with(added.name(), null));
        }
        if (start != Start.KEEP) {
            model.clear();
            columns.retainAll(start == Start.RECREATE ? given : List.copyOf(columns));
        }
        Map<Action, List<Row>> rows = rows(given);
        LoadPlan plan = new LoadPlan(
                start, given, rows.containsKey(Action.REMOVE) ? List.of() : List.of(0), rows.keySet(), null, "s");
        Load load =
                (start == Start.RECREATE ? table.sink(PARTITIONS.get(random.nextInt(3))) : table.sink()).begin(plan);
        rows.forEach((action, some) -> PathTable.write(
                load,
                action,
                some.stream()
                        .map(row -> given.stream()
                                .map(column -> row.get(column.name()))
                                .toArray())
                        .toList()));
        Loaded loaded = PathTable.commit(load, cursor);
        assertThat(List.of(loaded.inserted(), loaded.updated(), loaded.deleted()))
                .isEqualTo(apply(rows));
        return start == Start.KEEP && loaded.deleted() == 0;
    }

    private Map<Action, List<Row>> rows(List<SinkColumn> given) {
        Map<Action, List<Row>> rows = new EnumMap<>(Action.class);
        List<Long> keys = new ArrayList<>(LongStream.range(0, 36).boxed().toList());
        keys.add(null);
        Collections.shuffle(keys, random);
        boolean removes = given.size() == columns.size() && random.nextInt(4) == 0;
        for (Action action : Action.values()) {
            if (action == Action.REMOVE && removes) {
                rows.put(
                        action,
                        model.stream().filter(row -> random.nextInt(3) == 0).toList());
            } else if ((action == Action.APPEND || (action.needsKey() && !removes))
                    && (random.nextBoolean() || (action == Action.DELETE && rows.isEmpty()))) {
                rows.put(
                        action,
                        Stream.generate(() -> row(given, keys.remove(0)))
                                .limit(random.nextInt(7))
                                .toList());
            }
        }
        return rows;
    }

    private Row row(List<SinkColumn> given, Long id) {
        Row row = Row.of("id", id, "v", random.nextInt(5) == 0 ? null : "v" + random.nextInt(3));
        for (SinkColumn column : given.subList(2, given.size())) {
            row = row.with(column.name(), (long) random.nextInt(100));
        }
        return row;
    }

    /** Returns how many rows were inserted, updated and deleted. */
    private List<Long> apply(Map<Action, List<Row>> rows) {
        List<Row> added = new ArrayList<>();
        int before = model.size();
        long[] updated = {0};
        Row blank = new Row(Map.of());
        for (SinkColumn column : columns) {
            blank = blank.with(column.name(), null);
        }
        for (Map.Entry<Action, List<Row>> some : rows.entrySet()) {
            Action action = some.getKey();
            for (Row row : some.getValue()) {
                Predicate<Row> same = other -> Objects.equals(other.get("id"), row.get("id"));
                long matches = model.stream().filter(same).count();
                if (action == Action.REMOVE) {
                    model.remove(row);
                } else if (action == Action.DELETE) {
                    model.removeIf(same);
                } else if (action == Action.APPEND || (matches == 0 && action != Action.UPDATE)) {
                    added.add(merged(blank, row));
                } else if (action != Action.INSERT) {
                    model.replaceAll(other -> same.test(other) ? merged(other, row) : other);
                    updated[0] += matches;
                }
            }
        }
        long deleted = before - model.size();
        model.addAll(added);
        return List.of((long) added.size(), updated[0], deleted);
    }

    private static Row merged(Row old, Row given) {
        Map<String, Object> values = new HashMap<>(old.values());
        values.putAll(given.values());
        return new Row(values);
    }
}
