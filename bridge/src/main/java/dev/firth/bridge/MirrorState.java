package dev.firth.bridge;

import dev.firth.formats.iceberg.Snapshot;
import java.util.List;

/**
 * A mirror at one Delta version, published or not.
 *
 * @param snapshots oldest first, and never empty
 * @param files those of the newest snapshot
 * @param inDoubt whether some footer has shown that every new file's footer should be read
 */
record MirrorState(Layout layout, List<Snapshot> snapshots, FileList files, long nextRowId, boolean inDoubt) {
    Snapshot current() {
        return snapshots.get(snapshots.size() - 1);
    }

    long version() {
        return layout.state().version();
    }
}
