package dev.firth.rows.iceberg;

import dev.firth.rows.Pin;
import dev.firth.rows.sink.Action;
import dev.firth.rows.sink.BatchWriter;
import dev.firth.rows.sink.KeyedMerge;
import dev.firth.rows.sink.LoadMark;
import dev.firth.rows.sink.Loaded;
import dev.firth.rows.sink.SharedLoad;
import dev.firth.storage.FirthException;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.jspecify.annotations.Nullable;

/** Lists the files that it has staged, and those of its shares, in one commit. */
final class IcebergLoad implements SharedLoad {
    private final TablePointer pointer;
    private final TableShape shape;
    private final @Nullable TableMetadata base;
    private final TableMetadata shaped;
    private final String compression;
    private final Staging staging;
    private final @Nullable KeyedChanges keyed;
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
        this.staging = new Staging(pointer.files(), shape.plan(), shaped, choices, UUID::randomUUID);
        this.keyed = staging.keyed;
    }

    @Override
    public BatchWriter writer(Action action) {
        if (action != Action.APPEND) {
            KeyedChanges changes = Objects.requireNonNull(keyed);
            return changes.noting(changes.merge().writer(action));
        }
        return staging.appender();
    }

    @Override
    public Terms terms() {
        shared = shared == null ? LoadMark.fresh() : shared;
        return new IcebergShare.Terms(shared, TableMetadataParser.toJson(shaped));
    }

    @Override
    public void adopt(Result result) {
        IcebergShare.Result share = (IcebergShare.Result) result;
        share.added().forEach(file -> staging.files.note(file.location()));
        staging.added.addAll(share.added());
        staging.appended.add(share.appended());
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
                keyed.apply(staging.rows);
            }
            Removals removals = keyed == null ? Removals.NONE : keyed.removals(compression);
            staging.rows.finish();
            snapshot = new LoadCommit(pointer, shape, base, shaped, staging.files, staging.added, removals, keyed)
                    .publish(cursor);
        } catch (FirthException e) {
            throw e;
        } catch (RuntimeException e) {
            throw LoadErrors.ofLibrary(pointer.name(), e);
        }
        KeyedMerge counts = keyed == null ? null : keyed.merge();
        return new Loaded(
                staging.appended.sum() + (counts == null ? 0 : counts.inserted()),
                counts == null ? 0 : counts.updated(),
                counts == null ? 0 : counts.deleted(),
                staging.added.size(),
                snapshot == null ? Pin.NONE : new Pin("snapshot", Long.toString(snapshot.snapshotId())),
                List.of());
    }

    @Override
    public void close() {
        staging.close();
        if (shared != null) {
            staging.files.sweep(shared);
        }
    }

    private static List<TableFile> held(List<TargetFile> targets) {
        return targets.stream().<TableFile>map(TargetFile::held).toList();
    }
}
