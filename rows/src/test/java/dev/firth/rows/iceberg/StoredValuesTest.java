package dev.firth.rows.iceberg;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.rows.Batch;
import dev.firth.rows.ColumnType;
import dev.firth.rows.ReadOptions;
import dev.firth.rows.Source;
import dev.firth.rows.Vector;
import dev.firth.rows.address.Tables;
import dev.firth.rows.lake.IcebergTable;
import dev.firth.rows.sink.Action;
import dev.firth.rows.sink.BatchWriter;
import dev.firth.rows.sink.Load;
import dev.firth.rows.sink.LoadPlan;
import dev.firth.rows.sink.Sink;
import dev.firth.rows.sink.SinkColumn;
import dev.firth.rows.sink.Start;
import dev.firth.storage.Storage;
import dev.firth.testkit.Bytes;
import dev.firth.testkit.Row;
import dev.firth.testkit.Variant;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.UpdatePartitionSpec;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Values, partitions and metrics of every type, beside those of Iceberg's own writer. */
class StoredValuesTest {
    private static final Schema SCHEMA = new Schema(
            required(1, "id", Types.LongType.get()),
            optional(2, "flag", Types.BooleanType.get()),
            optional(3, "n", Types.IntegerType.get()),
            optional(4, "f", Types.FloatType.get()),
            optional(5, "d", Types.DoubleType.get()),
            optional(6, "small", Types.DecimalType.of(9, 2)),
            optional(7, "large", Types.DecimalType.of(38, 10)),
            optional(8, "day", Types.DateType.get()),
            optional(9, "time", Types.TimeType.get()),
            optional(10, "ts", Types.TimestampType.withoutZone()),
            optional(11, "tz", Types.TimestampType.withZone()),
            optional(12, "ns", Types.TimestampNanoType.withZone()),
            optional(13, "a b", Types.StringType.get()),
            optional(14, "uuid", Types.UUIDType.get()),
            optional(15, "fixed", Types.FixedType.ofLength(20)),
            optional(16, "bytes", Types.BinaryType.get()),
            optional(17, "s", Types.StructType.of(required(21, "x", Types.LongType.get()))),
            optional(18, "l", Types.ListType.ofRequired(22, Types.StringType.get())),
            optional(19, "m", Types.MapType.ofOptional(23, 24, Types.StringType.get(), Types.LongType.get())),
            optional(20, "v", Types.VariantType.get()));

    @TempDir
    Path folder;

    @Test
    void metricsAreThoseOfIcebergsWriterInEachMode() {
        List<Row> rows = rows(40);
        for (String mode : List.of("truncate(16)", "truncate(2)", "full", "counts", "none")) {
            Path root = folder.resolve(mode.replaceAll("\\W", ""));
            List<IcebergTable> pair = pair(
                    root,
                    table -> table.updateProperties()
                            .set("write.metadata.metrics.default", mode)
                            .set("write.metadata.metrics.column.s.x", "full")
                            .commit());
            DataFile theirs = pair.get(0).append(rows);

            DataFile ours = copy(root).get(0);

            Set<Integer> unlike = new HashSet<>(
                    List.of(pair.get(0).table.schema().findField("v").fieldId()));
            assertThat(without(ours.valueCounts(), unlike)).isEqualTo(without(theirs.valueCounts(), unlike));
            assertThat(without(ours.nullValueCounts(), unlike)).isEqualTo(without(theirs.nullValueCounts(), unlike));
            assertThat(without(ours.nanValueCounts(), unlike)).isEqualTo(without(theirs.nanValueCounts(), unlike));
            unlike.add(pair.get(0).table.schema().findField("uuid").fieldId());
            assertThat(ours.lowerBounds()).as(mode).isEqualTo(without(theirs.lowerBounds(), unlike));
            assertThat(ours.upperBounds()).as(mode).isEqualTo(without(theirs.upperBounds(), unlike));
        }
    }

