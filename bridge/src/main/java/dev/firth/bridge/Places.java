package dev.firth.bridge;

import dev.firth.storage.Location;

/** Where a Delta table is, and where its mirror is. */
record Places(Location table, Location root) {
    /** Refuses a root where Delta's VACUUM would delete the mirror, or Iceberg's cleanup the table. */
    void requireSafe() {
        Location realTable = table.real();
        Location realRoot = root.real();
        if (realTable.isWithin(realRoot)) {
            throw BridgeErrors.badRoot(
                    root, "it would hold the Delta table, which Iceberg's cleanup could then delete");
        } else if (FileInspector.hasCuttingCharacter(root.key())) {
            throw BridgeErrors.badRoot(root, "Iceberg readers cut a path short at # or ?");
        } else if (realRoot.isWithin(realTable)) {
            String below = realRoot.below(realTable);
            if (below.startsWith("_delta_log") || !isSpared(below)) {
                throw BridgeErrors.badRoot(root, "inside the table, Delta's cleanup would delete it there");
            }
        }
    }

    /** Local paths have many spellings. The mirror's own is kept, so that another one does not count as a move. */
    Places spelledAs(Published mirror) {
        return new Places(
                prefer(mirror.table().table(), table), prefer(mirror.metadata().location(), root));
    }

    /** VACUUM spares hidden folders, except those that Delta uses itself and those named like a partition. */
    private static boolean isSpared(String path) {
        for (String name : path.split("/", -1)) {
            if ((name.startsWith("_") || name.startsWith("."))
                    && !name.startsWith("_change_data")
                    && !name.startsWith("_delta_index")
                    && !name.contains("=")) {
                return true;
            }
        }
        return false;
    }

    private static Location prefer(Location stored, Location given) {
        return !stored.equals(given) && stored.real().equals(given.real()) ? stored : given;
    }
}
