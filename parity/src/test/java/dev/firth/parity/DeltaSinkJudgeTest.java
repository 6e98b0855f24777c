package dev.firth.parity;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.firth.rows.ColumnType;
import dev.firth.rows.Variant;
import dev.firth.rows.delta.Loads;
import dev.firth.rows.lake.Reading;
import dev.firth.rows.sink.Action;
import dev.firth.rows.sink.Load;
import dev.firth.rows.sink.Sink;
import dev.firth.rows.sink.SinkColumn;
import dev.firth.rows.sink.Start;
import dev.firth.storage.Storage;
import dev.firth.testkit.DeltaTable;
import dev.firth.testkit.RandomRows;
import dev.firth.testkit.Row;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Spark and delta-rs read what the Delta sink writes, and Spark and the sink take turns on a table. */
@Tag("engines")
class DeltaSinkJudgeTest {
    private static final Path PYTHON = Path.of("../.tools/deltalake/bin/python");
    private static final String TYPES =
            "yes boolean, b byte, h short, i int, f float, d double, small decimal(9,2), wide decimal(38,10),"
                    + " s string, bytes binary, day date, t timestamp, ntz timestamp_ntz, l array<int>, m map<string, long>,"
                    + " st struct<a: string, b: array<struct<c: date>>>";
    private static final String[] FEATURES = {
        "property.delta.enableDeletionVectors=true", "property.delta.enableChangeDataFeed=true",
        "property.delta.enableRowTracking=true", "property.delta.enableInCommitTimestamps=true",
        "property.delta.checkpointPolicy=v2", "property.delta.checkpointInterval=2"
    };
    private static final Instant LATEST = Instant.parse("2024-02-29T23:59:59.999999Z");
    private static final String LONGEST = "z".repeat(40) + "😀";
    private static final String AT_THE_BOUNDS = "s = '" + LONGEST + "' AND t = TIMESTAMP '" + LATEST + "' AND d > 5";

    @TempDir
    static Path folder;

    private static final Map<Path, List<Row>> EXPECTED = new LinkedHashMap<>();

    @BeforeAll
    static void write() {
        List<Row> typed = new ArrayList<>();
        new RandomRows(1).rows(TYPES, 60).forEach(row -> typed.add(row.with("id", (long) typed.size())));
        table("types", "id long, " + TYPES, typed, List.of(), "property.delta.checkpointInterval=2");

        Row odd = Row.of(
                "id",
                0L,
                "s",
                "a/b c%2F+é",
                "i",
                0,
                "d",
                new BigDecimal("-0.50"),
                "yes",
                false,
                "f",
                0.1,
                "day",
                LocalDate.of(1, 1, 1),
                "t",
                LATEST,
                "ntz",
                LocalDateTime.of(1969, 12, 31, 1, 2, 3, 4000));
        Row nulls = odd;
        List<String> partitions = List.of("s", "i", "d", "yes", "f", "day", "t", "ntz");
        for (String column : partitions) {
            nulls = nulls.with(column, null);
        }
        table(
                "partitioned",
                "id long, s string, i int, d decimal(5,2), yes boolean, f double, day date, t timestamp, ntz timestamp_ntz",
                List.of(odd, odd.with("id", 1L), odd.with("id", 2L), nulls.with("id", 3L)),
                partitions);

        List<Row> named = LongStream.range(0, 6)
                .mapToObj(id -> Row.of("id", id, "a b", List.of("x" + id), "p", (int) id % 2))
                .toList();
        table("mapped", "id long, `a b` array<string>, p int", named, List.of("p"), "compression=gzip");
        table(
                "features",
                "id long, s string, p int",
                named.stream()
                        .map(row -> Row.of("id", row.get("id"), "s", "x", "p", row.get("p")))
                        .toList(),
                List.of("p"),
                FEATURES);

        Row high = Row.of("id", 0L, "s", LONGEST, "t", LATEST, "d", Double.NaN);
        Row low = Row.of("id", 1L, "s", "a", "t", Instant.EPOCH, "d", 1.0);
        table(
                "bounds",
                "id long, s string, t timestamp, d double",
                List.of(high, low, low.with("id", 2L), low.with("id", 3L)),
                List.of());
    }

    /** Three commits: all the rows, the last one again by its key, and the loss of the second. */
    private static void table(
            String name, String schema, List<Row> rows, List<String> partitionBy, String... settings) {
        Path model = folder.resolve(name + "-model");
        DeltaTable.builder(model, schema).columnMapping("name").create();
        Path table = folder.resolve(name);
        Sink sink = Loads.open(Storage.local(), table, partitionBy, settings);
        Loads.load(
                sink,
                Start.KEEP,
                Reading.open(model).columns().stream().map(sink::define).toList(),
                Map.of(Action.APPEND, rows));
        Loads.load(table, Action.UPSERT, rows.get(rows.size() - 1));
        Loads.load(table, Action.DELETE, rows.get(1));
        EXPECTED.put(table, rows.stream().filter(row -> row.getLong("id") != 1).toList());
    }

