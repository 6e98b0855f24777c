package dev.firth.catalog.status;

import dev.firth.formats.delta.CommitInfo;
import dev.firth.formats.delta.DeltaLog;
import dev.firth.formats.delta.LogListing;
import dev.firth.formats.iceberg.MirrorKeys;
import dev.firth.storage.FirthException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;

/**
 * A table's Delta commits beside its snapshots. What cannot be read is left out.
 *
 * @param published null if there is no mirror yet, or it cannot be read
 * @param mirrored the newest Delta version that was published, or -1
 * @param named when the table was added, before which no commit waits
 */
public record History(@Nullable TableMetadata published, long mirrored, List<Refresh> refreshes, Instant named) {
    /** How far the log is listed before the mirror's version. */
    private static final int EARLIER = 1000;

    /** A line that is read only if it is asked for. A newer one has a greater {@code rank}. */
    public record Step(long rank, Supplier<Line> line) {}

    /**
     * A commit, its snapshot, or both.
     *
     * @param lag how long the commit waited, or has waited so far
     */
    public record Line(
            @Nullable Long deltaVersion,
            @Nullable Instant committed,
            @Nullable String operation,
            @Nullable Snapshot snapshot,
            @Nullable Instant published,
            @Nullable Duration lag,
            boolean pending) {}

    /** Of a table that is no mirror, the newest first. */
    public List<Step> snapshots() {
        List<Step> steps = new ArrayList<>();
        long rank = Long.MAX_VALUE;
        for (Snapshot snapshot : ancestors()) {
            Instant time = Instant.ofEpochMilli(snapshot.timestampMillis());
            Long version = RowCounts.number(snapshot, MirrorKeys.DELTA_VERSION);
            rank = Math.max(0, Math.min(rank - 1, snapshot.timestampMillis()));
            steps.add(new Step(rank, () -> new Line(version, null, null, snapshot, time, null, false)));
        }
        return steps;
    }

    /** Of a mirror, the newest first. */
    public List<Step> commits(@Nullable DeltaLog log) {
        Map<Long, Step> steps = new TreeMap<>(Comparator.reverseOrder());
        LogListing listing = log == null ? null : list(log);
        if (log != null && listing != null) {
            for (long version : listing.commitVersions()) {
                steps.put(version, new Step(version, () -> commit(log, listing, version)));
            }
        }
        for (Snapshot snapshot : ancestors()) {
            Long version = RowCounts.number(snapshot, MirrorKeys.DELTA_VERSION);
            if (version != null) {
                Instant time = Instant.ofEpochMilli(snapshot.timestampMillis());
                steps.put(
                        version,
                        new Step(
                                version,
                                () -> line(
                                        version, time, snapshot.summary().get(MirrorKeys.DELTA_OPERATION), snapshot)));
            }
        }
        return List.copyOf(steps.values());
    }

    private @Nullable LogListing list(DeltaLog log) {
        try {
            return log.listFrom(Math.max(0, (mirrored < 0 ? log.listLatest().latest() : mirrored) - EARLIER));
        } catch (FirthException e) {
            return null;
        }
    }

    private Line commit(DeltaLog log, LogListing listing, long version) {
        long millis = listing.fileTime(version);
        String operation = null;
        try {
            CommitInfo info = log.leadingInfo(listing, version);
            millis = info.inCommitTimestamp() < 0 ? millis : info.inCommitTimestamp();
            operation = info.operation();
        } catch (FirthException e) {
            // The listing still tells that there is such a commit.
        }
        return line(version, Instant.ofEpochMilli(millis), operation, null);
    }

    private Line line(long version, Instant committed, @Nullable String operation, @Nullable Snapshot snapshot) {
        boolean pending = version > mirrored;
        Instant time = pending
                ? null
                : refreshes.stream()
                        .filter(refresh -> refresh.published(version))
                        .map(Refresh::ended)
                        .min(Comparator.naturalOrder())
                        .orElse(null);
        Instant end = pending ? Instant.now() : time;
        return new Line(
                version,
                committed,
                operation == null || operation.isEmpty() ? null : operation,
                snapshot,
                time,
                end == null ? null : TableStatus.waited(committed.isBefore(named) ? named : committed, end),
                pending);
    }

    private Iterable<Snapshot> ancestors() {
        Snapshot current = published == null ? null : published.currentSnapshot();
        return published == null || current == null
                ? List.of()
                : SnapshotUtil.ancestorsOf(current.snapshotId(), published::snapshot);
    }
}
