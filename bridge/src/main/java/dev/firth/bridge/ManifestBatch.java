package dev.firth.bridge;

import dev.firth.bridge.FileInspector.Listed;
import dev.firth.bridge.LiveFile.Fate;
import dev.firth.formats.delta.AddFile;
import dev.firth.formats.delta.FileKey;
import dev.firth.formats.delta.StatsColumns;
import dev.firth.formats.delta.StatsTranslator;
import dev.firth.formats.delta.VectorDescriptor;
import dev.firth.formats.iceberg.Content;
import dev.firth.formats.iceberg.DeleteFile;
import dev.firth.formats.iceberg.FileMetrics;
import dev.firth.formats.iceberg.Partition;
import dev.firth.formats.iceberg.Tracking;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Checks and translates one batch of added files, and hands them to the snapshot's list. Files that the
 * log describes well enough are encoded at once. The rest are set aside and then fetched several at a time.
 */
final class ManifestBatch {
    private final Draft draft;
    private final Layout layout;
    private final Shared shared;
    private final FileMetrics metrics = new FileMetrics();
    private final StatsTranslator stats;
    private final PartitionParser partitions;
    private final Tracking added;
    private final FileList.Batch out;
    private final Summary.Tally data = new Summary.Tally();
    private final Summary.Tally deletes = new Summary.Tally();
    private long rowIdsEnd;

    /**
     * What all batches of a snapshot use.
     *
     * @param live the paths among the added that the mirror already lists
     * @param failure the first failure of any batch, after which the others give up
     */
    record Shared(
            Draft draft,
            StatsColumns columns,
            Sampling sampling,
            FileInspector inspector,
            Map<FileKey, LiveFile> live,
            AtomicReference<@Nullable Throwable> failure) {}

    /** {@code listed} is null while the footer is still to be read. */
    private record Pending(
            AddFile file,
            FileKey key,
            Partition partition,
            Fate fate,
            LiveFile.@Nullable Entry before,
            @Nullable Listed listed) {}

    private record Fetched(Listed listed, @Nullable DeleteFile deletes) {}

    private ManifestBatch(Shared shared, FileList.Batch out) {
        this.shared = shared;
        this.draft = shared.draft;
        this.layout = draft.layout;
        this.stats = new StatsTranslator(shared.columns, metrics);
        this.partitions = new PartitionParser(layout, draft.attempt.settings().partitionZone(), draft.attempt.notes());
        this.added = new Tracking(Tracking.Status.ADDED, draft.id, draft.sequence, draft.sequence);
        this.out = out;
    }

    static void write(Shared shared, FileList.Batch out, List<AddFile> files) {
        ManifestBatch batch = new ManifestBatch(shared, out);
        List<Pending> pending = new ArrayList<>();
        for (int i = 0; i < files.size(); i++) {
            Pending later = batch.take(files.get(i));
            if (later != null) {
                pending.add(later);
            }
        }
        List<Fetched> fetched = shared.draft.attempt.workers().map(pending, batch::fetch);
        for (int i = 0; i < pending.size(); i++) {
            batch.complete(pending.get(i), fetched.get(i));
        }
        shared.draft.attempt.workers().noteTranslated(files.size());
        batch.finish();
    }

