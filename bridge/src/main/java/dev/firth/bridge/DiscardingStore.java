package dev.firth.bridge;

import dev.firth.storage.Location;
import dev.firth.storage.ObjectInfo;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.PutOutcome;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A store that keeps nothing, so that a dry run takes the same path as a real one. */
final class DiscardingStore implements ObjectStore {
    @Override
    public @Nullable ObjectInfo stat(Location location) {
        return null;
    }

    @Override
    public InputStream open(Location location, long offset, long length) {
        throw new IllegalStateException("A dry run cannot read back " + location);
    }

    @Override
    public List<ObjectInfo> list(Location folder, String startAfter) {
        return List.of();
    }

    @Override
    public List<ObjectInfo> listTree(Location folder) {
        return List.of();
    }

    @Override
    public List<String> listFolders(Location folder) {
        return List.of();
    }

    @Override
    public void put(Location location, byte[] content) {}

    @Override
    public void upload(Location location, Path content) {}

    @Override
    public PutOutcome putIfAbsent(Location location, byte[] content) {
        return new PutOutcome.Created();
    }

    @Override
    public void delete(Location location) {}
}
