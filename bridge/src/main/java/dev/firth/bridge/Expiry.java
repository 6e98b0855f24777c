package dev.firth.bridge;

import dev.firth.formats.delta.TableState;
import dev.firth.formats.iceberg.Snapshot;
import java.util.List;

/** Chooses the snapshots that a mirror keeps. They are always the newest, so history has no holes. */
final class Expiry {
    private Expiry() {}

    /**
     * Drops snapshots beyond the cap, those whose files VACUUM may take by now, and those whose files it has taken.
     *
     * @param lastSeen the Delta version that readers last saw; age alone expires neither it nor anything newer
     */
    static List<Snapshot> kept(
            Attempt attempt,
            List<Snapshot> snapshots,
            TableState table,
            long lastSeen,
            boolean vacuumed,
            long nowMillis) {
        int first = Math.max(0, snapshots.size() - attempt.settings().keepSnapshots());
        long horizon = nowMillis - table.fileRetention().toMillis();
        for (int i = first + 1; i < snapshots.size(); i++) {
            Snapshot snapshot = snapshots.get(i);
            if (snapshot.sequence() <= lastSeen
                    && snapshot.timeMillis() < horizon
                    && snapshot.summary().containsKey(Summary.REMOVED_FILE)) {
                first = i;
            }
        }
        first += Vacuum.brokenSnapshots(attempt, snapshots.subList(first, snapshots.size()), vacuumed);
        return snapshots.subList(first, snapshots.size());
    }
}
