package dev.firth.bridge;

import dev.firth.formats.delta.DeltaLog;
import dev.firth.formats.delta.LogListing;
import dev.firth.formats.delta.TableState;
import dev.firth.storage.Location;

/**
 * Makes sure that a log is the one that a mirror has followed. A version number alone proves nothing, and nor does the
 * table's ID, which REPLACE TABLE changes within one log. So the mirrored commit itself is compared, and the ID only
 * once the log has been cleaned of that commit.
 */
final class Identity {
    private Identity() {}

    /** {@code listing} starts at the mirrored version or before. */
    static void requireSameLog(DeltaLog log, LogListing listing, Published mirror, Location root) {
        long mirrored = mirror.table().version();
        if (listing.latest() < mirrored) {
            long latest = log.listLatest().latest();
            throw BridgeErrors.replaced(
                    log.table(), root, "its log ends at version " + latest + ", and the mirror is at " + mirrored);
        }
        String fingerprint = log.fingerprint(listing, mirrored);
        if (fingerprint == null || mirror.fingerprint() == null) {
            long checkpoint = log.checkpointAtOrAfter(listing, mirrored);
            TableState state = log.snapshot(listing, checkpoint < 0 ? listing.latest() : checkpoint)
                    .state();
            String id = mirror.table().tableId();
            if (!state.tableId().equals(id)) {
                throw BridgeErrors.replaced(
                        log.table(),
                        root,
                        "its ID at version " + state.version() + " is " + state.tableId() + ", not " + id);
            }
        } else if (!fingerprint.equals(mirror.fingerprint())) {
            throw BridgeErrors.replaced(
                    log.table(), root, "its commit " + mirrored + " is not the one that was mirrored");
        }
    }
}
