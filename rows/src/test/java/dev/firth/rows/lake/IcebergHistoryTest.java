package dev.firth.rows.lake;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.rows.Source;
import dev.firth.testkit.Row;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.UpdatePartitionSpec;
import org.apache.iceberg.UpdateSchema;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random histories by Iceberg's library, against a model that applies each delete when it is committed. */
class IcebergHistoryTest {
    /** The model's key for whether a row has the struct. */
    private static final int HAS_STRUCT = -1;

    @TempDir
    Path root;

    private Random random;
    private int version;
    private IcebergTable lake;
    private final List<String> steps = new ArrayList<>();
    private final List<Written> files = new ArrayList<>();
    private int nextId;

    /** Each row is a small number for each field ID, from which a value of any type follows. */
    private static final class Written {
        DataFile file;
        final List<Map<Integer, Integer>> rows = new ArrayList<>();
        final Set<Long> deleted = new TreeSet<>();
        final Set<Long> byPosition = new TreeSet<>();
        DeleteFile vector;
    }

    static IntStream seeds() {
        return IntStream.range(0, Integer.getInteger("seeds", 4));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void everySnapshotHasTheRowsOfTheModel(int seed) {
        random = new Random(seed * 7919L);
        version = seed % 9 == 0 ? 1 : 2 + seed % 2;
        lake = new IcebergTable(
                root,
                version,
                new Schema(
                        required(1, "id", Types.LongType.get()),
                        optional(2, "k", Types.IntegerType.get()),
                        optional(3, "c", Types.StringType.get()),
                        optional(4, "f", Types.FloatType.get()),
                        optional(5, "x", Types.IntegerType.get()),
                        optional(
                                6,
                                "s",
                                Types.StructType.of(
                                        optional(7, "a", Types.IntegerType.get()),
                                        optional(8, "b", Types.StringType.get())))));
        Map<Long, List<Row>> snapshots = new LinkedHashMap<>();
        Map<String, List<Row>> identities = new HashMap<>();
        Source before = null;
        for (int step = 0; step < 20; step++) {
            lake.format = random.nextInt(3) == 0 ? FileFormat.AVRO : FileFormat.PARQUET;
            steps.add(step() + " " + lake.format);
            Source source = Reading.open(root);
            List<Row> expected = expected();
            assertThat(Reading.tally(Reading.rows(source))).as("%s", steps).isEqualTo(Reading.tally(expected));
            Reading.assertIdentities(source, identities);
            if (before != null
                    && source.isUnchangedSince(before.mark())
                    && source.definition().equals(before.definition())) {
                assertThat(Reading.tally(Reading.rows(before))).as("%s", steps).isEqualTo(Reading.tally(expected));
            }
            before = source;
            snapshots.putIfAbsent(lake.snapshot(), expected);
        }
        snapshots.forEach((id, rows) -> Reading.assertRows(Reading.open(root, id), rows, steps));
    }

    private String step() {
        int choice = files.size() < 2 ? 0 : random.nextInt(12);
        if (choice >= 3 && choice < 5 && version > 1) {
            return deletePositions();
        } else if (choice >= 5 && choice < 8 && version > 1) {
            return deleteValues();
        } else if (choice == 8 || choice == 9) {
            return evolveSchema();
        } else if (choice == 10) {
            return evolveSpec();
        } else if (choice == 11 && random.nextBoolean()) {
            lake.table.rewriteManifests().clusterBy(file -> 1).commit();
            return "rewrite manifests";
        } else if (choice == 11) {
            lake.table.newDelete().deleteFile(files.remove(0).file).commit();
            return "remove a file";
        }
        lake.table.newAppend().appendFile(write()).commit();
        return "append";
    }

    private DataFile write() {
        Written written = new Written();
        Map<Integer, Integer> shared = draw();
        for (int i = 0; i < 6; i++) {
            Map<Integer, Integer> row = draw();
            lake.table.spec().fields().forEach(field -> row.put(field.sourceId(), shared.get(field.sourceId())));
            written.rows.add(row);
        }
        written.file = lake.write(written.rows.stream().map(this::render).toList());
        files.add(written);
        return written.file;
    }

    private Map<Integer, Integer> draw() {
        Map<Integer, Integer> row = new HashMap<>();
        row.put(HAS_STRUCT, random.nextInt(4) == 0 ? null : 1);
        for (String name : leaves()) {
            boolean absent = random.nextInt(4) == 0 || (name.startsWith("s.") && row.get(HAS_STRUCT) == null);
            row.put(field(name).fieldId(), absent ? null : random.nextInt(3));
        }
        row.put(1, nextId++);
        return row;
    }

    private String deletePositions() {
        Written first = pick(files);
        boolean wholePartition = random.nextBoolean();
        Map<DataFile, Set<Long>> positions = new IdentityHashMap<>();
        RowDelta delta = lake.table.newRowDelta().validateFromSnapshot(lake.snapshot());
        for (Written written : files) {
            if (written == first || (wholePartition && together(written, first))) {
                long position = random.nextInt(written.rows.size());
                written.deleted.add(position);
                written.byPosition.add(position);
                positions.put(written.file, version < 3 ? Set.of(position) : written.byPosition);
            }
        }
        for (DeleteFile delete : lake.positions(positions)) {
            delta.addDeletes(delete);
            for (Written written : files) {
                if (version == 3 && written.file.location().equals(delete.referencedDataFile())) {
                    Optional.ofNullable(written.vector).ifPresent(delta::removeDeletes);
                    written.vector = delete;
                }
            }
        }
        delta.commit();
        return "delete positions of " + positions.size();
    }

    /** Rows that the same commit adds are spared, as in an upsert. */
    private String deleteValues() {
        List<String> columns =
                Stream.of(pick(leaves()), pick(leaves())).distinct().toList();
        Written beside = random.nextBoolean() ? pick(files) : null;
        beside = beside == null || beside.file.partition().size() == 0 ? null : beside;
        Map<Integer, Integer> key = pick(pick(files).rows);
        for (Written written : files) {
            for (int i = 0; i < written.rows.size() && (beside == null || together(written, beside)); i++) {
                Map<Integer, Integer> row = written.rows.get(i);
                if (columns.stream()
                        .allMatch(name -> Objects.equals(
                                render(row).get(name), render(key).get(name)))) {
                    written.deleted.add((long) i);
                }
            }
        }
        RowDelta delta = lake.table
                .newRowDelta()
                .addDeletes(lake.equalities(beside == null ? null : beside.file, columns, List.of(render(key))));
        (random.nextBoolean() ? delta.addRows(write()) : delta).commit();
        return "delete by " + columns + (beside == null ? " everywhere" : " in a partition");
    }

    private String evolveSchema() {
        UpdateSchema update = lake.table.updateSchema();
        String name = pick(leaves());
        Type type = field(name).type();
        int id = field(name).fieldId();
        String simple = field(name).name();
        if (id == 1 || id == 3 || random.nextInt(4) == 0) {
            update.renameColumn(name, simple + steps.size()).commit();
            return "rename " + name;
        } else if (id == 2 || random.nextInt(3) == 0) {
            Type.PrimitiveType wider = type instanceof Types.FloatType
                    ? Types.DoubleType.get()
                    : type instanceof Types.IntegerType ? Types.LongType.get() : type.asPrimitiveType();
            update.updateColumn(name, wider).moveFirst(name).commit();
            return "widen " + name;
        }
        update.deleteColumn(name)
                .addColumn(
                        name.startsWith("s.") ? "s" : null,
                        simple,
                        Types.IntegerType.get(),
                        null,
                        version == 3 && random.nextBoolean() ? Literal.of(1) : null)
                .commit();
        return "drop and add " + name;
    }

    private String evolveSpec() {
        UpdatePartitionSpec update = lake.table.updateSpec();
        int source = 2 + random.nextInt(2);
        for (PartitionField field : lake.table.spec().fields()) {
            if (field.sourceId() == source && !field.transform().isVoid()) {
                update.removeField(field.name()).commit();
                return "unpartition " + source;
            }
        }
        String name = lake.table.schema().findColumnName(source);
        update.addField(
                        "p" + steps.size(),
                        random.nextInt(3) == 0 ? Expressions.bucket(name, 2) : Expressions.ref(name))
                .commit();
        return "partition by " + name;
    }

    private boolean together(Written one, Written other) {
        return one.file.specId() == other.file.specId() && partition(one).equals(partition(other));
    }

    private static List<String> partition(Written written) {
        StructLike values = written.file.partition();
        return IntStream.range(0, values.size())
                .mapToObj(i -> String.valueOf(values.get(i, Object.class)))
                .toList();
    }

    private List<Row> expected() {
        List<Row> rows = new ArrayList<>();
        for (Written written : files) {
            for (int i = 0; i < written.rows.size(); i++) {
                if (!written.deleted.contains((long) i)) {
                    rows.add(render(written.rows.get(i)));
                }
            }
        }
        return rows;
    }

    private Row render(Map<Integer, Integer> row) {
        return render(lake.table.schema().asStruct(), row);
    }

    private static Row render(Types.StructType struct, Map<Integer, Integer> row) {
        Map<String, Object> values = new LinkedHashMap<>();
        for (Types.NestedField field : struct.fields()) {
            Number initial = (Number) field.initialDefault();
            Number number = field.type().isStructType()
                    ? row.get(HAS_STRUCT)
                    : row.containsKey(field.fieldId()) ? row.get(field.fieldId()) : initial;
            values.put(
                    field.name(),
                    number == null
                            ? null
                            : switch (field.type().typeId()) {
                                case STRUCT -> render(field.type().asStructType(), row);
                                case INTEGER -> (Object) number.intValue();
                                case LONG -> (Object) number.longValue();
                                case FLOAT -> (Object) (number.intValue() / 10f);
                                case DOUBLE -> (Object) (double) (number.intValue() / 10f);
                                default -> "v" + number;
                            });
        }
        return new Row(values);
    }

    private List<String> leaves() {
        return new TreeSet<>(
                        TypeUtil.indexByName(lake.table.schema().asStruct()).keySet())
                .stream().filter(name -> !name.equals("s")).toList();
    }

    private Types.NestedField field(String name) {
        return lake.table.schema().findField(name);
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
