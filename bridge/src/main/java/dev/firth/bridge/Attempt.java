package dev.firth.bridge;

import dev.firth.formats.delta.DeltaLog;
import dev.firth.storage.ObjectStore;

/**
 * What the steps of one attempt to publish share.
 *
 * @param source where the Delta table is read
 * @param dryRun whether faults are only noted, and no file is mended; {@code files} then keeps nothing
 */
record Attempt(
        ObjectStore source,
        DeltaLog log,
        Settings settings,
        MirrorFiles files,
        FileIndex index,
        Workers workers,
        Notes notes,
        OutsideFolders outside,
        boolean dryRun) {}
