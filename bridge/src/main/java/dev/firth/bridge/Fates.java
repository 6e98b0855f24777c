package dev.firth.bridge;

import dev.firth.bridge.LiveFile.Fate;
import dev.firth.formats.delta.AddFile;
import dev.firth.formats.delta.DeletionVector;
import dev.firth.formats.delta.FileAction;
import dev.firth.formats.delta.FileChanges;
import dev.firth.formats.delta.FileKey;
import dev.firth.formats.delta.TableState;
import dev.firth.formats.delta.VectorDescriptor;
import dev.firth.storage.FirthException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Holds a set of changes against the mirror, and decides what becomes of each listed file that they act on. */
final class Fates {
    private static final int VECTORS_AT_ONCE = 256;

    /**
     * The listed paths that the changes act on, if they have deletes or are added again. The rest are plain removals,
     * which can be a whole table's worth and need no record.
     */
    final Map<FileKey, LiveFile> live = new HashMap<>();

    private final Draft draft;
    private final TableState state;
    private final boolean byPath;
    private final Map<FileKey, FileAction> actions;
    private final List<Growth> growths = new ArrayList<>();

    private record Growth(LiveFile file, AddFile add, VectorDescriptor before, VectorDescriptor after) {}

    Fates(Draft draft, FileList.Editor editor, FileChanges changes) {
        this.draft = draft;
        this.state = draft.layout.state();
        this.byPath = state.isTree();
        this.actions = changes.actions();
        find(editor);
        boolean addedAgain = false;
        for (Map.Entry<FileKey, FileAction> path : actions.entrySet()) {
            addedAgain |= decide(path.getValue(), live.get(path.getKey()));
        }
        if (addedAgain) {
            PartitionParser partitions =
                    new PartitionParser(draft.layout, draft.attempt.settings().partitionZone(), draft.attempt.notes());
            changes.forEachAdd(add -> refine(add, partitions));
            compareVectors();
        }
    }

    /** For a path that the mirror lists. */
    Fate of(FileKey key) {
        LiveFile file = live.get(key);
        if (file != null) {
            return file.fate;
        }
        FileAction first = actions.get(key);
        return first == null || stays(first, VectorDescriptor.NONE) ? Fate.KEPT : Fate.REMOVED;
    }

    /** A tree has one entry for a path, which any action on it supersedes. */
    private boolean stays(FileAction first, long vectorId) {
        return !byPath && actionOn(first, vectorId) == null;
    }

    private void find(FileList.Editor editor) {
        editor.find(actions.keySet(), new FileList.Visitor() {
            @Override
            public void file(FileKey key, String location, Supplier<LiveFile.Entry> entry) {
                if (adds(Objects.requireNonNull(actions.get(key))) > 0) {
                    live.computeIfAbsent(key, absent -> new LiveFile()).entry = entry.get();
                }
            }

            @Override
            public void deletes(FileKey key, long vectorId) {
                live.computeIfAbsent(key, absent -> new LiveFile()).vectorId = vectorId;
            }
        });
    }

    /** Returns whether a listed path is added again. */
    private boolean decide(FileAction first, @Nullable LiveFile file) {
        boolean stays = file != null && stays(first, file.vectorId);
        int adds = adds(first);
        if (adds + (stays ? 1 : 0) > 1) {
            throw BridgeErrors.invalidLog(state, "it lists one file twice, with different deletion vectors");
        } else if (file != null) {
            file.fate = stays ? Fate.KEPT : adds == 0 ? Fate.REMOVED : Fate.REPLACED;
        }
        return file != null && adds > 0;
    }

    private void refine(AddFile add, PartitionParser partitions) {
        FileKey key = add.key();
        LiveFile file = live.get(key);
        FileAction first = actions.get(key);
        LiveFile.Entry entry = file == null ? null : file.entry;
        if (file == null || first == null || entry == null || !entry.partition().equals(partitions.parse(add))) {
            return;
        }
        if (entry.copy() == null && entry.size() != add.size()) {
            // Not the file that was listed under this name.
            return;
        }
        VectorDescriptor after = add.deletes();
        FileAction removal = actionOn(first, file.vectorId);
        VectorDescriptor before = removal == null ? null : removal.removedVector();
        if (VectorDescriptor.id(after) == file.vectorId) {
            file.fate = Fate.RESTATED;
        } else if (file.vectorId == VectorDescriptor.NONE) {
            file.fate = Fate.MORE_DELETED;
        } else if (before != null && after != null && after.cardinality() >= before.cardinality()) {
            growths.add(new Growth(file, add, before, after));
            if (growths.size() == VECTORS_AT_ONCE) {
                compareVectors();
            }
        }
    }

    /** A larger vector need not contain the smaller: a RESTORE can move to another line of deletes. */
    private void compareVectors() {
        List<Boolean> grown = draft.attempt.workers().map(growths, growth -> {
            DeletionVector after = load(growth.add, growth.after);
            try {
                return after.containsAll(load(growth.add, growth.before));
            } catch (FirthException e) {
                if (!e.code().isRefusal()) {
                    throw e;
                }
                // The old vector is gone. Replacing the file is right whatever it held.
                return false;
            }
        });
        for (int i = 0; i < growths.size(); i++) {
            growths.get(i).file.fate = grown.get(i) ? Fate.MORE_DELETED : Fate.REPLACED;
        }
        growths.clear();
    }

    private DeletionVector load(AddFile add, VectorDescriptor vector) {
        return DeletionVector.load(draft.attempt.source(), state.table(), vector, add.location(), state.version());
    }

    private static @Nullable FileAction actionOn(FileAction first, long vectorId) {
        FileAction action = first;
        while (action != null && action.deletesId() != vectorId) {
            action = action.next();
        }
        return action;
    }

    private static int adds(FileAction first) {
        int adds = 0;
        for (FileAction action = first; action != null; action = action.next()) {
            adds += action.isAdd() ? 1 : 0;
        }
        return adds;
    }
}
