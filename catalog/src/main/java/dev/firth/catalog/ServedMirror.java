package dev.firth.catalog;

import dev.firth.bridge.Lake;
import dev.firth.bridge.SyncOptions;
import dev.firth.bridge.SyncReport;
import dev.firth.formats.delta.DeltaLog;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectInfo;
import dev.firth.storage.ObjectStore;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** One Delta table and what this server knows of its mirror. Safe for many threads, of which one syncs at a time. */
final class ServedMirror {
    /** Loads of a broken table share one attempt for this long. */
    private static final Duration RETRY = Duration.ofSeconds(1);

    private final Lake lake;
    private final String path;
    private final List<String> name;
    private final SyncOptions options;
    private final ReentrantLock syncing = new ReentrantLock();
    private volatile @Nullable Known known;
    private volatile @Nullable Failure failure;
    private volatile @Nullable Instant checked;

    /** {@code commit} is the log's file of the version that was published, and absent where the log no longer has it. */
    private record Known(SyncReport report, @Nullable ObjectInfo commit) {}

    private record Failure(FirthException cause, int count, long nanos) {}

    ServedMirror(Lake lake, String path, List<String> name, SyncOptions options) {
        this.lake = lake;
        this.path = path;
        this.name = name;
        this.options = options;
    }

    ObjectStore store() {
        return lake.store();
    }

    /** The metadata file that holds every commit made before this call. An older one is never returned in its place. */
    ObjectInfo refresh() {
        Instant asked = Instant.now();
        ObjectInfo metadata = failure == null ? ifCurrent() : null;
        if (metadata == null) {
            syncing.lock();
            try {
                metadata = sync();
            } finally {
                syncing.unlock();
            }
        }
        checked = asked;
        return metadata;
    }

    int failures() {
        Failure last = failure;
        return last == null ? 0 : last.count;
    }

    RefreshStatus status() {
        Known last = known;
        Failure failed = failure;
        return new RefreshStatus(
                name,
                lake.table(path),
                last == null ? null : (Long) last.report.deltaVersion(),
                last == null ? null : last.report.metadataLocation(),
                checked,
                failed == null ? null : failed.cause,
                failures(),
                last == null ? List.of() : last.report.warnings());
    }

    private ObjectInfo sync() {
        Failure last = failure;
        if (last != null && System.nanoTime() - last.nanos < RETRY.toNanos()) {
            throw last.cause;
        }
        try {
            ObjectInfo metadata = last == null ? ifCurrent() : null;
            if (metadata == null) {
                SyncReport report = lake.mirror(path).sync(options);
                known = new Known(report, store().stat(commit(report.deltaVersion())));
                metadata = store().stat(report.metadataLocation());
            }
            if (metadata == null) {
                throw new FirthException(
                        ErrorCode.PUBLISH_CONTENDED,
                        "The mirror of " + lake.table(path) + " was just removed",
                        "Try again");
            }
            failure = null;
            return metadata;
        } catch (RuntimeException | OutOfMemoryError e) {
            FirthException cause = FirthException.of(e);
            failure = new Failure(cause, failures() + 1, System.nanoTime());
            throw cause;
        }
    }

    /**
     * Three looks and no listing. The next commit comes first: log cleanup removes old commits before newer ones, so if
     * the published one is still there afterward, the next was not missed for that reason.
     */
    private @Nullable ObjectInfo ifCurrent() {
        Known last = known;
        try {
            boolean current = last != null
                    && last.commit != null
                    && store().stat(commit(last.report.deltaVersion() + 1)) == null
                    && last.commit.equals(store().stat(last.commit.location()));
            return last != null && current ? store().stat(last.report.metadataLocation()) : null;
        } catch (FirthException e) {
            // A sync meets the same fault, and records it.
            return null;
        }
    }

    private Location commit(long version) {
        return DeltaLog.commitFile(lake.table(path), version);
    }
}
