package dev.firth.formats.delta;

import dev.firth.storage.Location;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one version is read from: a checkpoint file, a {@code checkpoint} action or neither, and the commits after it.
 * Those may hold a later action, which whoever reads them must go on {@link #from}.
 */
record Segment(
        LogListing listing,
        long version,
        LogListing.@Nullable Checkpoint file,
        @Nullable TreeCheckpoint action) {
    /** For a classic table, it reads nothing but a small last commit, which the log then keeps. */
    static Segment find(DeltaLog log, LogListing known, long version) {
        Segment found = version > known.latest() ? null : within(log, known, version);
        if (found == null && !known.isWhole()) {
            return find(log, log.listFrom(0), version);
        } else if (found != null) {
            return found;
        }
        log.requireWritten(known, version);
        long earliest = known.hasCommit(0) ? -1 : log.checkpointAtOrAfter(known, version);
        if (earliest >= 0) {
            throw DeltaErrors.versionCleaned(log.table(), version, earliest);
        }
        return new Segment(known, version, null, null);
    }

    /** The version that the commits follow, or -1. */
    long start() {
        return action != null ? action.version() : file == null ? -1 : file.version();
    }

    /** The segment that starts with an action, if that is later than this one's start. */
    Segment from(@Nullable TreeCheckpoint later) {
        return later == null || later.version() <= start() ? this : new Segment(listing, version, null, later);
    }

    List<LogFile> commits(Location table) {
        return listing.files(table, start() + 1, version);
    }

    private static @Nullable Segment within(DeltaLog log, LogListing known, long version) {
        Segment segment = new Segment(known, version, known.checkpointAtOrBefore(version), null);
        if (segment.start() == version) {
            return segment;
        }
        CommitInfo info =
                log.hint().isTree() || log.keeps(known, version) ? log.leadingInfo(known, version) : CommitInfo.ABSENT;
        long named = info.lastManifestCommit();
        if (named >= 0 && named <= version) {
            segment = segment.reaching(log, Math.min(named, info.rootVersion()));
            segment = segment.from(named > segment.start() ? log.checkpointIn(segment.listing, named) : null);
        }
        boolean broken = (segment.file != null || segment.listing.isWhole())
                && segment.listing.hasGap(segment.start() + 1, version);
        if (segment.action == null && (log.hint().isTree() || broken)) {
            segment = segment.from(segment.search(log));
        }
        return segment.start() < 0 ? null : segment.reaching(log, segment.start());
    }

    /** With a listing that goes back to a version, unless it has a later checkpoint file. */
    private Segment reaching(DeltaLog log, long first) {
        if (file != null || listing.from() <= first) {
            return this;
        }
        LogListing longer = log.listFrom(Math.max(0, first));
        return new Segment(longer, version, longer.checkpointAtOrBefore(version), null).from(action);
    }

    /** For writers that do not say where the last action is. The hint's copy counts only once its commit is gone. */
    private @Nullable TreeCheckpoint search(DeltaLog log) {
        long next = version;
        for (; next > start() && listing.hasCommit(next); next--) {
            TreeCheckpoint found = log.checkpointIn(listing, next);
            if (found != null) {
                return found;
            }
        }
        TreeCheckpoint copy = log.hint().embedded();
        return copy != null && copy.version() == next && next >= listing.from() ? copy : null;
    }
}
