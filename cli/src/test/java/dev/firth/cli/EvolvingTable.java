package dev.firth.cli;

import static org.apache.iceberg.types.Types.NestedField.optional;

import dev.firth.rows.lake.IcebergTable;
import dev.firth.testkit.IcebergReader;
import dev.firth.testkit.Row;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** A table whose rows, deletes, columns, partitions and history Iceberg's own library changes at random. */
final class EvolvingTable {
    private static final List<String> NAMES = List.of("a", "b", "c", "A", "d e", "é");

    final IcebergTable lake;
    final Table table;
    final List<String> steps = new ArrayList<>();

    /** Each file's top-level values by field ID, deleted or not. */
    final Map<String, List<Map<Integer, Object>>> contents = new HashMap<>();

    private final Random random;
    private final int version;
    private final boolean renames;
    private long nextId;

    EvolvingTable(Path root, long seed) {
        random = new Random(seed * 0x9E3779B97F4A7C15L);
        version = seed % 5 == 0 ? 1 : 2 + (int) (seed % 2);
        renames = seed % 3 != 0;
        lake = new IcebergTable(
                root,
                version,
                new Schema(
                        optional(1, "id", Types.LongType.get()),
                        optional(2, "p", Types.StringType.get()),
                        optional(3, "t", Types.TimestampType.withZone()),
                        optional(4, "a", Types.IntegerType.get()),
                        optional(5, "b", Types.DecimalType.of(5, 2)),
                        optional(
                                6,
                                "s",
                                Types.StructType.of(
                                        optional(8, "k", Types.IntegerType.get()),
                                        optional(9, "a", Types.FloatType.get()))),
                        optional(7, "l", Types.ListType.ofOptional(10, Types.IntegerType.get()))));
        table = lake.table;
    }

    /** As Iceberg's own reader has them. */
    static List<Row> rows(Table table) {
        return IcebergReader.open(metadataFile(table)).rows();
    }

    static String metadataFile(Table table) {
        return ((HasTableOperations) table).operations().current().metadataFileLocation();
    }

    void step() {
        List<FileScanTask> files = new ArrayList<>();
        table.newScan().planFiles().forEach(files::add);
        int roll = files.isEmpty() ? 0 : random.nextInt(version == 1 ? 13 : 22);
        steps.add(Integer.toString(roll));
        if (roll < 4) {
            (random.nextBoolean() ? table.newAppend() : table.newFastAppend())
                    .appendFile(write())
                    .commit();
            return;
        }
        files.sort(Comparator.comparing(file -> file.file().location()));
        FileScanTask task = pick(files);
        DataFile file = task.file();
        switch (roll) {
            case 4 -> table.newDelete().deleteFile(file).commit();
            case 5 -> table.newOverwrite().deleteFile(file).addFile(write()).commit();
            case 6 -> table.rewriteManifests().clusterBy(any -> 0).commit();
            case 7 -> rollBack();
            case 8 ->
                table.expireSnapshots()
                        .expireOlderThan(Long.MAX_VALUE)
                        .deleteWith(path -> {})
                        .commit();
            case 9, 10 -> changeColumns();
            case 11 -> changePartitions();
            case 12 -> addAgain(file);
            case 13, 14, 15, 16 -> deleteByPosition(files, task);
            case 17 -> dropDelete(task);
            default -> deleteByValue(file);
        }
    }

    private void rollBack() {
        Long parent = table.currentSnapshot().parentId();
        if (parent != null && table.snapshot(parent) != null) {
            table.manageSnapshots().rollbackTo(parent).commit();
        }
    }

    /** With a new sequence number, the file is rid of its deletes. */
    private void addAgain(DataFile file) {
        if (version < 3) {
            table.newDelete().deleteFile(file).commit();
            table.newFastAppend().appendFile(file).commit();
        }
    }

    private void changeColumns() {
        String parent = random.nextInt(3) == 0 ? "s" : null;
        String prefix = parent == null ? "" : "s.";
        Schema schema = table.schema();
        String name = pick(NAMES);
        String other = pick(NAMES);
        Types.NestedField field = schema.caseInsensitiveFindField(prefix + name);
        if (field == null) {
            table.updateSchema()
                    .addColumn(parent, name, Types.IntegerType.get())
                    .commit();
        } else if (!renames || random.nextInt(3) == 0) {
            Type.PrimitiveType wider = switch (field.type().typeId()) {
                case INTEGER, LONG -> Types.LongType.get();
                case DECIMAL -> Types.DecimalType.of(25, 2);
                default -> Types.DoubleType.get();
            };
            table.updateSchema()
                    .updateColumn(prefix + field.name(), wider)
                    .updateColumn("l.element", Types.LongType.get())
                    .updateColumn("s.k", Types.LongType.get())
                    .commit();
        } else if (random.nextBoolean() && schema.caseInsensitiveFindField(prefix + other) == null) {
            table.updateSchema().renameColumn(prefix + field.name(), other).commit();
        } else {
            table.updateSchema().deleteColumn(prefix + field.name()).commit();
            table.updateSchema().addColumn(parent, name, Types.LongType.get()).commit();
        }
    }

