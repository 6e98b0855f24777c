package dev.firth.overlay;

import dev.firth.formats.iceberg.DoubtfulBounds;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.Term;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** A random history of a table with no data behind its manifests. */
final class RandomTable {
    private static final List<String> TYPES = List.of(
            "int",
            "long",
            "float",
            "double",
            "string",
            "decimal(9,2)",
            "decimal(30,1)",
            "date",
            "timestamptz",
            "time",
            "boolean",
            "uuid",
            "binary",
            "fixed[2]");

    private final Random random;
    private final RandomValues values;
    private final TestTable operations;
    private final Table table;
    private final List<DataFile> live = new ArrayList<>();
    private final Set<String> withVector = new HashSet<>();
    private int names;

    RandomTable(Path root, Random random) {
        this.random = random;
        this.values = new RandomValues(random);
        List<Types.NestedField> columns = new ArrayList<>();
        for (String type : TYPES) {
            columns.add(Types.NestedField.optional(++names, "i" + names, Types.fromPrimitiveString(type)));
        }
        columns.add(Types.NestedField.required(++names, "id", Types.LongType.get()));
        columns.add(Types.NestedField.optional(
                ++names,
                "nested",
                Types.StructType.of(Types.NestedField.required(++names, "x", Types.IntegerType.get()))));
        this.operations =
                new TestTable(root, new Schema(columns), PartitionSpec.unpartitioned(), 1 + random.nextInt(3));
        this.table = operations.table();
        for (int i = random.nextInt(3); i > 0; i--) {
            repartition();
        }
        append();
    }

    RandomValues values() {
        return values;
    }

    Table table() {
        return table;
    }

    TableMetadata metadata() {
        return operations.current();
    }

    void step() {
        int version = metadata().formatVersion();
        switch (random.nextInt(12)) {
            case 0, 1 -> repartition();
            case 2, 3 -> evolve();
            case 4 ->
                table.newDelete()
                        .deleteFile(live.remove(random.nextInt(live.size())).location())
                        .commit();
            case 5 ->
                table.rewriteManifests()
                        .clusterBy(file -> file.recordCount() % 2)
                        .commit();
            case 6 ->
                table.updateProperties()
                        .set("format-version", "" + Math.min(3, version + 1))
                        .commit();
            case 7, 8, 9 -> {
                if (version > 1) {
                    deleteRows(version);
                }
            }
            default -> append();
        }
    }

    private void append() {
        AppendFiles append = random.nextBoolean() ? table.newAppend() : table.newFastAppend();
        boolean sloppy = random.nextBoolean();
        for (int i = 20 + random.nextInt(30); i > 0; i--) {
            append.appendFile(dataFile(sloppy));
        }
        append.commit();
    }

    private DataFile dataFile(boolean sloppy) {
        PartitionSpec spec = table.spec();
        PartitionData partition = new PartitionData(spec.partitionType());
        for (int i = 0; i < partition.size(); i++) {
            PartitionField field = spec.fields().get(i);
            Type source = table.schema().findType(field.sourceId());
            partition.set(i, random.nextInt(8) == 0 ? null : apply(field.transform(), source));
        }
        DataFile file = DataFiles.builder(spec)
                .withPath(path(".parquet"))
                .withPartition(partition)
                .withFileSizeInBytes(100 + random.nextInt(100))
                .withSplitOffsets(random.nextBoolean() ? null : List.of(4L, 50L))
                .withEncryptionKeyMetadata(random.nextInt(9) == 0 ? ByteBuffer.wrap(new byte[] {7}) : null)
                .withMetrics(nonNegative(values.metrics(RandomValues.leaves(table.schema()), sloppy)))
                .build();
        live.add(file);
        return file;
    }

    /** Iceberg's builder takes no file whose count is unknown. */
    private org.apache.iceberg.Metrics nonNegative(org.apache.iceberg.Metrics metrics) {
        return metrics.recordCount() < 0 ? new org.apache.iceberg.Metrics(5L, null, null, null, null) : metrics;
    }

    @SuppressWarnings("unchecked")
    private Object apply(Transform<?, ?> transform, Type source) {
        return ((Transform<Object, Object>) transform).bind(source).apply(values.value(source));
    }

