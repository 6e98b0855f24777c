package dev.firth.formats.delta;

import dev.firth.storage.Location;
import dev.firth.storage.ObjectInfo;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.PutOutcome;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads as another store does and drops every write, so that a dry run takes the same path as a real one. */
record DryRunStore(ObjectStore inner) implements ObjectStore {
    @Override
    public @Nullable ObjectInfo stat(Location location) {
        return inner.stat(location);
    }

    @Override
    public InputStream open(Location location, long offset, long length) {
        return inner.open(location, offset, length);
    }

    @Override
    public List<ObjectInfo> list(Location folder, String startAfter) {
        return inner.list(folder, startAfter);
    }

    @Override
    public List<ObjectInfo> listTree(Location folder) {
        return inner.listTree(folder);
    }

    @Override
    public List<String> listFolders(Location folder) {
        return inner.listFolders(folder);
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