    @Test
    void partitionsAreThoseOfIcebergsWriter() {
        List<IcebergTable> pair = pair(folder, table -> {
            UpdatePartitionSpec spec = table.updateSpec();
            Stream.of("flag", "n", "d", "small", "day", "time", "tz", "ns", "a b", "uuid", "fixed", "bytes", "s.x")
                    .forEach(spec::addField);
            Stream.of("n", "id", "large", "day", "time", "ts", "ns", "a b", "uuid", "fixed", "bytes")
                    .forEach(column -> spec.addField(Expressions.bucket(column, 1000)));
            Stream.of("n", "id", "small", "a b", "bytes")
                    .forEach(column -> spec.addField(Expressions.truncate(column, 3)));
            spec.addField(Expressions.year("day"))
                    .addField(Expressions.month("ts"))
                    .addField(Expressions.day("tz"))
                    .addField(Expressions.hour("ns"))
                    .commit();
        });
        List<String> theirs = new ArrayList<>();
        Table table = pair.get(0).table;
        rows(8).forEach(row -> theirs.add(
                table.spec().partitionToPath(pair.get(0).append(List.of(row)).partition())));

        assertThat(copy(folder))
                .extracting(file -> table.spec().partitionToPath(file.partition()))
                .containsExactlyInAnyOrderElementsOf(theirs);
    }

    @Test
    void packedTimesFallInThePartitionsOfPlainOnes() {
        Random random = new Random(3);
        for (String transform : List.of("year", "month", "day", "hour")) {
            Schema schema = SCHEMA.select("tz");
            RowPartitioner partitioner =
                    new RowPartitioner(PartitionTerms.parse(List.of(transform + "(tz)"), schema), schema.columns());
            long[] micros = random.longs(500, -40_000, 40_000)
                    .map(day -> day * 86_400_000_000L + random.nextInt(3) - 1)
                    .toArray();
            Vector packed = new Vector.Longs(ColumnType.INSTANT, micros, null);
            for (int row = 0; row < micros.length; row++) {
                assertThat(partitioner.of(new Batch(micros.length, List.of(packed), null), row))
                        .isEqualTo(
                                partitioner.of(new Batch(1, List.of(new Vector.Constant(packed.get(row))), null), 0));
            }
        }
    }

    @Test
    void anUpdateKeepsOtherValuesExactlyAndANewRowGetsDefaults() {
        IcebergTable lake = new IcebergTable(folder, 3, SCHEMA);
        lake.append(rows(6));
        lake.table
                .updateSchema()
                .addColumn("z", Types.StringType.get(), Literal.of("then"))
                .commit();
        lake.table.updateSchema().updateColumnDefault("z", Literal.of("now")).commit();
        PathTable table = new PathTable(folder);
        List<Row> before = table.reader().rows();
        List<SinkColumn> given = List.of(SinkColumn.of("id", ColumnType.LONG), SinkColumn.of("n", ColumnType.LONG));
        Load load = table.sink().begin(new LoadPlan(Start.KEEP, given, List.of(0), Set.of(Action.UPSERT), null, null));
        PathTable.write(
                load,
                Action.UPSERT,
                LongStream.range(0, 7)
                        .mapToObj(id -> new Object[] {id, 1L << 40})
                        .toList());

        assertThat(PathTable.commit(load, null).updated()).isEqualTo(6);

        assertThat(table.reader().rows())
                .hasSize(7)
                .containsAll(before.stream().map(row -> row.with("n", 1L << 40)).toList())
                .filteredOn(row -> row.getLong("id") == 6)
                .extracting(row -> row.get("z"))
                .containsExactly("now");
    }

    @Test
    void limitsNameWhatIcebergCannotHold() {
        new IcebergTable(folder, 3, SCHEMA);
        Map<String, SinkColumn> columns = new HashMap<>();
        new PathTable(folder).sink().columns().forEach(column -> columns.put(column.name(), column));
        BiFunction<String, Object, String> objection =
                (name, value) -> columns.get(name).limit().objection(new Vector.Constant(value), 0);

        assertThat(columns.get("id").required()).isTrue();
        assertThat(objection.apply("day", LocalDate.MAX)).contains("infinity");
        assertThat(objection.apply("tz", Instant.MIN)).contains("infinity");
        assertThat(objection.apply("ns", Instant.parse("2300-01-01T00:00:00Z"))).contains("beyond the range");
        assertThat(objection.apply("a b", new byte[] {-1})).contains("UTF-8");
        assertThat(objection.apply("a b", "\uD83D")).contains("UTF-8");
        assertThat(objection.apply("a b", "é😀")).isNull();
        assertThat(objection.apply("uuid", "1-1-1-1-1")).contains("UUID");
        assertThat(objection.apply("fixed", new byte[2])).contains("20 bytes");
        assertThat(objection.apply("s", new Object[] {null})).contains("x", "NOT NULL");
        assertThat(objection.apply("l", Arrays.asList("a", null))).contains("element", "NOT NULL");
        assertThat(objection.apply("m", List.of(new Object[] {"k", 1L}, new Object[] {"k", 2L})))
                .contains("key twice");
        Vector slices =
                new Vector.Slices(ColumnType.STRING, new byte[] {'a', -61, -87}, new int[] {0, 0}, new int[] {3, 2});
        assertThat(columns.get("a b").limit().objection(slices, 0)).isNull();
        assertThat(columns.get("a b").limit().objection(slices, 1)).contains("UTF-8");
    }

