package dev.firth.testkit;

import dev.firth.testkit.DeltaType.ArrayOf;
import dev.firth.testkit.DeltaType.MapOf;
import dev.firth.testkit.DeltaType.Primitive;
import dev.firth.testkit.DeltaType.Struct;
import dev.firth.testkit.WriteOptions.Timestamps;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/** Turns rows into data files, one or more for each partition. */
final class DataWriter {
    private static final Map<String, String> SPARK_FOOTER = Map.of("org.apache.spark.version", "4.1.4");
    private static final String CHANGE_TYPE = "_change_type";
    private static final List<String> LINEAGE = List.of(Row.ROW_ID, Row.LAST_UPDATED);

    private final Path root;
    private final WriteOptions options;
    private boolean wroteUnshareable;

    DataWriter(Path root, WriteOptions options) {
        this.root = root;
        this.options = options;
    }

    /** Whether any file so far has an encoding that Iceberg readers may get wrong. */
    boolean wroteUnshareable() {
        return wroteUnshareable;
    }

    void writeNew(Transaction transaction, List<Row> rows) {
        List<Row> physical = physical(transaction.metadata, rows);
        if (options.timestamps == Timestamps.MILLIS) {
            physical = physical.stream().map(Values::toMillis).toList();
        }
        writeSparkFiles(transaction, physical, options.rowsPerFile);
    }

    /** Writes rows that were read from the table. Their lineage, if they carry any, is stored beside them. */
    void rewrite(Transaction transaction, List<Row> rows) {
        writeSparkFiles(transaction, physical(transaction.metadata, rows), Integer.MAX_VALUE);
    }

    /** Writes rows to the change data feed, by what happened to them. */
    void writeChanges(Transaction transaction, Map<String, List<Row>> changes) {
        Metadata metadata = transaction.metadata;
        List<Field> fields = new ArrayList<>(metadata.dataSchema().fields());
        fields.add(new Field(CHANGE_TYPE, Primitive.STRING, true));
        MessageType schema = new ParquetSchemas(Timestamps.MICROS).message(new Struct(fields));
        List<Row> rows = new ArrayList<>();
        changes.forEach((type, some) -> physical(metadata, some).forEach(row -> rows.add(row.with(CHANGE_TYPE, type))));
        byPartition(metadata, rows).forEach((partition, members) -> {
            String path = "_change_data/cdc-00000-" + UUID.randomUUID() + ".c000.snappy.parquet";
            ParquetFiles.write(root.resolve(path), schema, SPARK_FOOTER, members, options.rowsPerRowGroup);
            transaction.addChangeFile(Json.object(
                    "path",
                    path,
                    "partitionValues",
                    partition,
                    "size",
                    Disk.size(root.resolve(path)),
                    "dataChange",
                    false));
        });
    }

    void writeAs(Transaction transaction, MessageType schema, Map<String, String> footer, List<Row> rows) {
        wroteUnshareable = true;
        write(transaction, schema, footer, physical(transaction.metadata, rows), options.rowsPerFile);
    }

    private static List<Row> physical(Metadata metadata, List<Row> rows) {
        List<Row> physical = new ArrayList<>();
        for (Row row : rows) {
            Row stored = Values.toPhysical(metadata.schema(), row.without(LINEAGE));
            if (row.get(Row.ROW_ID) != null) {
                stored = stored.with(metadata.property(Metadata.ROW_ID_COLUMN), row.get(Row.ROW_ID))
                        .with(metadata.property(Metadata.ROW_VERSION_COLUMN), row.get(Row.LAST_UPDATED));
            }
            physical.add(stored);
        }
        return physical;
    }

    private void writeSparkFiles(Transaction transaction, List<Row> rows, int rowsPerFile) {
        if (rows.isEmpty()) {
            return;
        }
        Metadata metadata = transaction.metadata;
        List<Field> fields =
                new ArrayList<>((options.partitionColumnsInFiles ? metadata.schema() : metadata.dataSchema()).fields());
        if (metadata.enabled(Metadata.ROW_TRACKING)
                && rows.stream().anyMatch(row -> row.get(metadata.property(Metadata.ROW_ID_COLUMN)) != null)) {
            fields.add(new Field(metadata.property(Metadata.ROW_ID_COLUMN), Primitive.LONG, true));
            fields.add(new Field(metadata.property(Metadata.ROW_VERSION_COLUMN), Primitive.LONG, true));
        }
        Struct stored = new Struct(fields);
        // A rewrite must not change a row, so it uses milliseconds only where they lose nothing.
        boolean lossy = options.timestamps == Timestamps.MILLIS
                && !rows.stream().allMatch(row -> Values.toMillis(row).equals(row));
        Timestamps timestamps = lossy ? Timestamps.MICROS : options.timestamps;
        wroteUnshareable |= timestamps == Timestamps.MILLIS && Schemas.holds(stored, Primitive.TIMESTAMP);
        wroteUnshareable |=
                metadata.mapped() && Schemas.paths(stored).values().stream().anyMatch(DataWriter::needsNestedIds);
        write(transaction, new ParquetSchemas(timestamps).message(stored), SPARK_FOOTER, rows, rowsPerFile);
    }

    private static boolean needsNestedIds(DeltaType type) {
        return (type instanceof ArrayOf array && !(array.element() instanceof Struct))
                || (type instanceof MapOf map && !(map.value() instanceof Struct));
    }

    private void write(
            Transaction transaction, MessageType schema, Map<String, String> footer, List<Row> rows, int rowsPerFile) {
        Metadata metadata = transaction.metadata;
        byPartition(metadata, rows).forEach((partition, members) -> {
            for (int start = 0; start < members.size(); start += rowsPerFile) {
                List<Row> content = members.subList(start, start + Math.min(rowsPerFile, members.size() - start));
                String id = UUID.randomUUID().toString();
                // Under column mapping Spark puts files in random folders, which say nothing of the partition.
                String folder = metadata.mapped() ? id.substring(0, 2) + "/" : Partitions.folders(partition);
                String path = folder + "part-00000-" + id + ".c000.snappy.parquet";
                ParquetFiles.write(root.resolve(path), schema, footer, content, options.rowsPerRowGroup);
                Stats stats = Stats.of(metadata.dataSchema(), content, content.size(), options.stats);
                if (stats != null && transaction.protocol.features().contains("deletionVectors")) {
                    stats = stats.withTightBounds(true);
                }
                transaction.add(new AddFile(
                        path, partition, Disk.size(root.resolve(path)), transaction.time, content, stats, null, null));
            }
        });
    }

    private Map<Map<String, @Nullable String>, List<Row>> byPartition(Metadata metadata, List<Row> rows) {
        Map<Map<String, @Nullable String>, List<Row>> partitions = new LinkedHashMap<>();
        for (Row row : rows) {
            Map<String, @Nullable String> partition = new LinkedHashMap<>();
            Row stored = row;
            for (String column : metadata.partitionColumns()) {
                String name = metadata.schema().field(column).physicalName();
                String text = Partitions.text(row.get(name), options.zonelessPartitions);
                partition.put(name, text);
                if (text == null) {
                    stored = stored.with(name, null);
                }
            }
            partitions.computeIfAbsent(partition, unused -> new ArrayList<>()).add(stored);
        }
        return partitions;
    }
}
