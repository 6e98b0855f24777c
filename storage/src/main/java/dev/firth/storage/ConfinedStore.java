package dev.firth.storage;

import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Checks each location before the store sees it. A listing that meets a link to the outside fails, since leaving the
 * link out would pass part of a table off as the whole.
 */
final class ConfinedStore implements Forwarding {
    private final ObjectStore store;
    private final Boundary boundary;

    ConfinedStore(ObjectStore store, Boundary boundary) {
        this.store = store;
        this.boundary = boundary;
    }

    @Override
    public ObjectStore storeOf(Location location) {
        boundary.check(location);
        return store;
    }

    @Override
    public @Nullable ObjectInfo stat(Location location) {
        return store.stat(boundary.check(location));
    }

    @Override
    public Supplier<@Nullable ObjectInfo> probe(Location location) {
        return store.probe(boundary.check(location));
    }

    @Override
    public InputStream open(Location location, long offset, long length) {
        return store.open(boundary.check(location), offset, length);
    }

    @Override
    public byte[] read(Location location, long offset, long length) {
        return store.read(boundary.check(location), offset, length);
    }

    @Override
    public int read(Location location, long offset, byte[] into, int at, int length) {
        return store.read(boundary.check(location), offset, into, at, length);
    }

    @Override
    public List<ObjectInfo> list(Location folder, String startAfter) {
        if (boundary.check(folder).isLocal()) {
            for (String name : LocalTree.names(folder, startAfter)) {
                Location entry = folder.resolve(name);
                if (Files.isSymbolicLink(entry.toPath())) {
                    boundary.check(entry);
                }
            }
        }
        return store.list(folder, startAfter);
    }

    @Override
    public List<ObjectInfo> listTree(Location folder) {
        if (boundary.check(folder).isLocal()) {
            // The store's own walk would follow a link out before its result could be checked.
            LocalTree.list(folder, boundary::check);
        }
        return store.listTree(folder);
    }

    @Override
    public List<String> listFolders(Location folder) {
        return store.listFolders(boundary.check(folder));
    }

    @Override
    public void requireReachable(Location location) {
        boundary.check(location);
    }

    @Override
    public ObjectStore neverMaking(Location folder) {
        return new ConfinedStore(store.neverMaking(folder), boundary);
    }

    @Override
    public void put(Location location, byte[] content) {
        store.put(boundary.checkWrite(location), content);
    }

    @Override
    public void upload(Location location, Path content) {
        store.upload(boundary.checkWrite(location), content);
    }

    @Override
    public PutOutcome putIfAbsent(Location location, byte[] content) {
        return store.putIfAbsent(boundary.checkWrite(location), content);
    }

    @Override
    public PutOutcome uploadIfAbsent(Location location, Path content) {
        return store.uploadIfAbsent(boundary.checkWrite(location), content);
    }

    @Override
    public void delete(Location location) {
        store.delete(boundary.checkWrite(location));
    }

    @Override
    public void close() {
        store.close();
    }
}
