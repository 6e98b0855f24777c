package dev.firth.bridge;

import dev.firth.formats.delta.CommitRange;
import dev.firth.formats.delta.DeltaLog;
import dev.firth.formats.delta.LogListing;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;

/**
 * Moves a mirror forward to a later version, with one snapshot for each commit wherever that is possible. Versions share
 * a snapshot only if the log or the data files no longer hold them, if they cannot be mirrored although a later one
 * can, or if there are more of them than the mirror keeps.
 */
final class CatchUp {
    /** After this many versions in a row have been refused, the strides to find one that is not double. */
    private static final int SINGLE_STRIDES = 8;

    private final Attempt attempt;
    private final DeltaLog log;
    private final LogListing listing;
    private final Steps steps;
    private final long target;
    private boolean sawVacuum;

    CatchUp(Attempt attempt, LogListing listing, long target) {
        this.attempt = attempt;
        this.log = attempt.log();
        this.listing = listing;
        this.steps = new Steps(attempt, listing);
        this.target = target;
    }

    MirrorState from(MirrorState mirrored) {
        MirrorState state = mirrored;
        // Room is left for the snapshot that readers last saw, so that they can go on from it.
        long end = Math.max(state.version() + 1, target - attempt.settings().keepSnapshots() + 2);
        long whole = Vacuum.oldestWhole(attempt, listing, end, target);
        boolean collapsed = whole > end;
        if (collapsed) {
            sawVacuum = true;
            warn(state, whole, "VACUUM has removed files of the earlier ones");
        } else if (end > state.version() + 1) {
            warn(
                    state,
                    end,
                    "the mirror keeps " + attempt.settings().keepSnapshots() + " snapshots (--keep-snapshots)");
        }
        for (end = whole; state.version() < target; end = state.version() + 1) {
            state = reach(state, end, collapsed);
            collapsed = false;
        }
        return state;
    }

    /** Whether VACUUM has run since the mirrored version, as far as the log and the files show. */
    boolean sawVacuum() {
        return sawVacuum;
    }

    /** Steps to {@code wanted}, or past it if that version is refused and a later one is not. */
    private MirrorState reach(MirrorState state, long wanted, boolean collapsed) {
        FirthException first = null;
        long end = wanted;
        for (int refusals = 0; ; refusals++) {
            try {
                MirrorState next = step(state, end, collapsed || first != null);
                if (first != null) {
                    warn(state, next.version(), "the earlier ones cannot be mirrored. " + first.getMessage());
                }
                return next;
            } catch (FirthException e) {
                if (!mayPass(e.code())) {
                    throw e;
                } else if (end == target) {
                    throw first != null && first.code() == e.code() ? first : e;
                }
                first = first == null ? e : first;
                end = Math.min(target, end + (1L << Math.max(0, refusals - SINGLE_STRIDES)));
            }
        }
    }

    private MirrorState step(MirrorState state, long end, boolean collapsed) {
        CommitRange commits;
        try {
            commits = log.commits(listing, state.version() + 1, end);
        } catch (FirthException e) {
            long checkpoint =
                    e.code() == ErrorCode.CORRUPT_LOG ? log.checkpointAtOrAfter(listing, state.version() + 1) : -1;
            if (checkpoint < 0) {
                throw e;
            }
            // Past the target it is no help, but loading the target then tells whether the log was cleaned.
            MirrorState next = steps.jump(state, Math.max(end, Math.min(checkpoint, target)));
            warn(state, next.version(), "a commit is missing from the log, or damaged");
            return next;
        }
        sawVacuum |= commits.vacuums();
        if (commits.isReadable(log.table())) {
            return steps.follow(state, commits, collapsed);
        }
        // Commits under a protocol that Firth does not know may mean anything. Only a checkpoint after them is safe.
        state.layout().state().after(commits).requireReadable();
        return steps.jump(state, end);
    }

    /** Whether a later version may be free of the fault. */
    private static boolean mayPass(ErrorCode code) {
        return code.isRefusal() && code != ErrorCode.MIRROR_DAMAGED;
    }

    private void warn(MirrorState from, long to, String reason) {
        long first = from.version() + 1;
        String what = first == to
                ? "Version " + to + " is mirrored as an overwrite"
                : "Versions " + first + " to " + to + " share one snapshot";
        attempt.notes().warn(what + ", because " + reason);
    }
}
