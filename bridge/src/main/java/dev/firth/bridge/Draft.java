package dev.firth.bridge;

import dev.firth.formats.iceberg.ManifestFile;
import dev.firth.formats.iceberg.ManifestLayout;
import dev.firth.formats.iceberg.ManifestWriter;
import dev.firth.formats.iceberg.MirrorKeys;
import dev.firth.formats.iceberg.Snapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The snapshot being written, shared by the threads that write its manifests. Its sequence number is the Delta version,
 * which makes Iceberg's last-updated sequence number of a row equal to Delta's row commit version.
 */
final class Draft {
    final Attempt attempt;
    final Layout layout;
    final long id;
    final long sequence;
    final Summary summary = new Summary();

    private final @Nullable ClientSnapshot client;
    private final long firstRowId;
    private final AtomicLong nextRowId;
    private final Map<Integer, ManifestLayout> manifestLayouts = new ConcurrentHashMap<>();

    Draft(Attempt attempt, Layout layout, long firstRowId) {
        this(attempt, layout, firstRowId, null);
    }

    /** @param client the Iceberg snapshot that the version was made from, if it was */
    Draft(Attempt attempt, Layout layout, long firstRowId, @Nullable ClientSnapshot client) {
        this.client = client;
        this.id = client == null ? ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE) : client.id();
        this.attempt = attempt;
        this.layout = layout;
        this.sequence = layout.state().version();
        this.firstRowId = firstRowId;
        this.nextRowId = new AtomicLong(
                layout.hasLineage() ? Math.max(firstRowId, layout.state().rowIdHighWaterMark() + 1) : firstRowId);
    }

    ManifestLayout manifestLayout(int specId) {
        return manifestLayouts.computeIfAbsent(
                specId, absent -> new ManifestLayout(layout.formatVersion(), layout.schema(), layout.spec(specId)));
    }

    /** Gives a file of a table without row tracking its row IDs, and returns the first. */
    long takeRowIds(long rows) {
        return nextRowId.getAndAdd(rows);
    }

    void noteRowIdsUpTo(long end) {
        nextRowId.accumulateAndGet(end, Math::max);
    }

    /** Writes a manifest and indexes it by the high halves of its live keys. */
    ManifestFile finish(ManifestWriter writer, long[] keys) {
        MirrorFiles files = attempt.files();
        return writer.finish(files.store(), files.newManifest(attempt.index().add(keys)), id, sequence, firstRowId);
    }

    /**
     * Returns the mirror with this snapshot.
     *
     * @param history the snapshots that stay; the last of them, if any, holds the files that this one changed
     * @param parent the snapshot before, even if it does not stay
     */
    MirrorState complete(
            List<Snapshot> history, @Nullable Snapshot parent, FileList files, Stamp stamp, boolean inDoubt) {
        Map<String, String> properties =
                summary.toMap(stamp.operation, layout, history.isEmpty() ? null : parent, files);
        if (client != null) {
            properties.putAll(client.summary());
        }
        if (!stamp.deltaOperation.isEmpty()) {
            properties.put(MirrorKeys.DELTA_OPERATION, stamp.deltaOperation);
        }
        long next = layout.formatVersion() >= 3 ? nextRowId.get() : 0;
        Snapshot snapshot = files.record(
                this,
                properties,
                top -> new Snapshot(
                        id,
                        parent == null ? null : parent.id(),
                        sequence,
                        // Readers reject a history that steps back in time.
                        parent == null || stamp.inCommit
                                ? stamp.timeMillis
                                : Math.max(stamp.timeMillis, parent.timeMillis() + 1),
                        layout.schema().schemaId(),
                        top,
                        properties,
                        firstRowId,
                        Math.max(0, next - firstRowId)));
        List<Snapshot> snapshots = new ArrayList<>(history);
        snapshots.add(snapshot);
        // A log that was copied has file times later than the times inside its commits. Delta trusts the latter.
        for (int i = snapshots.size() - 1;
                i > 0 && snapshots.get(i - 1).timeMillis() >= snapshots.get(i).timeMillis();
                i--) {
            snapshots.set(i - 1, snapshots.get(i - 1).at(snapshots.get(i).timeMillis() - 1));
        }
        return new MirrorState(layout, List.copyOf(snapshots), files, next, inDoubt);
    }

    /**
     * What a snapshot says of the commit that it stands for.
     *
     * @param inCommit whether the time is an in-commit timestamp
     */
    record Stamp(String operation, String deltaOperation, long timeMillis, boolean inCommit) {}
}
