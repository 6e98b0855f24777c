package dev.firth.bridge;

import dev.firth.storage.Location;
import dev.firth.storage.ObjectInfo;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.PutOutcome;
import dev.firth.storage.Storage;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/** The local store, with each request recorded and shown to a hook first. */
class WatchedStore implements ObjectStore {
    record Request(String verb, Location location, long length) {
        boolean writes() {
            return verb.equals("put") || verb.equals("putIfAbsent") || verb.equals("delete");
        }

        boolean is(String wanted, String suffixPattern) {
            return verb.equals(wanted) && location.key().matches(".*" + suffixPattern);
        }
    }

    final List<Request> requests = new CopyOnWriteArrayList<>();
    private final ObjectStore store = Storage.local();
    private final Consumer<Request> hook;

    WatchedStore() {
        this(request -> {});
    }

    WatchedStore(Consumer<Request> hook) {
        this.hook = hook;
    }

    long count(String verb, String suffixPattern) {
        return requests.stream().filter(each -> each.is(verb, suffixPattern)).count();
    }

    @Override
    public ObjectInfo stat(Location location) {
        note("stat", location, 0);
        return store.stat(location);
    }

    @Override
    public InputStream open(Location location, long offset, long length) {
        note("read", location, length);
        return store.open(location, offset, length);
    }

    @Override
    public List<ObjectInfo> list(Location folder, String startAfter) {
        note("list", folder, 0);
        return store.list(folder, startAfter);
    }

    @Override
    public List<ObjectInfo> listTree(Location folder) {
        note("list", folder, 0);
        return store.listTree(folder);
    }

    @Override
    public List<String> listFolders(Location folder) {
        note("list", folder, 0);
        return store.listFolders(folder);
    }

    @Override
    public void put(Location location, byte[] content) {
        note("put", location, content.length);
        store.put(location, content);
    }

    @Override
    public void upload(Location location, Path content) {
        note("put", location, 0);
        store.upload(location, content);
    }

    @Override
    public PutOutcome putIfAbsent(Location location, byte[] content) {
        note("putIfAbsent", location, content.length);
        return store.putIfAbsent(location, content);
    }

    @Override
    public void delete(Location location) {
        note("delete", location, 0);
        store.delete(location);
    }

    private void note(String verb, Location location, long length) {
        Request request = new Request(verb, location, length);
        requests.add(request);
        hook.accept(request);
    }
}
