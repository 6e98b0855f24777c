package dev.firth.bridge;

import dev.firth.formats.delta.FileKey;
import dev.firth.formats.delta.LogListing;
import dev.firth.formats.iceberg.Snapshot;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Finds out what VACUUM has taken. The log does not say, so the files are asked: VACUUM deletes only files that a commit
 * has removed, and one that is gone breaks the versions before that commit.
 */
final class Vacuum {
    /** VACUUM goes by the time of removal, so a commit's files go together and a few of them speak for all. */
    private static final int WITNESSES = 16;

    private static final int FILES_AT_ONCE = 4096;

    private Vacuum() {}

    /** The oldest version from {@code first} to {@code last} from which on all still have their files. */
    static long oldestWhole(Attempt attempt, LogListing listing, long first, long last) {
        for (long version = last; version > first; version--) {
            List<Location> witnesses = new ArrayList<>();
            long[] seen = {0};
            forEachRemoved(attempt, listing, version, file -> {
                if (++seen[0] <= WITNESSES || Long.bitCount(seen[0]) == 1) {
                    witnesses.add(file);
                }
            });
            if (!missing(attempt, witnesses).isEmpty()) {
                return version;
            }
        }
        return first;
    }

    /** Refuses a state behind the log's end that lists a file which a later commit removed and VACUUM took. */
    static void requireWhole(Attempt attempt, LogListing listing, MirrorState state) {
        Set<FileKey> gone = new HashSet<>();
        List<Location> removed = new ArrayList<>();
        Runnable probe = () -> {
            missing(attempt, removed).forEach(file -> gone.add(FileKey.of(file)));
            removed.clear();
        };
        for (long version = state.version() + 1; version <= listing.latest(); version++) {
            forEachRemoved(attempt, listing, version, file -> {
                removed.add(file);
                if (removed.size() == FILES_AT_ONCE) {
                    probe.run();
                }
            });
        }
        probe.run();
        String needed = FileList.findShared(attempt, state, gone);
        if (needed != null) {
            throw BridgeErrors.dataFileMissing(state.layout().state(), needed, null);
        }
    }

    /**
     * How many of the oldest snapshots have lost a file.
     *
     * @param suspected whether VACUUM is known to have run; if not, one request is enough to see that all is well
     */
    static int brokenSnapshots(Attempt attempt, List<Snapshot> snapshots, boolean suspected) {
        List<Integer> positions = new ArrayList<>();
        List<Location> witnesses = new ArrayList<>();
        for (int i = 1; i < snapshots.size(); i++) {
            String removed = snapshots.get(i).summary().get(Summary.REMOVED_FILE);
            if (removed != null) {
                positions.add(i);
                witnesses.add(
                        Location.hasScheme(removed)
                                ? Location.parse(removed)
                                : attempt.log().table().resolve(removed));
            }
        }
        if (witnesses.isEmpty()
                || (!suspected && missing(attempt, witnesses.subList(0, 1)).isEmpty())) {
            return 0;
        }
        List<Location> missing = missing(attempt, witnesses);
        return missing.isEmpty() ? 0 : positions.get(witnesses.lastIndexOf(missing.get(missing.size() - 1)));
    }

    private static void forEachRemoved(Attempt attempt, LogListing listing, long version, Consumer<Location> action) {
        try {
            attempt.log().forEachRemoved(listing, version, action);
        } catch (FirthException e) {
            // A broken commit is reported by the step that needs it, and --at is how a user stops short of one.
            if (!e.code().isRefusal()) {
                throw e;
            }
        }
    }

    private static List<Location> missing(Attempt attempt, List<Location> files) {
        List<Boolean> exists =
                attempt.workers().map(files, file -> attempt.source().stat(file) != null);
        List<Location> missing = new ArrayList<>();
        for (int i = 0; i < files.size(); i++) {
            if (!exists.get(i)) {
                missing.add(files.get(i));
            }
        }
        return missing;
    }
}
