package dev.firth.rows.lake;

import dev.firth.storage.Location;
import dev.firth.storage.ObjectInfo;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.ReadingStore;
import dev.firth.storage.Storage;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Local files, with a note of each request. */
public final class WatchedFiles implements ReadingStore {
    private final ObjectStore store = Storage.local();
    private final List<Location> reads = Collections.synchronizedList(new ArrayList<>());

    /** The requests for the bytes of files whose paths match, since the last call. */
    public List<Location> take(String path) {
        List<Location> taken =
                reads.stream().filter(file -> file.key().matches(path)).toList();
        reads.clear();
        return taken;
    }

    @Override
    public ObjectInfo stat(Location location) {
        return store.stat(location);
    }

    @Override
    public InputStream open(Location location, long offset, long length) {
        reads.add(location);
        return store.open(location, offset, length);
    }

    @Override
    public List<ObjectInfo> list(Location folder, String startAfter) {
        return store.list(folder, startAfter);
    }

    @Override
    public List<ObjectInfo> listTree(Location folder) {
        return store.listTree(folder);
    }

    @Override
    public List<String> listFolders(Location folder) {
        return store.listFolders(folder);
    }
}
