package dev.firth.rows.lake;

import dev.firth.formats.iceberg.MirrorKeys;
import dev.firth.storage.Location;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** Finds a snapshot by its ID, or by the Delta version that it mirrors. */
final class IcebergPins {
    private static final String BY_DELTA_VERSION = "version:";

    private IcebergPins() {}

    static Snapshot find(Location address, TableMetadata metadata, String pin) {
        boolean mirrorsIt = false;
        // Of several snapshots for one Delta version, the last is what the mirror's readers were left with.
        List<Snapshot> newestFirst = new ArrayList<>(metadata.snapshots());
        Collections.reverse(newestFirst);
        for (Snapshot candidate : newestFirst) {
            String version = deltaVersion(candidate);
            if (pin.equals(Long.toString(candidate.snapshotId()))
                    || (version != null && pin.equals(BY_DELTA_VERSION + version))) {
                return candidate;
            }
            mirrorsIt |= pin.equals(version);
        }
        Snapshot current = metadata.currentSnapshot();
        throw LakeErrors.noSnapshot(
                address,
                pin,
                mirrorsIt
                        ? "For the snapshot that mirrors that Delta version, pin " + BY_DELTA_VERSION + pin
                        : "Pin a snapshot's ID, a branch or a tag"
                                + (current == null ? "" : ". The current snapshot is " + current.snapshotId()));
    }

    static @Nullable String deltaVersion(@Nullable Snapshot of) {
        return of == null || of.summary() == null ? null : of.summary().get(MirrorKeys.DELTA_VERSION);
    }
}