    private static List<IcebergTable> pair(Path root, Consumer<Table> setup) {
        List<IcebergTable> pair = Stream.of("theirs", "ours")
                .map(name -> new IcebergTable(root.resolve(name), 3, SCHEMA))
                .toList();
        pair.forEach(lake -> setup.accept(lake.table));
        return pair;
    }

    /** Copies their table into ours, and returns the new files. */
    private static List<DataFile> copy(Path root) {
        PathTable ours = new PathTable(root.resolve("ours"));
        Sink sink = ours.sink();
        Load load = sink.begin(LoadPlan.appending(Start.KEEP, sink.columns()));
        BatchWriter out = load.writer(Action.APPEND);
        Source source = new Tables(Storage.local()).open(root.resolve("theirs").toString(), ReadOptions.DEFAULTS);
        source.parts(source.columns())
                .forEach(part -> part.read(batch -> {
                    out.write(batch);
                    return true;
                }));
        out.finish();
        PathTable.commit(load, null);
        assertThat(plain(ours)).containsExactlyInAnyOrderElementsOf(plain(new PathTable(root.resolve("theirs"))));
        Table table = ours.reader().table();
        List<DataFile> files = new ArrayList<>();
        table.currentSnapshot().addedDataFiles(table.io()).forEach(files::add);
        return files;
    }

    /** A copy takes a variant as JSON, in which a double is a number like any other. */
    private static List<Row> plain(PathTable table) {
        return table.reader().rows().stream()
                .map(row -> row.with("v", row.get("v") != null))
                .toList();
    }

    private static <T> Map<Integer, T> without(Map<Integer, T> metrics, Set<Integer> ids) {
        Map<Integer, T> rest = new HashMap<>(metrics == null ? Map.of() : metrics);
        rest.keySet().removeAll(ids);
        return rest;
    }

    private static List<Row> rows(int count) {
        Random random = new Random(count);
        List<Row> rows = new ArrayList<>();
        for (long id = 0; id < count; id++) {
            Instant time = Instant.ofEpochSecond(random.nextInt(), random.nextInt(1_000_000) * 1000L);
            LocalDateTime local = LocalDateTime.ofInstant(time, ZoneOffset.UTC);
            byte[] bytes = new byte[20];
            random.nextBytes(bytes);
            Map<String, Object> values = new HashMap<>();
            values.put("flag", random.nextBoolean());
            values.put("n", random.nextInt());
            values.put("f", List.of(Float.NaN, 0f, -0f, 1.5f).get(random.nextInt(4)));
            values.put("d", List.of(Double.NaN, -0d, -1e300).get(random.nextInt(3)));
            values.put("small", BigDecimal.valueOf(random.nextInt(2_000_000) - 1_000_000, 2));
            values.put("large", new BigDecimal(new BigInteger(bytes, 0, 15), 10));
            values.put("day", local.toLocalDate());
            values.put("time", local.toLocalTime());
            values.put("ts", local);
            values.put("tz", time);
            values.put("ns", time.plusNanos(7));
            values.put(
                    "a b",
                    List.of("é", "😀", "\uFFFD", "a").get(random.nextInt(4)).repeat(10 + random.nextInt(20)));
            values.put("uuid", new UUID(random.nextLong(), random.nextLong()).toString());
            values.put("fixed", Bytes.of(bytes));
            values.put("bytes", Bytes.of(Arrays.copyOf(bytes, 1 + random.nextInt(19))));
            values.put("s", Row.of("x", random.nextLong()));
            values.put("l", List.of("a", "b").subList(0, random.nextInt(3)));
            values.put("m", Map.of("k", id));
            values.put("v", new Variant(Map.of("a", 1.5d)));
            new TreeSet<>(values.keySet())
                    .stream().filter(name -> random.nextInt(6) == 0).forEach(name -> values.put(name, null));
            rows.add(new Row(values).with("id", id));
        }
        return rows;
    }
}