    private @Nullable Pending take(AddFile file) {
        shared.draft.attempt.source().requireReachable(file.location());
        String location = file.location().toString();
        byte[] encoded = location.getBytes(StandardCharsets.UTF_8);
        FileKey key = FileKey.of(encoded);
        Partition partition = partitions.parse(file);
        IntPredicate hasNoNaN = file.statsFromSpark() ? id -> true : id -> false;
        LiveFile live = shared.live.isEmpty() ? null : shared.live.get(key);
        LiveFile.Entry before = live == null ? null : live.entry;
        Fate fate = live == null ? Fate.REPLACED : live.fate;
        if (before != null
                && (fate != Fate.REPLACED
                        || (before.copy() != null && before.partition().equals(partition)))) {
            String listed = before.copy() == null ? location : before.copy();
            return new Pending(
                    file, key, partition, fate, before, new Listed(listed, before.rows(), before.size(), hasNoNaN));
        }
        stats.translate(file, -1, hasNoNaN);
        if (shared.sampling.wants(file, key, partition, stats)) {
            return new Pending(file, key, partition, fate, before, null);
        } else if (before != null || file.deletes() != null) {
            return new Pending(
                    file, key, partition, fate, before, new Listed(location, stats.rows(), file.size(), hasNoNaN));
        }
        long rows = stats.rows();
        draft.attempt.outside().note(draft.attempt, file.location());
        out.addFile(
                key,
                tracking(file),
                new FileList.Added(file, encoded, partition, rows, file.size(), hasNoNaN, metrics),
                rowId(file, rows, null));
        data.add(rows, file.size(), false);
        return null;
    }

    private Fetched fetch(Pending pending) {
        if (shared.failure.get() != null) {
            throw new CancellationException();
        }
        try {
            AddFile file = pending.file;
            Listed listed = pending.listed == null
                    ? shared.inspector.inspect(file, pending.key, pending.partition)
                    : pending.listed;
            VectorDescriptor vector = pending.fate == Fate.RESTATED ? null : file.deletes();
            return new Fetched(listed, vector == null ? null : shared.inspector.writeDeletes(file, vector, listed));
        } catch (RuntimeException | Error e) {
            shared.failure.compareAndSet(null, e);
            throw e;
        }
    }

    private void complete(Pending pending, Fetched fetched) {
        Listed listed = fetched.listed;
        LiveFile.Entry before = pending.before;
        if (!draft.attempt.files().isCopy(listed.location())) {
            draft.attempt.outside().note(draft.attempt, pending.file.location());
        }
        if (pending.fate != Fate.MORE_DELETED) {
            boolean restated = before != null && pending.fate == Fate.RESTATED;
            stats.translate(pending.file, listed.rows(), listed.hasNoNaN());
            out.addFile(
                    pending.key,
                    before != null && restated ? before.tracking().existing() : tracking(pending.file),
                    new FileList.Added(
                            pending.file,
                            listed.location().getBytes(StandardCharsets.UTF_8),
                            pending.partition,
                            listed.rows(),
                            listed.size(),
                            listed.hasNoNaN(),
                            metrics),
                    rowId(pending.file, listed.rows(), before));
            if (!restated) {
                data.add(listed.rows(), listed.size(), draft.attempt.files().isCopy(listed.location()));
            }
        }
        if (fetched.deletes != null) {
            out.addDeletes(pending.key, fetched.deletes, pending.partition);
            deletes.add(fetched.deletes.rows(), fetched.deletes.size(), false);
        }
    }

    private Tracking tracking(AddFile file) {
        long version = file.rowCommitVersion();
        return layout.hasLineage() && version >= 0 && version < draft.sequence
                ? new Tracking(Tracking.Status.ADDED, draft.id, version, draft.sequence)
                : added;
    }

    private long rowId(AddFile file, long rows, LiveFile.@Nullable Entry before) {
        if (layout.formatVersion() < 3) {
            return -1;
        } else if (!layout.hasLineage()) {
            return before == null ? draft.takeRowIds(rows) : before.firstRowId();
        } else if (file.baseRowId() < 0) {
            throw BridgeErrors.invalidLog(
                    layout.state(), "it tracks rows, but " + file.location() + " has no baseRowId");
        }
        rowIdsEnd = Math.max(rowIdsEnd, file.baseRowId() + rows);
        return file.baseRowId();
    }

    private void finish() {
        draft.noteRowIdsUpTo(rowIdsEnd);
        out.finish();
        draft.summary.added(Content.DATA, data);
        draft.summary.added(Content.DELETES, deletes);
    }
}
