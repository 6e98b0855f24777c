package dev.firth.rows.delta;

import dev.firth.formats.delta.TableHead;
import dev.firth.formats.delta.TreeSettings;
import dev.firth.formats.delta.VectorDescriptor;
import dev.firth.formats.delta.WriterFeature;
import dev.firth.formats.parquet.ParquetFile;
import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.ReadOptions;
import dev.firth.rows.sink.Action;
import dev.firth.rows.sink.LoadPlan;
import dev.firth.rows.sink.LoadShare;
import dev.firth.rows.sink.SharedLoad;
import dev.firth.rows.sink.SharedSink;
import dev.firth.rows.sink.SinkColumn;
import dev.firth.rows.sink.Start;
import dev.firth.rows.sink.WriteOptions;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectInfo;
import dev.firth.storage.ObjectStore;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A Delta table as a sink. */
public final class DeltaSink implements SharedSink {
    private final ObjectStore store;
    private final Location location;
    private final DeltaOptions options;
    private final @Nullable TableHead head;
    private final @Nullable Table present;
    private final Set<String> doubts = new ConcurrentSkipListSet<>();

    /** @param version null if there is no table yet */
    private record Pinned(
            Location location,
            DeltaOptions options,
            @Nullable Long version) implements Twin {
        @Override
        public SharedSink open(ObjectStore store) {
            return new DeltaSink(
                    store, location, options, version == null ? null : TableHead.at(store, location, version));
        }
    }

    private DeltaSink(ObjectStore store, Location location, DeltaOptions options, @Nullable TableHead head) {
        this.store = store;
        this.location = location;
        this.options = options;
        this.head = head;
        if (head == null) {
            this.present = null;
        } else {
            WriterFeature.requireWritable(head);
            this.present = new Table(location, head.version(), head.protocol(), head.definition());
        }
    }

    public static SharedSink open(ObjectStore store, Location table, WriteOptions options) {
        DeltaSink sink = new DeltaSink(store, table, DeltaOptions.of(options), TableHead.latest(store, table));
        if (sink.head == null) {
            sink.requireVacant();
        }
        return sink;
    }

    @Override
    public String format() {
        return "delta";
    }

    @Override
    public @Nullable List<SinkColumn> columns() {
        return present == null
                ? null
                : present.fields().stream()
                        .map(field -> new SinkColumn(
                                field.name(),
                                field.column().type(),
                                !field.node().nullable(),
                                RowRules.fills(field.node()),
                                field.rules().limit()))
                        .toList();
    }

    @Override
    public boolean hasRows() {
        return head != null
                && !head.forEachFile(file -> {
                    long rows = file.rows() < 0
                            ? ParquetFile.open(store, file.location(location), file.size())
                                    .rowCount()
                            : file.rows();
                    VectorDescriptor vector = file.vector();
                    return rows <= (vector == null ? 0 : vector.cardinality());
                });
    }

    @Override
    public SinkColumn define(Column column) {
        Column held = new Column(column.name(), DeltaTypes.held(column.name(), column.type()));
        boolean partition = options.partitionBy().stream().anyMatch(column.name()::equalsIgnoreCase);
        return new SinkColumn(
                held.name(),
                held.type(),
                false,
                false,
                ValueRules.of(DeltaTypes.node(held, true), held.type(), partition)
                        .limit());
    }

    @Override
    public boolean widens(SinkColumn column, ColumnType wider) {
        Table.Field field = present == null ? null : present.field(column.name());
        return present != null && field != null && present.widen(field, wider) != null;
    }

    @Override
    public Set<Action> actions() {
        return EnumSet.allOf(Action.class);
    }

    @Override
    public @Nullable String cursor(String stream) {
        return new Cursors(store, location, head, stream).read(doubts::add);
    }

    @Override
    public List<String> cursorWarnings() {
        return List.copyOf(doubts);
    }

