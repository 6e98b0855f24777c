package dev.firth.bridge;

import dev.firth.formats.delta.DeltaLog;
import dev.firth.formats.delta.LogListing;
import dev.firth.formats.delta.TableState;
import dev.firth.storage.Location;

/** Makes sure that a log is the one that a mirror has followed. A version number alone proves nothing. */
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
            long checkpoint = listing.checkpointAtOrAfter(mirrored);
            TableState state = log.snapshot(listing, checkpoint < 0 ? listing.latest() : checkpoint)
                    .state();
            requireSameId(mirror.table(), state, root);
        } else if (!fingerprint.equals(mirror.fingerprint())) {
            throw BridgeErrors.replaced(
                    log.table(), root, "its commit " + mirrored + " is not the one that was mirrored");
        }
    }

    static void requireSameId(TableState mirrored, TableState found, Location root) {
        if (!found.tableId().equals(mirrored.tableId())) {
            throw BridgeErrors.replaced(
                    found.table(),
                    root,
                    "its ID at version " + found.version() + " is " + found.tableId() + ", not " + mirrored.tableId());
        }
    }
}