    private void changePartitions() {
        String name = pick(List.of("p", "p", "t", "bucket"));
        if (table.spec().fields().stream().noneMatch(field -> field.name().equals(name))) {
            table.updateSpec()
                    .addField(name, name.equals("bucket") ? Expressions.bucket("p", 2) : Expressions.ref(name))
                    .commit();
        } else if (version > 1) {
            table.updateSpec().removeField(name).commit();
        }
    }

    private void deleteByPosition(List<FileScanTask> files, FileScanTask task) {
        DataFile file = task.file();
        RowDelta delta =
                table.newRowDelta().validateFromSnapshot(table.currentSnapshot().snapshotId());
        Map<DataFile, Set<Long>> deleted = new HashMap<>();
        for (FileScanTask other : files) {
            boolean beside = other.file().specId() == file.specId()
                    && other.file().partition().equals(file.partition());
            if (other.equals(task) || (beside && random.nextBoolean())) {
                Set<Long> positions =
                        new TreeSet<>(List.of(random.nextLong(other.file().recordCount())));
                positions.add(random.nextLong(other.file().recordCount()));
                deleted.put(other.file(), positions);
                other.deletes().stream()
                        .filter(earlier -> earlier.format() == FileFormat.PUFFIN)
                        .forEach(delta::removeDeletes);
            }
        }
        lake.format = random.nextInt(4) == 0 ? FileFormat.AVRO : FileFormat.PARQUET;
        lake.positions(deleted).forEach(delta::addDeletes);
        lake.format = FileFormat.PARQUET;
        delta.commit();
    }

    /** Rows come back. */
    private void dropDelete(FileScanTask task) {
        if (!task.deletes().isEmpty()) {
            table.newRowDelta()
                    .removeDeletes(task.deletes().stream()
                            .min(Comparator.comparing(DeleteFile::location))
                            .orElseThrow())
                    .commit();
        }
    }

    private void deleteByValue(DataFile file) {
        Object id = pick(contents.get(file.location())).get(1);
        boolean nested = random.nextInt(3) == 0;
        Row key = nested ? Row.of("s", value(table.schema().findType("s"))) : Row.of("id", id);
        lake.format = random.nextInt(4) == 0 ? FileFormat.AVRO : FileFormat.PARQUET;
        DeleteFile delete =
                lake.equalities(random.nextBoolean() ? file : null, List.of(nested ? "s.k" : "id"), List.of(key));
        lake.format = FileFormat.PARQUET;
        RowDelta delta = table.newRowDelta().addDeletes(delete);
        (random.nextBoolean() ? delta.addRows(write()) : delta).commit();
    }

    private DataFile write() {
        String p = random.nextInt(6) == 0 ? null : random.nextInt(8) == 0 ? "" : pick(List.of("x", "a b%/é"));
        Instant time = Instant.ofEpochSecond(random.nextInt(2), 123_456_000);
        List<Row> rows = new ArrayList<>();
        List<Map<Integer, Object>> byId = new ArrayList<>();
        for (int left = 2 + random.nextInt(6); left > 0; left--) {
            Row row = ((Row) value(table.schema().asStruct()))
                    .with("id", random.nextInt(8) == 0 ? nextId / 2 : nextId++)
                    .with("p", p)
                    .with("t", time);
            rows.add(row);
            Map<Integer, Object> values = new HashMap<>();
            table.schema()
                    .columns()
                    .forEach(field -> values.put(field.fieldId(), row.values().get(field.name())));
            byId.add(values);
        }
        DataFile file = lake.write(rows);
        contents.put(file.location(), byId);
        return file;
    }

    private Object value(Type type) {
        int number = random.nextInt(5);
        return switch (type.typeId()) {
            case STRUCT -> {
                Map<String, Object> values = new LinkedHashMap<>();
                for (Types.NestedField field : type.asStructType().fields()) {
                    boolean absent = !field.type().isStructType() && random.nextInt(5) == 0;
                    values.put(field.name(), absent ? null : value(field.type()));
                }
                yield new Row(values);
            }
            case LIST -> List.of(value(type.asListType().elementType()));
            case INTEGER -> number;
            case LONG -> (long) number;
            case FLOAT -> number == 0 ? Float.NaN : number / 10f;
            case DOUBLE -> number / 10d;
            case DECIMAL -> BigDecimal.valueOf(number - 2, 2);
            default -> null;
        };
    }

    private <T> T pick(List<T> items) {
        return items.get(random.nextInt(items.size()));
    }
}
