package dev.firth.rows.iceberg;

import dev.firth.rows.Column;
import dev.firth.rows.lake.IcebergSource;
import dev.firth.rows.lake.ScanTasks;
import dev.firth.rows.lake.WholeFiles;
import dev.firth.rows.sink.Action;
import dev.firth.rows.sink.BatchWriter;
import dev.firth.rows.sink.KeyedMerge;
import dev.firth.rows.sink.LoadPlan;
import dev.firth.rows.sink.Merged;
import dev.firth.rows.sink.SinkColumn;
import dev.firth.rows.sink.Start;
import dev.firth.rows.spool.Workers;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import java.util.ArrayList;
import java.util.BitSet;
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
import org.jspecify.annotations.Nullable;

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
    private @Nullable IcebergSource source;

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

    /** Notes how far the keys reach that pass through it. */
    BatchWriter noting(BatchWriter out) {
        return batch -> {
            if (batch.shown() > 0) {
                hasRows = true;
                ranges.forEach(range -> range.add(batch));
                out.write(batch);
            }
        };
    }

    /** For another process to adopt. Null if no row was noted. */
    @Nullable
    List<KeyRange.Bounds> bounds() {
        return hasRows ? ranges.stream().map(KeyRange::bounds).toList() : null;
    }

    void adopt(@Nullable List<KeyRange.Bounds> bounds, Merged merged) {
        if (bounds != null) {
            hasRows = true;
            for (int i = 0; i < ranges.size(); i++) {
                ranges.get(i).adopt(bounds.get(i));
            }
        }
        merge.adopt(merged, targets);
    }

    /** Writes new and updated rows, and those that stay in a file that goes. */
    void apply(TableWriter out) {
        merge.apply(findTargets(), () -> out.writer(names), () -> changed(out));
        Workers.run(rewritten(), () -> (file, goOn) -> copySurvivors(file, out, goOn));
    }

    /** Once all keys are noted. */
    List<TargetFile> findTargets() {
        targets = plan.start() != Start.KEEP
                ? List.of()
                : tasks(table).stream()
                        .map(task -> target(new IcebergShare.Held(task, new BitSet())))
                        .toList();
        return targets;
    }

    TargetFile target(IcebergShare.Held file) {
        return new TargetFile(file, source(), kept.stream().map(Column::name).collect(Collectors.toSet()));
    }

    /** For the new forms of updated rows. */
    BatchWriter changed(TableWriter out) {
        return out.writer(
                Stream.concat(names.stream(), kept.stream().map(Column::name)).toList());
    }

    /** After the merge: the files whose other rows are written again. */
    List<TargetFile> rewritten() {
        return deletesByPosition() ? List.of() : touched();
    }

    void copySurvivors(TargetFile file, TableWriter out, BooleanSupplier goOn) {
        List<Column> columns = source().columns();
        BatchWriter survivors = out.writer(columns.stream().map(Column::name).toList());
        file.copySurvivors(columns, survivors, goOn);
        survivors.finish();
    }

    /** Writes whatever takes the old rows out. */
    Removals removals(String compression) {
        return deletesByPosition()
                ? Removals.byPosition(touched(), table, written, compression)
                : Removals.ofWhole(touched());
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

    KeyedMerge merge() {
        return merge;
    }

    @Override
    public void close() {
        merge.close();
    }

    private List<TargetFile> touched() {
        return targets.stream().filter(file -> !file.deleted().isEmpty()).toList();
    }

    private boolean deletesByPosition() {
        return table.formatVersion() >= 3 || (table.formatVersion() == 2 && mergesOnRead());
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

    private synchronized IcebergSource source() {
        source = source == null ? source(table) : source;
        return source;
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
                    .filter(filter)));
        }
        return tasks;
    }
}
