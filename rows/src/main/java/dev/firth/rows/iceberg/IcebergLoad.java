package dev.firth.rows.iceberg;

import dev.firth.rows.Batch;
import dev.firth.rows.Pin;
import dev.firth.rows.sink.Action;
import dev.firth.rows.sink.BatchWriter;
import dev.firth.rows.sink.KeyedMerge;
import dev.firth.rows.sink.Load;
import dev.firth.rows.sink.LoadPlan;
import dev.firth.rows.sink.Loaded;
import dev.firth.rows.sink.SinkColumn;
import dev.firth.storage.FirthException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.LongAdder;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** Stores each data file as soon as it is full, and lists them all in one commit. */
final class IcebergLoad implements Load {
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
        boolean updates =
                plan.actions().contains(Action.UPDATE) || plan.actions().contains(Action.UPSERT);
        this.rows = new TableWriter(
                shaped,
                updates && shaped.formatVersion() >= 3 && shaped.currentSnapshot() != null,
                choices,
                file -> added.add(file.entry(shaped.spec(), files.upload(file.file()))));
        this.keyed = plan.onlyAppends() ? null : new KeyedChanges(plan, shaped, pointer.files(), files);
    }

    @Override
    public BatchWriter writer(Action action) {
        if (action != Action.APPEND) {
            return Objects.requireNonNull(keyed).writer(action);
        }
        BatchWriter out = rows.writer(
                shape.plan().columns().stream().map(SinkColumn::name).toList());
        return new BatchWriter() {
            @Override
            public void write(Batch batch) {
                out.write(batch);
                appended.add(batch.shown());
            }

            @Override
            public void finish() {
                out.finish();
            }
        };
    }

    @Override
    public Loaded commit(@Nullable String cursor) {
        Snapshot snapshot;
        try {
            Removals removals = keyed == null ? Removals.NONE : keyed.apply(rows, compression);
            rows.finish();
            snapshot = new LoadCommit(pointer, shape, base, shaped, files, added, removals, keyed).publish(cursor);
        } catch (FirthException e) {
            throw e;
        } catch (RuntimeException e) {
            throw LoadErrors.ofLibrary(pointer.name(), e);
        }
        KeyedMerge counts = keyed == null ? null : keyed.counts();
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
    }
}
