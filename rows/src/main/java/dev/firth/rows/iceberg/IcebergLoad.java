package dev.firth.rows.iceberg;

import dev.firth.rows.Batch;
import dev.firth.rows.Pin;
import dev.firth.rows.sink.Action;
import dev.firth.rows.sink.BatchWriter;
import dev.firth.rows.sink.KeyedMerge;
import dev.firth.rows.sink.LoadMark;
import dev.firth.rows.sink.LoadPlan;
import dev.firth.rows.sink.Loaded;
import dev.firth.rows.sink.SharedLoad;
import dev.firth.rows.sink.SinkColumn;
import dev.firth.storage.FirthException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.IntConsumer;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.jspecify.annotations.Nullable;

/** Stores each data file as soon as it is full, and lists them all in one commit. */
final class IcebergLoad implements SharedLoad {
    private final TablePointer pointer;
    private final TableShape shape;
    private final @Nullable TableMetadata base;
    private final TableMetadata shaped;
    private final String compression;
    private final NewFiles files;
    private final TableWriter rows;
    private final @Nullable KeyedChanges keyed;
    private final List<DataFile> added = Collections.synchronizedList(new ArrayList<>());
    private final LongAdder appended = new LongAdder();
    private @Nullable LoadMark shared;

    IcebergLoad(
            TablePointer pointer,
            TableShape shape,
            @Nullable TableMetadata base,
            TableMetadata shaped,
            TableWriter.Choices choices) {
        this.pointer = pointer;
        this.shape = shape;
        this.base = base;
        this.shaped = shaped;
        this.compression = choices.compression(shaped);
        this.files = new NewFiles(pointer.files(), shaped);
        LoadPlan plan = shape.plan();
        this.rows = new TableWriter(
                shaped,
                carriesLineage(plan, shaped),
                choices,
                file -> added.add(file.entry(shaped.spec(), files.upload(file.file()))));
        this.keyed = plan.onlyAppends() ? null : new KeyedChanges(plan, shaped, pointer.files(), files);
    }

    /** Whether the load's files have the columns of row lineage. */
    static boolean carriesLineage(LoadPlan plan, TableMetadata shaped) {
        boolean updates =
                plan.actions().contains(Action.UPDATE) || plan.actions().contains(Action.UPSERT);
        return updates && shaped.formatVersion() >= 3 && shaped.currentSnapshot() != null;
    }

    static BatchWriter counting(BatchWriter out, IntConsumer rows) {
        return new BatchWriter() {
            @Override
            public void write(Batch batch) {
                out.write(batch);
                rows.accept(batch.shown());
            }

            @Override
            public void finish() {
                out.finish();
            }
        };
    }

    @Override
    public BatchWriter writer(Action action) {
        if (action != Action.APPEND) {
            KeyedChanges changes = Objects.requireNonNull(keyed);
            return changes.noting(changes.merge().writer(action));
        }
        return counting(
                rows.writer(
                        shape.plan().columns().stream().map(SinkColumn::name).toList()),
                appended::add);
    }

    @Override
    public Terms terms() {
        shared = shared == null ? LoadMark.fresh() : shared;
        return new IcebergShare.Terms(shared, TableMetadataParser.toJson(shaped));
    }

    @Override
    public void adopt(Result result) {
        IcebergShare.Result share = (IcebergShare.Result) result;
        share.added().forEach(file -> files.note(file.location()));
        added.addAll(share.added());
        appended.add(share.appended());
        if (keyed != null) {
            keyed.adopt(share.keys(), share.merged());
        }
    }

    @Override
    public List<TableFile> candidates() {
        try {
            return keyed == null ? List.of() : held(keyed.findTargets());
        } catch (FirthException e) {
            throw e;
        } catch (RuntimeException e) {
            throw LoadErrors.ofLibrary(pointer.name(), e);
        }
    }

    @Override
    public List<TableFile> losers() {
        return keyed == null ? List.of() : held(keyed.rewritten());
    }

    @Override
    public Loaded commit(@Nullable String cursor) {
        Snapshot snapshot;
        try {
            if (keyed != null && shared == null) {
                keyed.apply(rows);
            }
            Removals removals = keyed == null ? Removals.NONE : keyed.removals(compression);
            rows.finish();
            snapshot = new LoadCommit(pointer, shape, base, shaped, files, added, removals, keyed).publish(cursor);
        } catch (FirthException e) {
            throw e;
        } catch (RuntimeException e) {
            throw LoadErrors.ofLibrary(pointer.name(), e);
        }
        KeyedMerge counts = keyed == null ? null : keyed.merge();
        return new Loaded(
                appended.sum() + (counts == null ? 0 : counts.inserted()),
                counts == null ? 0 : counts.updated(),
                counts == null ? 0 : counts.deleted(),
                added.size(),
                snapshot == null ? Pin.NONE : new Pin("snapshot", Long.toString(snapshot.snapshotId())),
                List.of());
    }

    @Override
    public void close() {
        rows.close();
        if (keyed != null) {
            keyed.close();
        }
        files.discard();
        if (shared != null) {
            files.sweep(shared);
        }
    }

    private static List<TableFile> held(List<TargetFile> targets) {
        return targets.stream().<TableFile>map(TargetFile::held).toList();
    }
}
