package dev.firth.rows.iceberg;

import dev.firth.rows.Column;
import dev.firth.rows.lake.IcebergSource;
import dev.firth.rows.lake.ScanTasks;
import dev.firth.rows.lake.WholeFiles;
import dev.firth.rows.sink.Action;
import dev.firth.rows.sink.BatchWriter;
import dev.firth.rows.sink.KeyedMerge;
import dev.firth.rows.sink.LoadPlan;
import dev.firth.rows.sink.SinkColumn;
import dev.firth.rows.sink.Start;
import dev.firth.rows.spool.Workers;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.RowLevelOperationMode;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;

/** The rows of a load that are matched against the table: what they remove from it, and what they rest on. */
final class KeyedChanges implements AutoCloseable {
    private final LoadPlan plan;
    private final TableMetadata table;
    private final ObjectStore store;
    private final NewFiles written;
    private final List<String> names;
    private final List<Column> kept = new ArrayList<>();
    private final List<KeyRange> ranges = new ArrayList<>();
    private final KeyedMerge merge;
    private volatile boolean hasRows;
    private List<TargetFile> targets = List.of();

    /** @param table as the load has shaped it */
    KeyedChanges(LoadPlan plan, TableMetadata table, ObjectStore store, NewFiles written) {
        this.plan = plan;
        this.table = table;
        this.store = store;
        this.written = written;
        this.names = plan.columns().stream().map(SinkColumn::name).toList();
        TableWriter.columns(table.schema().columns()).stream()
                .filter(column -> !names.contains(column.name()))
                .forEach(kept::add);
        if (table.formatVersion() >= 3) {
            kept.add(IcebergSource.ROW_ID);
        }
        for (int position = 0; position < names.size(); position++) {
            Types.NestedField field = table.schema().asStruct().field(names.get(position));
            if ((plan.actions().contains(Action.REMOVE) || plan.key().contains(position))
                    && KeyRange.suits(field.type())) {
                ranges.add(new KeyRange(field, position));
            }
        }
        this.merge = new KeyedMerge(plan, kept);
    }

    BatchWriter writer(Action action) {
        BatchWriter out = merge.writer(action);
        return batch -> {
            if (batch.shown() > 0) {
                hasRows = true;
                ranges.forEach(range -> range.add(batch));
                out.write(batch);
            }
        };
    }

    /** Writes new and updated rows, and whatever takes the old ones out. */
    Removals apply(TableWriter out, String compression) {
        IcebergSource source = source(table);
        Set<String> carried = kept.stream().map(Column::name).collect(Collectors.toSet());
        targets = plan.start() != Start.KEEP
                ? List.of()
                : tasks(table).stream()
                        .map(task -> new TargetFile(task, source, carried))
                        .toList();
        List<String> whole =
                Stream.concat(names.stream(), kept.stream().map(Column::name)).toList();
        merge.apply(targets, () -> out.writer(names), () -> out.writer(whole));
        List<TargetFile> touched = touched();
        if (table.formatVersion() >= 3 || (table.formatVersion() == 2 && mergesOnRead())) {
            return Removals.byPosition(touched, table, written, compression);
        }
        List<Column> columns = source.columns();
        Workers.run(touched, () -> new Workers.Worker<TargetFile>() {
            private final BatchWriter survivors =
                    out.writer(columns.stream().map(Column::name).toList());

            @Override
            public void run(TargetFile file, BooleanSupplier goOn) {
                file.copySurvivors(columns, survivors, goOn);
            }

            @Override
            public void finish() {
                survivors.finish();
            }
        });
        return Removals.ofWhole(touched);
    }

    /**
     * Whether the load would do the same to a later state: either the files that may hold its keys are the same, or they
     * were only rearranged, and none that it deletes from.
     */
    boolean holdsFor(TableMetadata later) {
        Set<List<?>> now = tasks(later).stream().map(TargetFile::identity).collect(Collectors.toSet());
        return now.equals(targets.stream().map(TargetFile::identity).collect(Collectors.toSet()))
                || (source(later).isUnchangedSince(source(table).mark())
                        && touched().stream().map(TargetFile::identity).allMatch(now::contains));
    }

    KeyedMerge counts() {
        return merge;
    }

    @Override
    public void close() {
        merge.close();
    }

    private List<TargetFile> touched() {
        return targets.stream().filter(file -> !file.deleted().isEmpty()).toList();
    }

    /** By the table's mode for the statement that would do the same. */
    private boolean mergesOnRead() {
        String mode = Set.of(Action.DELETE, Action.REMOVE).containsAll(plan.actions())
                ? TableProperties.DELETE_MODE
                : plan.actions().equals(Set.of(Action.UPDATE))
                        ? TableProperties.UPDATE_MODE
                        : TableProperties.MERGE_MODE;
        return table.property(mode, "").equalsIgnoreCase(RowLevelOperationMode.MERGE_ON_READ.modeName());
    }

    private IcebergSource source(TableMetadata state) {
        return new IcebergSource(store, Location.parse(state.location()), state, null);
    }

    private List<FileScanTask> tasks(TableMetadata state) {
        List<FileScanTask> tasks = new ArrayList<>();
        if (hasRows && state.currentSnapshot() != null) {
            new WholeFiles(store).requireWholeList(state.currentSnapshot());
            Expression filter =
                    ranges.stream().map(KeyRange::filter).reduce(Expressions.alwaysTrue(), Expressions::and);
            tasks.addAll(ScanTasks.of(written.table(state, () -> state, (base, next) -> {})
                    .newScan()
                    .filter(filter)
                    .ignoreResiduals()));
        }
        return tasks;
    }
}
