package dev.firth.bridge.reverse;

import dev.firth.formats.delta.FileKey;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.jspecify.annotations.Nullable;

/**
 * What differs between any two snapshots, from the manifests that they do not share. A file whose sequence number or
 * partition has changed is both removed and added.
 */
final class SnapshotDiff {
    final Set<FileKey> added = new HashSet<>();
    final Set<FileKey> removed;
    final Deletes gained;
    final Deletes lost;

    private final Manifests fresh;

    SnapshotDiff(Manifests from, Manifests to) {
        Manifests stale = from.without(to);
        this.fresh = to.without(from);
        Map<FileKey, FileKey> old = new HashMap<>();
        stale.forEachFile(file -> old.put(Manifests.key(file.location()), identity(file, null)));
        Set<FileKey> carried = new HashSet<>();
        fresh.forEachFile(file -> {
            FileKey key = Manifests.key(file.location());
            if (carried.contains(key) || added.contains(key)) {
                throw ReverseErrors.listedTwice(file.location());
            }
            (old.remove(key, identity(file, null)) ? carried : added).add(key);
        });
        this.removed = old.keySet();

        this.gained = new Deletes(to.table());
        this.lost = new Deletes(to.table());
        Set<FileKey> oldDeletes = new HashSet<>();
        stale.forEachDelete(file -> oldDeletes.add(identity(file, file.contentOffset())));
        fresh.forEachDelete(file -> {
            if (!oldDeletes.remove(identity(file, file.contentOffset()))) {
                gained.add(file);
            }
        });
        if (!oldDeletes.isEmpty()) {
            stale.forEachDelete(file -> {
                if (oldDeletes.contains(identity(file, file.contentOffset()))) {
                    lost.add(file);
                }
            });
        }
    }

    void forEachAdded(Consumer<DataFile> action) {
        if (!added.isEmpty()) {
            fresh.forEachFile(file -> {
                if (added.contains(Manifests.key(file.location()))) {
                    action.accept(file);
                }
            });
        }
    }

    private static FileKey identity(ContentFile<?> file, @Nullable Long offset) {
        return FileKey.of(Manifests.sequence(file) + " " + file.fileSizeInBytes() + " " + offset + " "
                + Deletes.partition(file) + file.location());
    }
}