    private void deleteRows(int version) {
        RowDelta delta = table.newRowDelta()
                .validateFromSnapshot(table.currentSnapshot().snapshotId())
                .addRows(dataFile(false));
        String puffin = path(".puffin");
        for (int i = 0; i < 8; i++) {
            DataFile target = values.pick(live);
            PartitionSpec spec = table.specs().get(target.specId());
            FileMetadata.Builder deletes = FileMetadata.deleteFileBuilder(spec)
                    .withPath(path(".parquet"))
                    .withPartition(promoted(target, spec))
                    .withFileSizeInBytes(1000)
                    .withRecordCount(1);
            int kind = random.nextInt(4);
            if (kind == 0) {
                Types.NestedField key = values.pick(RandomValues.leaves(table.schema()));
                // By bounds that may mislead, Iceberg leaves out deletes that Firth keeps.
                List<Types.NestedField> measured = DoubtfulBounds.mayMislead(key.type()) ? List.of() : List.of(key);
                deletes.ofEqualityDeletes(key.fieldId()).withMetrics(values.metrics(measured, false));
            } else if (version == 2) {
                deletes.ofPositionDeletes().withReferencedDataFile(kind == 1 ? null : target.location());
            } else if (withVector.add(target.location())) {
                deletes.ofPositionDeletes()
                        .withPath(puffin)
                        .withFormat(FileFormat.PUFFIN)
                        .withReferencedDataFile(target.location())
                        .withContentOffset(4 + 40 * i)
                        .withContentSizeInBytes(40);
            } else {
                continue;
            }
            delta.addDeletes(deletes.build());
        }
        delta.commit();
    }

    private static PartitionData promoted(DataFile file, PartitionSpec spec) {
        PartitionData partition = new PartitionData(spec.partitionType());
        for (int i = 0; i < partition.size(); i++) {
            Object value = file.partition().get(i, Object.class);
            if (value instanceof Integer number && spec.javaClasses()[i] == Long.class) {
                value = number.longValue();
            } else if (value instanceof Float number && spec.javaClasses()[i] == Double.class) {
                value = number.doubleValue();
            }
            partition.set(i, value);
        }
        return partition;
    }

    private void repartition() {
        if (table.spec().fields().size() > 1 && metadata().formatVersion() > 1) {
            table.updateSpec()
                    .removeField(values.pick(table.spec().fields()).name())
                    .commit();
            return;
        }
        Types.NestedField column = values.pick(unpartitioned());
        String name = table.schema().findColumnName(column.fieldId());
        List<Term> terms = new ArrayList<>(List.of(Expressions.ref(name)));
        switch (column.type().typeId()) {
            case INTEGER, LONG, STRING, DECIMAL ->
                terms.addAll(List.of(Expressions.bucket(name, 3), Expressions.truncate(name, 4)));
            case DATE, TIMESTAMP -> terms.addAll(List.of(Expressions.day(name), Expressions.month(name)));
            default -> {}
        }
        table.updateSpec().addField("p" + ++names, values.pick(terms)).commit();
    }

    private List<Types.NestedField> unpartitioned() {
        return RandomValues.leaves(table.schema()).stream()
                .filter(column -> table.specs().values().stream()
                        .allMatch(spec ->
                                spec.getFieldsBySourceId(column.fieldId()).isEmpty()))
                .toList();
    }

    private void evolve() {
        var update = table.updateSchema();
        for (Types.NestedField column : table.schema().columns()) {
            int change = random.nextInt(8);
            if (change < 3 && column.type().typeId() == Type.TypeID.INTEGER) {
                update.updateColumn(column.name(), Types.LongType.get());
            } else if (change < 3 && column.type().typeId() == Type.TypeID.FLOAT) {
                update.updateColumn(column.name(), Types.DoubleType.get());
            } else if (change < 3 && column.type() instanceof Types.DecimalType decimal) {
                update.updateColumn(
                        column.name(), Types.DecimalType.of(Math.min(38, decimal.precision() + 4), decimal.scale()));
            } else if (change == 3) {
                update.renameColumn(column.name(), "i" + ++names);
            } else if (change == 4 && random.nextInt(3) == 0 && unpartitioned().contains(column)) {
                update.deleteColumn(column.name())
                        .addColumn(column.name(), Types.fromPrimitiveString(values.pick(TYPES)));
            }
        }
        update.addColumn("i" + ++names, Types.fromPrimitiveString(values.pick(TYPES)))
                .commit();
    }

    private String path(String suffix) {
        return table.location() + "/data/" + ++names + suffix;
    }
}
