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
import dev.firth.formats.iceberg.ManifestFile;
import dev.firth.formats.iceberg.ManifestLayout;
import dev.firth.formats.iceberg.ManifestWriter;
import dev.firth.formats.iceberg.Partition;
import dev.firth.formats.iceberg.Tracking;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Writes one batch of added files as a data manifest and, if some have deleted rows, a delete manifest. Files that the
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
    private final Output data;
    private final Output deletes;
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

    private ManifestBatch(Shared shared, int size) {
        this.shared = shared;
        this.draft = shared.draft;
        this.layout = draft.layout;
        this.stats = new StatsTranslator(shared.columns, metrics);
        this.partitions = new PartitionParser(layout, draft.attempt.settings().partitionZone(), draft.attempt.notes());
        this.added = new Tracking(Tracking.Status.ADDED, draft.id, draft.sequence, draft.sequence);
        this.data = new Output(Content.DATA, size);
        this.deletes = new Output(Content.DELETES, size);
    }

    static List<ManifestFile> write(Shared shared, List<AddFile> files) {
        ManifestBatch batch = new ManifestBatch(shared, files.size());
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
        return batch.finish();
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
        data.writer().addData(tracking(file), encoded, partition, rows, file.size(), metrics, rowId(file, rows, null));
        data.note(key);
        data.tally.add(rows, file.size(), false);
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
            data.writer()
                    .addData(
                            before != null && restated ? before.tracking().existing() : tracking(pending.file),
                            listed.location().getBytes(StandardCharsets.UTF_8),
                            pending.partition,
                            listed.rows(),
                            listed.size(),
                            metrics,
                            rowId(pending.file, listed.rows(), before));
            data.note(pending.key);
            if (!restated) {
                data.tally.add(
                        listed.rows(), listed.size(), draft.attempt.files().isCopy(listed.location()));
            }
        }
        if (fetched.deletes != null) {
            // Iceberg's library skips deletes of sequence number 0, and a clone has vectors at version 0.
            Tracking tracking =
                    new Tracking(Tracking.Status.ADDED, draft.id, Math.max(draft.sequence, 1), draft.sequence);
            deletes.writer().addDeletes(tracking, fetched.deletes, pending.partition);
            deletes.note(pending.key);
            deletes.tally.add(fetched.deletes.rows(), fetched.deletes.size(), false);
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

    private List<ManifestFile> finish() {
        draft.noteRowIdsUpTo(rowIdsEnd);
        List<ManifestFile> manifests = new ArrayList<>();
        data.finishInto(manifests);
        deletes.finishInto(manifests);
        return manifests;
    }

    private final class Output {
        private final Content content;
        private final long[] keys;
        private final Summary.Tally tally = new Summary.Tally();
        private @Nullable ManifestWriter writer;
        private int count;

        Output(Content content, int size) {
            this.content = content;
            this.keys = new long[size];
        }

        ManifestWriter writer() {
            if (writer == null) {
                ManifestLayout manifests = draft.manifestLayout(layout.spec().specId());
                writer = new ManifestWriter(manifests, content);
            }
            return writer;
        }

        void note(FileKey key) {
            keys[count++] = key.high();
        }

        void finishInto(List<ManifestFile> manifests) {
            if (writer != null) {
                manifests.add(draft.finish(writer, Arrays.copyOf(keys, count)));
                draft.summary.added(content, tally);
            }
        }
    }
}