    @Override
    public List<String> describe(LoadPlan plan) {
        Table table = after(plan);
        RowRules rules = new RowRules(table, plan);
        List<String> steps = new ArrayList<>();
        if (present == null || plan.start() == Start.RECREATE) {
            List<String> partition = table.definition().partitionColumns();
            steps.add((present == null ? "Create" : "Replace") + " the Delta table " + location + " with "
                    + protocolOf(table)
                    + (partition.isEmpty() ? "" : ", partitioned by " + String.join(", ", partition)));
        } else {
            for (Table.Field field : table.fields()) {
                Table.Field before = present.field(field.name());
                if (before == null || !before.node().equals(field.node())) {
                    steps.add((before == null ? "Add" : "Widen") + " the column " + field.name() + " as "
                            + field.column().type());
                }
            }
            if (!table.protocol().equals(present.protocol())) {
                steps.add("Raise the table to " + protocolOf(table));
            }
            if (plan.start() != Start.KEEP) {
                steps.add("Remove all rows of version " + present.state().version());
            } else if (!plan.onlyAppends()) {
                steps.add("Read the files that may hold the keys, and take changed rows out "
                        + (table.has(WriterFeature.DELETION_VECTORS)
                                ? "with deletion vectors"
                                : "by rewriting their files"));
            }
        }
        if (table.state().isTree()) {
            steps.add("List the files in " + TreeChoice.describe(TreeSettings.of(table.state())));
        }
        rules.names().forEach(rule -> steps.add("Check " + rule));
        steps.add("Write Parquet files of at most " + options.fileBytes() + " bytes, with the compression "
                + options.compression());
        steps.add("Commit it all" + (plan.stream() == null ? "" : ", with the cursor,") + " as one version");
        return steps;
    }

    @Override
    public SharedLoad begin(LoadPlan plan) {
        Table table = after(plan);
        Set<String> warnings = new ConcurrentSkipListSet<>();
        if (present != null && !table.protocol().equals(present.protocol())) {
            warnings.add("The load raised " + location + " to " + protocolOf(table)
                    + ", which all its readers and writers must now support");
        }
        if (table.state().isTree() && (present == null || !present.state().isTree())) {
            warnings.add(location + " lists its files in " + TreeChoice.describe(TreeSettings.of(table.state()))
                    + ". Released Delta engines refuse it; firth sync gives them a log that they read");
        }
        return new DeltaLoad(store, head, table, plan, options, warnings);
    }

    @Override
    public @Nullable String needsOneWriter() {
        return options.merge() ? MERGES : null;
    }

    @Override
    public Twin twin() {
        return new Pinned(location, options, head == null ? null : head.version());
    }

    @Override
    public LoadShare join(LoadPlan plan, SharedLoad.Terms terms, long memory) {
        return new DeltaShare(store, location, head, plan, options, (DeltaShare.Terms) terms, memory);
    }

    @Override
    public ReadOptions readBack() {
        return new ReadOptions(null, null, options.zone(), Map.of(), ReadOptions.DEFAULTS.textFlag());
    }

    private Table after(LoadPlan plan) {
        if (plan.script() != null) {
            throw DeltaSinkErrors.usage(
                    "A Delta table runs no script before a copy",
                    "Leave the script out. To empty the table, use --mode overwrite");
        }
        boolean removes = plan.start() != Start.KEEP
                || !Set.of(Action.APPEND, Action.INSERT).containsAll(plan.actions());
        if (present != null && removes && present.has(WriterFeature.APPEND_ONLY)) {
            throw DeltaSinkErrors.feature(
                    location,
                    "it has delta.appendOnly set, so no row of it may be changed or removed",
                    "Append, or unset that property");
        }
        return Definitions.after(location, present, plan, options);
    }

    private static String protocolOf(Table table) {
        Set<String> features = table.protocol().features();
        return "reader version " + table.protocol().readerVersion() + " and writer version "
                + table.protocol().writerVersion()
                + (features.isEmpty() ? "" : " (" + String.join(", ", features) + ")");
    }

    /** VACUUM deletes each file under a table that its log does not name. Those of a first load that was killed may go. */
    private void requireVacant() {
        Stream.concat(Stream.ofNullable(store.stat(location)), store.list(location, "").stream())
                .map(ObjectInfo::location)
                .filter(file -> !file.name().matches("(?s)[_.].*")
                        && !FileOutput.FILE_NAME.matcher(file.name()).matches())
                .findFirst()
                .ifPresent(file -> {
                    throw new FirthException(
                            ErrorCode.WRONG_FORMAT,
                            "A Delta table cannot be made at " + location + ", since the file " + file.name()
                                    + " is there",
                            "Name an empty folder or a new one");
                });
    }
}
