package dev.firth.rows.delta;

import dev.firth.formats.delta.DeltaField;
import dev.firth.formats.delta.FileEntry;
import dev.firth.formats.delta.FileStats;
import dev.firth.formats.delta.PartitionValues;
import dev.firth.formats.delta.StatsChoice;
import dev.firth.formats.delta.TableState;
import dev.firth.rows.Batch;
import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.Vector;
import dev.firth.rows.files.DataFiles;
import dev.firth.rows.files.FileFacts;
import dev.firth.rows.files.ParquetFormat;
import dev.firth.rows.files.StoredField;
import dev.firth.rows.lake.DeltaCopies;
import dev.firth.rows.sink.BatchWriter;
import dev.firth.storage.Location;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Rows of one shape on their way into data files or into files of the change data feed, and from there into a commit. */
final class FileOutput implements AutoCloseable {
    static final Column CHANGE_TYPE = new Column("_change_type", ColumnType.STRING);
    /** Also that of a local store's draft of such a file. */
    static final Pattern FILE_NAME = Pattern.compile("part-[-0-9a-f]{36}\\.parquet(\\.[0-9a-f]+\\.tmp)?");

    private final Table table;
    private final Target target;
    private final StatsChoice stats;
    private final boolean feed;
    private final DataFiles files;

    /**
     * Where finished files go.
     *
     * @param names for the files
     * @param data takes each data file once it is stored, from any thread, as {@code changes} takes those of the feed
     * @param memory for the rows of one output
     */
    record Target(
            Uploads uploads,
            Supplier<UUID> names,
            Consumer<FileEntry> data,
            Consumer<FileEntry> changes,
            long memory) {}

    /**
     * Partition columns are stored too, as some readers of a mirror need.
     *
     * @param columns the table's, and then any hidden ones
     * @param feed whether the last column is {@link #CHANGE_TYPE}
     */
    FileOutput(Table table, DeltaOptions options, Target target, List<Column> columns, boolean feed) {
        this.table = table;
        this.target = target;
        this.stats = new StatsChoice(table.state(), table.definition());
        this.feed = feed;
        List<StoredField> stored = new ArrayList<>();
        for (int i = 0; i < columns.size(); i++) {
            stored.add(
                    i < table.fields().size()
                            ? stored(
                                    table.fields().get(i).stored(),
                                    columns.get(i).type(),
                                    false)
                            : hidden(table, columns.get(i)));
        }
        int[] positions =
                table.partition().stream().mapToInt(table.fields()::indexOf).toArray();
        DataFiles.Partitioner partitioner = (batch, row) -> {
            List<@Nullable Object> values = new ArrayList<>(positions.length);
            for (int position : positions) {
                values.add(batch.get(row, position));
            }
            return values;
        };
        this.files = new DataFiles(
                new DataFiles.Layout(
                        new ParquetFormat(stored, options.compression()),
                        columns,
                        columns.size(),
                        positions.length == 0 ? null : partitioner,
                        options.fileBytes(),
                        options.merge()),
                this::publish,
                target.memory);
    }

    BatchWriter writer() {
        return files.writer();
    }

    void finish() {
        files.finish();
    }

    @Override
    public void close() {
        files.close();
    }

    static Batch marked(Batch batch, int columns, String change) {
        List<Vector> vectors = new ArrayList<>(batch.vectors().subList(0, columns));
        vectors.add(new Vector.Constant(change));
        return batch.with(vectors);
    }

    private void publish(DataFiles.Written written) {
        Map<String, @Nullable String> partition = new LinkedHashMap<>();
        for (Table.Field field : table.partition()) {
            Object value = written.partition().get(partition.size());
            partition.put(
                    field.stored().physicalName(),
                    PartitionValues.text(
                            value instanceof BigDecimal number
                                    ? number.setScale(field.column().type().scale())
                                    : value));
        }
        String folder = table.state().mapping() == TableState.Mapping.NONE ? PartitionValues.folders(partition) : "";
        Location file = table.location()
                .resolve((feed ? "_change_data/" : "") + folder + "part-" + target.names.get() + ".parquet");
        target.uploads.upload(file, written.file(), !feed);
        FileEntry entry = FileEntry.of(
                table.location(),
                file,
                partition,
                written.facts().bytes(),
                System.currentTimeMillis(),
                feed ? null : statsOf(written.facts()));
        (feed ? target.changes : target.data).accept(entry);
    }

    /** A tree table's row IDs and versions are found by the field IDs that Iceberg reserves for them. */
    private static StoredField hidden(Table table, Column column) {
        Integer id = table.state().isTree() ? DeltaCopies.reservedId(table.state(), column.name()) : null;
        return id == null
                ? StoredField.of(column)
                : new StoredField(id, column.name(), column.type(), false, List.of());
    }

    private String statsOf(FileFacts facts) {
        FileStats chosen = new FileStats(facts.rows());
        for (FileFacts.Leaf leaf : facts.leaves()) {
            List<String> path = leaf.path().stream().map(StoredField::name).toList();
            if (stats.wants(path)) {
                chosen.add(path, leaf.nulls(), leaf.nans() > 0, leaf.min(), leaf.max());
            }
        }
        return chosen.toJson();
    }

    private static StoredField stored(DeltaField field, ColumnType type, boolean required) {
        List<StoredField> children = new ArrayList<>();
        for (Column child : type.children()) {
            children.add(stored(
                    field.children().get(children.size()),
                    child.type(),
                    field.type().equals("map") && children.isEmpty()));
        }
        return new StoredField(
                Objects.requireNonNullElse(field.id(), 0), field.physicalName(), type, required, children);
    }
}
