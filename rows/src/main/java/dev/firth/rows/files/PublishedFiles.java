package dev.firth.rows.files;

import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectInfo;
import dev.firth.storage.ObjectStore;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Keeps a reader from taking a folder that a copy has half published for a whole one. */
public final class PublishedFiles {
    private static final int ATTEMPTS = 4;

    private PublishedFiles() {}

    /**
     * A listing as of a moment between two copies. It knows the sinks at the folder, above it where the folder is a
     * partition, and below it.
     *
     * @throws FirthException {@code SOURCE_CHANGED} if some of a committed load's files are not yet there
     */
    public static List<ObjectInfo> list(ObjectStore store, Location folder, Supplier<List<ObjectInfo>> lister) {
        Set<Location> roots = new HashSet<>(List.of(folder));
        for (Location below = folder; below.name().indexOf('=') > 0; below = below.parent()) {
            roots.add(below.parent());
        }
        Map<Location, Ledger.Head> before = heads(store, roots);
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            List<ObjectInfo> listed = new ArrayList<>(lister.get());
            for (ObjectInfo file : listed) {
                if (file.location().parent().name().equals(Ledger.NAME)) {
                    roots.add(file.location().parent().parent());
                }
            }
            Map<Location, Ledger.Head> after = heads(store, roots);
            if (after.equals(before)) {
                after.forEach((root, head) -> hideUnfinished(new Ledger(store, root, null), head, folder, listed));
                return listed;
            }
            before = after;
        }
        throw FileErrors.halfPublished(folder);
    }

    private static void hideUnfinished(Ledger ledger, Ledger.Head head, Location folder, List<ObjectInfo> listed) {
        if (head.isSettled()) {
            return;
        }
        Commit commit = ledger.read(head.number());
        Set<Location> present = listed.stream().map(ObjectInfo::location).collect(Collectors.toSet());
        Set<Location> added =
                commit.addedPaths().stream().map(ledger.root()::resolve).collect(Collectors.toSet());
        if (!commit.undoable() && !added.stream().allMatch(file -> present.contains(file) || !file.isWithin(folder))) {
            throw FileErrors.halfPublished(ledger.root());
        }
        Set<Location> hidden = commit.undoable()
                ? added
                : commit.removed().stream().map(ledger.root()::resolve).collect(Collectors.toSet());
        listed.removeIf(file -> hidden.contains(file.location()) || Publisher.isDraftOf(added, file.location()));
    }

    private static Map<Location, Ledger.Head> heads(ObjectStore store, Set<Location> roots) {
        Map<Location, Ledger.Head> heads = new HashMap<>();
        for (Location root : roots) {
            try {
                Ledger.Head head = new Ledger(store, root, null).head();
                if (head.number() > 0) {
                    heads.put(root, head);
                }
            } catch (FirthException e) {
                // What lies beyond the user's reach cannot be checked.
                if (e.code() != ErrorCode.OUTSIDE_ROOT && e.code() != ErrorCode.ACCESS_DENIED) {
                    throw e;
                }
            }
        }
        return heads;
    }
}
