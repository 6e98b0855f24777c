package dev.firth.rows.iceberg;

import dev.firth.formats.iceberg.MirrorKeys;
import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.Part;
import dev.firth.rows.files.DataFiles;
import dev.firth.rows.lake.IcebergSource;
import dev.firth.rows.lake.IcebergTypes;
import dev.firth.rows.sink.Action;
import dev.firth.rows.sink.LoadPlan;
import dev.firth.rows.sink.LoadShare;
import dev.firth.rows.sink.SharedLoad;
import dev.firth.rows.sink.SharedSink;
import dev.firth.rows.sink.Sink;
import dev.firth.rows.sink.SinkColumn;
import dev.firth.rows.sink.Start;
import dev.firth.rows.sink.WriteOptions;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** An Iceberg table as a sink. */
public final class IcebergSink implements SharedSink {
    private final TablePointer pointer;
    private final WriteOptions options;
    private final SinkSettings settings;
    private final @Nullable TableMetadata table;
    private final Set<String> doubts = new LinkedHashSet<>();

    IcebergSink(TablePointer pointer, WriteOptions options, Supplier<@Nullable TableMetadata> state) {
        this.pointer = pointer;
        this.options = options;
        this.settings = SinkSettings.of(options);
        this.table = state.get();
        if (table != null && table.properties().containsKey(MirrorKeys.UNIFORM_VERSION)) {
            throw LoadErrors.mirror(pointer.name(), table.location());
        } else if (table != null && !NewFiles.canWrite(table)) {
            throw LoadErrors.unwritable("is encrypted, or has a format version above 3");
        }
    }

    /** A table that is known by its folder. */
    public static Sink open(ObjectStore store, Location root, WriteOptions options) {
        return open(new PathPointer(store, root), options);
    }

    public static Sink open(TablePointer pointer, WriteOptions options) {
        return new IcebergSink(pointer, options, pointer::load);
    }

    @Override
    public String format() {
        return "iceberg";
    }

    @Override
    public @Nullable List<SinkColumn> columns() {
        return table == null
                ? null
                : table.schema().columns().stream().map(IcebergSink::column).toList();
    }

    @Override
    public boolean hasRows() {
        Snapshot current = table == null ? null : table.currentSnapshot();
        if (table == null || current == null) {
            return false;
        }
        Map<String, String> summary = Objects.requireNonNullElse(current.summary(), Map.of());
        boolean plainly = "0".equals(summary.get(SnapshotSummary.TOTAL_DELETE_FILES_PROP))
                && summary.getOrDefault(SnapshotSummary.TOTAL_RECORDS_PROP, "").matches("[1-9]\\d*");
        return plainly
                || new IcebergSource(pointer.files(), Location.parse(table.location()), table, null)
                        .parts(List.of()).stream().anyMatch(Part::hasRows);
    }

    @Override
    public SinkColumn define(Column column) {
        return column(new ColumnTypes().field(column));
    }

    @Override
    public boolean widens(SinkColumn column, ColumnType wider) {
        return ColumnTypes.widens(column.type(), wider);
    }

    @Override
    public Set<Action> actions() {
        return EnumSet.allOf(Action.class);
    }

    @Override
    public @Nullable String cursor(String stream) {
        StreamCursor cursor = new StreamCursor(pointer, stream);
        StreamCursor.Mark mark = cursor.find(table, doubts::add);
        return table == null || mark == null ? null : cursor.read(table, mark);
    }

    @Override
    public List<String> cursorWarnings() {
        return List.copyOf(doubts);
    }

    @Override
    public List<String> describe(LoadPlan plan) {
        TableMetadata shaped = checked(plan);
        List<String> partitions = PartitionTerms.show(shaped.spec());
        String definition = pointer.name() + " in Iceberg's format version " + shaped.formatVersion()
                + (partitions.isEmpty() ? "" : ", partitioned by " + String.join(", ", partitions));
        List<String> steps = new ArrayList<>();
        if (table == null || plan.start() == Start.RECREATE) {
            steps.add((table == null ? "Create " : "Replace ") + definition);
        } else {
            if (shaped.formatVersion() > table.formatVersion()) {
                steps.add("Upgrade the table to the format version " + shaped.formatVersion());
            }
            for (Types.NestedField field : shaped.schema().columns()) {
                Types.NestedField old = table.schema().findField(field.fieldId());
                if (!field.equals(old)) {
                    steps.add((old == null ? "Add" : "Widen") + " the column " + field.name() + " as "
                            + IcebergTypes.of(field.type()));
                }
            }
            if (plan.start() != Start.KEEP) {
                steps.add("Remove all rows");
            } else if (!plan.onlyAppends()) {
                steps.add("Read the files that may hold the load's keys, and take out the rows that change");
            }
        }
        if (!settings.properties().isEmpty()) {
            steps.add("Set the properties "
                    + String.join(", ", settings.properties().keySet()));
        }
        steps.add("Write Parquet files with the compression " + choices().compression(shaped));
        steps.add("Commit one snapshot to " + pointer.name()
                + (plan.stream() == null ? "" : ", with the cursor " + plan.stream()));
        return steps;
    }

    @Override
    public SharedLoad begin(LoadPlan plan) {
        TableMetadata shaped = checked(plan);
        return new IcebergLoad(pointer, shape(plan), table, table == null ? pointer.stage(shaped) : shaped, choices());
    }

    @Override
    public @Nullable String needsOneWriter() {
        return options.merge() ? MERGES : null;
    }

    @Override
    public Twin twin() {
        return new IcebergTwin(
                Location.parse(pointer.name()), table == null ? null : TableMetadataParser.toJson(table), options);
    }

    @Override
    public LoadShare join(LoadPlan plan, SharedLoad.Terms terms, long memory) {
        return new IcebergShare(pointer.files(), plan, choices(memory), (IcebergShare.Terms) terms);
    }

    private TableMetadata checked(LoadPlan plan) {
        if (plan.script() != null) {
            throw LoadErrors.usage("A script does not apply to an Iceberg table", "Leave it out");
        }
        TableMetadata shaped = shape(plan).applyTo(table);
        Types.NestedField unfilled = TableWriter.unfilled(
                shaped.schema().columns(),
                plan.columns().stream().map(SinkColumn::name).toList());
        if (unfilled != null && plan.onlyAppends()) {
            throw LoadErrors.unfilled(unfilled.name());
        }
        return shaped;
    }

    private TableShape shape(LoadPlan plan) {
        return new TableShape(pointer.name(), plan, settings, options.partitionBy());
    }

    private TableWriter.Choices choices() {
        return choices(DataFiles.usualMemory());
    }

    private TableWriter.Choices choices(long memory) {
        return new TableWriter.Choices(settings.compression(), options.fileBytes(), options.merge(), memory);
    }

    private static SinkColumn column(Types.NestedField field) {
        return new SinkColumn(
                field.name(),
                IcebergTypes.of(field.type()),
                field.isRequired(),
                field.writeDefault() != null,
                ValueLimits.of(field.type()));
    }
}