    @Test
    void deltaRsReadsEachKindOfTable() throws IOException, InterruptedException {
        assumeTrue(Files.exists(PYTHON), ".ci/install-deltalake has not run");
        List<String> command = new ArrayList<>(List.of(PYTHON.toString(), "src/test/resources/delta_rs.py"));
        EXPECTED.keySet()
                .forEach(table -> command.addAll(List.of(table.toString(), "SELECT * FROM t", table + ".parquet")));
        Path found = folder.resolve("found.parquet");
        command.addAll(List.of(
                folder.resolve("bounds").toString(), "SELECT id FROM t WHERE " + AT_THE_BOUNDS, found.toString()));
        Process python = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(python.getInputStream().readAllBytes(), UTF_8);
        assertThat(python.waitFor()).as(output).isZero();
        EXPECTED.forEach((table, rows) ->
                assertThat(Reading.rows(table + ".parquet")).as("%s", table).containsExactlyInAnyOrderElementsOf(rows));
        assertThat(Reading.rows(found)).isEqualTo(Reading.ids(0));
    }

    @Test
    void sparkReadsEachKindOfTableAndWritesAfterwards() throws IOException, InterruptedException {
        assumeTrue(Files.exists(SparkProcess.CLASS_PATH), ".ci/install-spark has not run");
        try (SparkProcess spark = new SparkProcess(folder)) {
            spark.run("SET TIME ZONE 'Pacific/Chatham'");
            spark.run("SET spark.sql.parquet.outputTimestampType=TIMESTAMP_MICROS");
            EXPECTED.forEach((table, rows) -> {
                spark.run(
                        "INSERT OVERWRITE DIRECTORY '" + table + "-read' USING parquet SELECT * FROM " + named(table));
                assertThat(Reading.rows(table + "-read")).as("%s", table).containsExactlyInAnyOrderElementsOf(rows);
            });
            assertThat(lines(spark, "SELECT id FROM " + named(folder.resolve("bounds")) + " WHERE " + AT_THE_BOUNDS))
                    .containsExactly("0");
            takeTurns(spark, folder.resolve("turns"));
        }
    }

    private static void takeTurns(SparkProcess spark, Path table) {
        Sink sink = Loads.open(table, FEATURES);
        List<SinkColumn> columns = Loads.define(
                sink, "id", ColumnType.LONG, "a b", ColumnType.list(ColumnType.INT), "v", ColumnType.VARIANT);
        Row row = Row.of("a b", List.of(1), "v", Variant.parse("{\"k\":[1.50,null]}"));
        Loads.load(
                sink,
                Start.KEEP,
                columns,
                Map.of(Action.APPEND, List.of(row.with("id", 1L), row.with("id", 2L), row.with("id", 3L))));
        spark.run("UPDATE " + named(table) + " SET v = CAST(DATE '2024-01-01' AS VARIANT) WHERE id = 3");
        Map<Action, List<Row>> changes = Map.of(
                Action.UPSERT,
                List.of(Row.of("id", 3L, "a b", List.of(3)), Row.of("id", 4L)),
                Action.DELETE,
                List.of(Row.of("id", 1L)));
        try (Load load = Loads.begin(
                Loads.open(table), Loads.plan(Start.KEEP, columns.subList(0, 2), changes.keySet(), "s"), changes)) {
            assertThat(load.commit("cursor").warnings()).isEmpty();
        }
        assertThat(lines(
                        spark,
                        "SELECT id, _metadata.row_id, to_json(`a b`), to_json(v), schema_of_variant(v) = 'DATE' FROM "
                                + named(table) + " WHERE id < 4"))
                .containsExactlyInAnyOrder("2 1 [1] {\"k\":[1.5,null]} false", "3 2 [3] \"2024-01-01\" true");
        assertThat(lines(
                        spark,
                        "SELECT id, to_json(`a b`), _change_type FROM table_changes_by_path('" + table + "', 2)"))
                .containsExactlyInAnyOrder(
                        "1 [1] delete", "3 [1] update_preimage", "3 [3] update_postimage", "4 null insert");
        assertThat(Loads.open(table).cursor("s")).isEqualTo("cursor");
        spark.run("RESTORE TABLE " + named(table) + " TO VERSION AS OF 1");
        assertThat(Loads.open(table).cursor("s")).isEqualTo(Sink.REPLACED);
    }

    private static String named(Path table) {
        return "delta.`" + table + "`";
    }

    private static List<String> lines(SparkProcess spark, String query) {
        return spark.run(query).stream()
                .skip(1)
                .map(cells -> String.join(" ", cells))
                .toList();
    }
}
