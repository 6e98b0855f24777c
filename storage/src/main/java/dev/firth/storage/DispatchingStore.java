package dev.firth.storage;

import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Hands each call to the store that its location picks. */
abstract class DispatchingStore implements Forwarding {

    @Override
    public @Nullable ObjectInfo stat(Location location) {
        return storeOf(location).stat(location);
    }

    @Override
    public Supplier<@Nullable ObjectInfo> probe(Location location) {
        return storeOf(location).probe(location);
    }

    @Override
    public InputStream open(Location location, long offset, long length) {
        return storeOf(location).open(location, offset, length);
    }

    @Override
    public byte[] read(Location location, long offset, long length) {
        return storeOf(location).read(location, offset, length);
    }

    @Override
    public int read(Location location, long offset, byte[] into, int at, int length) {
        return storeOf(location).read(location, offset, into, at, length);
    }

    @Override
    public List<ObjectInfo> listTree(Location folder) {
        return storeOf(folder).listTree(folder);
    }

    @Override
    public List<ObjectInfo> list(Location folder, String startAfter) {
        return storeOf(folder).list(folder, startAfter);
    }

    @Override
    public List<String> listFolders(Location folder) {
        return storeOf(folder).listFolders(folder);
    }

    @Override
    public ObjectStore neverMaking(Location folder) {
        return folder.isLocal() ? Storage.choosing(location -> storeOf(location).neverMaking(folder)) : this;
    }

    @Override
    public void put(Location location, byte[] content) {
        storeOf(location).put(location, content);
    }

    @Override
    public void upload(Location location, Path content) {
        storeOf(location).upload(location, content);
    }

    @Override
    public PutOutcome putIfAbsent(Location location, byte[] content) {
        return storeOf(location).putIfAbsent(location, content);
    }

    @Override
    public PutOutcome uploadIfAbsent(Location location, Path content) {
        return storeOf(location).uploadIfAbsent(location, content);
    }

    @Override
    public void delete(Location location) {
        storeOf(location).delete(location);
    }

    @Override
    public void requireReachable(Location location) {
        storeOf(location).requireReachable(location);
    }
}
