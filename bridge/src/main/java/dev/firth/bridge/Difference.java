package dev.firth.bridge;

import dev.firth.formats.delta.AddFile;
import dev.firth.formats.delta.DeltaSnapshot;
import dev.firth.formats.delta.FileAction;
import dev.firth.formats.delta.FileChanges;
import dev.firth.formats.delta.FileKey;
import dev.firth.formats.delta.VectorDescriptor;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The changes from a mirror's files to a Delta snapshot's, for when the commits between them cannot be read. */
final class Difference implements FileChanges {
    private final DeltaSnapshot target;
    private final Map<FileKey, FileAction> actions = new HashMap<>();
    private long adds;

    Difference(FileList.Editor editor, DeltaSnapshot target) {
        this.target = target;
        FileAction plainRemoval = FileAction.removal(VectorDescriptor.NONE);
        editor.forEachLive(new FileList.Visitor() {
            @Override
            public void file(FileKey key, String location, Supplier<LiveFile.Entry> entry) {
                actions.putIfAbsent(key, plainRemoval);
            }

            @Override
            public void deletes(FileKey key, long vectorId) {
                actions.put(key, FileAction.removal(vectorId));
            }
        });
        target.forEachFile(file -> {
            FileKey key = file.key();
            FileAction earlier = actions.get(key);
            if (earlier != null && !earlier.isAdd() && earlier.deletesId() == VectorDescriptor.id(file.deletes())) {
                actions.remove(key);
            } else {
                actions.put(key, FileAction.addition(earlier, file));
                adds++;
            }
        });
    }

    @Override
    public Map<FileKey, FileAction> actions() {
        return actions;
    }

    @Override
    public long addsAtMost() {
        return adds;
    }

    @Override
    public void forEachAdd(Consumer<AddFile> action) {
        if (adds > 0) {
            target.forEachFile(file -> {
                if (actions.containsKey(file.key())) {
                    action.accept(file);
                }
            });
        }
    }
}
