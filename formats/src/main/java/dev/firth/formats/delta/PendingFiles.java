package dev.firth.formats.delta;

import dev.firth.storage.Location;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the log has done to each path since a tree was written. A tree has one entry for a path, so an action supersedes
 * it however it spells the vector.
 */
final class PendingFiles {
    private final Map<Location, Pending> paths = new LinkedHashMap<>();
    private long actions;

    /**
     * @param file absent if it is removed
     * @param entry the row of a leaf that the first action on the path superseded
     * @param certain whether that is all there is to know of the leaves. Other writers' references are not relied on
     */
    record Pending(@Nullable AddFile file, @Nullable BackReference entry, boolean certain) {}

    private record Action(
            AddFile file, boolean added, @Nullable BackReference entry) {}

    Map<Location, Pending> paths() {
        return paths;
    }

    /** How many file actions a reader has to replay. */
    long actions() {
        return actions;
    }

    /** An action of a standalone checkpoint, whose removals must come first. */
    void take(Location path, @Nullable AddFile file) {
        paths.put(path, new Pending(file, null, false));
        actions++;
    }

    /** A commit after the tree of {@code treeVersion}. */
    void take(DeltaLog log, LogFile commit, long treeVersion) {
        List<Action> own = new ArrayList<>();
        CommitInfo info = log.read(commit, new JsonActions.Visitor() {
                    private @Nullable BackReference entry;

                    @Override
                    public boolean wantsDetails() {
                        return true;
                    }

                    @Override
                    public void supersedes(BackReference reference) {
                        entry = reference;
                    }

                    @Override
                    public void file(AddFile file, boolean added, boolean dataChange) {
                        own.add(new Action(file, added, entry));
                        entry = null;
                    }
                })
                .info();
        boolean certain = info.isByFirth() && info.rootVersion() == treeVersion;
        boolean knowsNaN = info.isByFirth() && info.writes();
        for (Action action : own) {
            Pending earlier = paths.get(action.file.location());
            AddFile held = earlier == null ? null : earlier.file;
            AddFile next = null;
            if (action.added) {
                next = knowsNaN ? action.file.withTrustedStats() : action.file;
            } else if (held != null
                    && held.version() == commit.version()
                    && VectorDescriptor.id(held.vector()) != VectorDescriptor.id(action.file.vector())) {
                // The add of a new vector may come before the removal of the old one.
                next = held;
            }
            // Firth logs a removal first, and that has the reference.
            paths.put(
                    action.file.location(),
                    earlier == null
                            ? new Pending(next, certain ? action.entry : null, certain)
                            : new Pending(next, earlier.entry, earlier.certain));
        }
        actions += own.size();
    }
}
