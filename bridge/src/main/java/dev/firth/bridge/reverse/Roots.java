package dev.firth.bridge.reverse;

import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;

/** Where a log may lie, so that the cleanup of neither format takes what the other needs. */
final class Roots {
    private Roots() {}

    static void requireApart(Location table, Location root) {
        Location realTable = table.real();
        Location realRoot = root.real();
        if (realTable.isWithin(realRoot)) {
            throw ReverseErrors.badRoot(root, "it would hold the table, whose files VACUUM could then delete");
        } else if (realRoot.isWithin(realTable)
                && !realRoot.below(realTable)
                        .matches("(?!_delta_log|_delta_index|_change_data|_iceberg)[_.][^/=]*(/.*)?")) {
            throw ReverseErrors.badRoot(root, "inside the table, the table's own cleanup would delete it there");
        }
    }

    /** A sync that was killed before its first commit may have left vectors, whole or not. */
    static void requireUnused(ObjectStore store, Location root) {
        if (store.listFolders(root).stream().anyMatch(name -> !name.matches("[_.][^=]*"))
                || store.list(root, "").stream()
                        .map(object -> object.location().name())
                        .anyMatch(name -> !name.matches("([_.]|deletion_vector_).*"))) {
            throw ReverseErrors.badRoot(root, "it holds other files, which VACUUM could then delete");
        }
    }
}
