package dev.firth.storage;

import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** Several roots, each with a store of its own. */
final class MountedStore extends DispatchingStore {
    /** The innermost first. */
    private final List<Map.Entry<Location, ObjectStore>> mounts;

    MountedStore(Map<Location, ObjectStore> mounts) {
        this.mounts = mounts.entrySet().stream()
                .map(mount -> Map.entry(mount.getKey(), mount.getValue()))
                .sorted(Comparator.comparingInt(mount -> -mount.getKey().key().length()))
                .toList();
    }

    @Override
    public ObjectStore storeOf(Location location) {
        for (Map.Entry<Location, ObjectStore> mount : mounts) {
            if (location.isWithin(mount.getKey())) {
                return mount.getValue();
            }
        }
        throw StorageErrors.outsideRoot(location, mounts.get(mounts.size() - 1).getKey());
    }
}
