package dev.firth.rows.delta;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.rows.lake.Reading;
import dev.firth.rows.sink.Action;
import dev.firth.rows.sink.Loaded;
import dev.firth.rows.sink.Sink;
import dev.firth.rows.sink.SinkColumn;
import dev.firth.rows.sink.Start;
import dev.firth.storage.Storage;
import dev.firth.testkit.KernelReader;
import dev.firth.testkit.RandomHistory;
import dev.firth.testkit.RandomHistory.Trait;
import dev.firth.testkit.RandomRows;
import dev.firth.testkit.Row;
import dev.firth.testkit.Seeds;
import dev.firth.testkit.Version;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random loads of every action on random tables, held against a plain list by Delta Kernel. */
class DeltaModelTest {
    private static final List<Action> KEYED = List.of(Action.INSERT, Action.UPDATE, Action.UPSERT, Action.DELETE);

    @TempDir
    Path root;

    private Random random;
    private Version start;
    private List<Row> model;
    private long nextId = 1_000_000;

    static IntStream seeds() {
        return IntStream.range(0, Seeds.count(6, 40));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void loadsLeaveTheRowsOfTheModel(int seed) {
        random = new Random(seed * 7919L + 1);
        Path table = root.resolve("a table");
        RandomHistory history = RandomHistory.start(table, seed, Set.of(Trait.LOST_VERSIONS));
        history.run(2 + random.nextInt(8), version -> {});
        if (seed % 2 == 0) {
            history.table().setProperty("delta.enableDeletionVectors", "true");
        }
        start = history.table().setProperty("delta.checkpointInterval", "3");
        model = new ArrayList<>(start.rows());
        if (seed % 3 == 2) {
            List<SinkColumn> columns = Loads.open(table).columns();
            table = root.resolve("own");
            Sink sink = Loads.open(
                    Storage.local(),
                    table,
                    start.partitionColumns(),
                    "property.delta.checkpointInterval=2",
                    "property.delta.enableChangeDataFeed=" + random.nextBoolean(),
                    "property.delta.enableDeletionVectors=" + random.nextBoolean(),
                    "property.delta.enableRowTracking=" + start.tracksRows());
            Loads.load(sink, Start.KEEP, columns, Map.of(Action.APPEND, model));
        }
        Map<Long, Row> lineage = lineage(table);
        for (int step = 0; step < 5; step++) {
            Set<Long> changed = load(Loads.open(table, "partitionZone=UTC"));
            assertThat(KernelReader.open(table).rows())
                    .as("%s step %d", history, step)
                    .containsExactlyInAnyOrderElementsOf(
                            model.stream().map(this::asKernelReads).toList());
            Reading.assertRows(Reading.open(table), model, history);
            assertThat(Loads.open(table).hasRows()).isEqualTo(!model.isEmpty());
            Map<Long, Row> before = lineage;
            lineage = lineage(table);
            lineage.forEach((id, row) -> {
                if (before.containsKey(id)) {
                    assertThat(row.get(Row.ROW_ID)).isEqualTo(before.get(id).get(Row.ROW_ID));
                    assertThat(row.getLong(Row.LAST_UPDATED) > before.get(id).getLong(Row.LAST_UPDATED))
                            .isEqualTo(changed.contains(id));
                }
            });
            assertThat(lineage.values().stream().map(row -> row.get(Row.ROW_ID)))
                    .doesNotHaveDuplicates();
        }
    }

    /** Kernel parses a partition's date in the calendar that skipped ten days of 1582. */
    private Row asKernelReads(Row row) {
        Row read = row;
        for (String name : start.partitionColumns()) {
            if (LocalDate.of(1582, 10, 10).equals(row.values().get(name))) {
                read = read.with(name, LocalDate.of(1582, 10, 20));
            }
        }
        return read;
    }

    private Map<Long, Row> lineage(Path table) {
        return start.tracksRows()
                ? KernelReader.open(table).rowsWithLineage().stream()
                        .collect(Collectors.toMap(row -> row.getLong("id"), row -> row))
                : Map.of();
    }

    /** Returns the keys of the rows that it updated. */
    private Set<Long> load(Sink sink) {
        List<SinkColumn> columns = new ArrayList<>(sink.columns());
        Collections.shuffle(columns, random);
        Map<Action, List<Row>> rows = new EnumMap<>(Action.class);
        List<Row> some = model.stream().filter(row -> random.nextInt(3) == 0).toList();
        Set<Long> changed = new HashSet<>();
        int roll = random.nextInt(10);
        long inserted = 0;
        long deleted = 0;
        if (roll < 4) {
            if (roll == 0) {
                model.clear();
            } else if (roll < 3) {
                rows.put(Action.REMOVE, some);
                model.removeAll(some);
                deleted = some.size();
            }
            rows.put(Action.APPEND, fresh(columns, random.nextInt(8)));
            model.addAll(rows.get(Action.APPEND));
            inserted = rows.get(Action.APPEND).size();
        } else {
            List<String> omitted = columns.stream()
                    .filter(column -> !column.required() && !column.name().equals("id") && random.nextInt(4) == 0)
                    .map(SinkColumn::name)
                    .toList();
            Iterator<Row> present = some.iterator();
            for (Row drawn : fresh(columns, some.size() + 4)) {
                Row old = present.hasNext() ? present.next() : null;
                Row row = old == null ? drawn : drawn.with("id", old.get("id"));
                Action action = KEYED.get(random.nextInt(KEYED.size()));
                rows.computeIfAbsent(action, absent -> new ArrayList<>()).add(row);
                Map<String, Object> values = new LinkedHashMap<>(row.values());
                omitted.forEach(name ->
                        values.put(name, old == null ? null : old.values().get(name)));
                if (old == null && (action == Action.INSERT || action == Action.UPSERT)) {
                    model.add(new Row(values));
                    inserted++;
                } else if (old != null && action == Action.DELETE) {
                    model.remove(old);
                    deleted++;
                } else if (old != null && action != Action.INSERT) {
                    model.set(model.indexOf(old), new Row(values));
                    changed.add(old.getLong("id"));
                }
            }
            columns.removeIf(column -> omitted.contains(column.name()));
        }
        Loaded loaded = Loads.load(sink, roll == 0 ? Start.OVERWRITE : Start.KEEP, columns, rows);
        assertThat(List.of(loaded.inserted(), loaded.updated(), loaded.deleted()))
                .containsExactly(inserted, (long) changed.size(), deleted);
        assertThat(loaded.warnings()).noneMatch(warning -> warning.contains("could not"));
        return changed;
    }

    /** Rows fall in partitions that the table has had. A value that the sink objects to is left to other tests. */
    private List<Row> fresh(List<SinkColumn> columns, int count) {
        List<Row> rows = new ArrayList<>();
        String schema = start.schema().toString();
        for (Row drawn : new RandomRows(random.nextLong())
                .rows(schema.substring("struct<".length(), schema.length() - 1), count)) {
            Row row = drawn.with("id", nextId++);
            for (String name : start.partitionColumns()) {
                List<Row> known = start.rows();
                row = row.with(
                        name,
                        known.isEmpty()
                                ? null
                                : known.get(random.nextInt(known.size()))
                                        .values()
                                        .get(name));
            }
            Map<String, Object> values = row.values();
            if (columns.stream().allMatch(column -> Loads.objection(column, values.get(column.name())) == null)) {
                rows.add(row);
            }
        }
        return rows;
    }
}
