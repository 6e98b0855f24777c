package dev.firth.server;

import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectInfo;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.PutOutcome;
import dev.firth.storage.Storage;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Local files, where a test can watch what is opened and step in at each conditional put. */
final class HookedStore implements ObjectStore {
    /** By a commit or a sync, and not by the overlay, which reads every manifest in the background. */
    final List<Location> opened = new CopyOnWriteArrayList<>();

    final Set<Location> lookedAt = ConcurrentHashMap.newKeySet();

    volatile BiFunction<Location, Supplier<PutOutcome>, PutOutcome> onPut = (file, put) -> put.get();
    volatile Predicate<Location> unreadable = file -> false;

    private final ObjectStore files = Storage.local();

    static FirthException outage() {
        return new FirthException(ErrorCode.STORAGE_FAILED, "The storage is down", "Wait");
    }

    /** For the next put of a file whose name matches. */
    void once(String name, Function<Supplier<PutOutcome>, PutOutcome> instead) {
        AtomicBoolean used = new AtomicBoolean();
        onPut = (file, put) -> file.name().matches(name) && !used.getAndSet(true) ? instead.apply(put) : put.get();
    }

    @Override
    public PutOutcome putIfAbsent(Location location, byte[] content) {
        return onPut.apply(location, () -> files.putIfAbsent(location, content));
    }

    @Override
    public InputStream open(Location location, long offset, long length) {
        if (unreadable.test(location)) {
            throw outage();
        }
        if (StackWalker.getInstance()
                .walk(frames -> frames.anyMatch(frame -> frame.getClassName().startsWith("dev.firth.bridge.")))) {
            opened.add(location);
        }
        return files.open(location, offset, length);
    }

    @Override
    public ObjectInfo stat(Location location) {
        lookedAt.add(location);
        return files.stat(location);
    }

    @Override
    public List<ObjectInfo> list(Location folder, String startAfter) {
        return files.list(folder, startAfter);
    }

    @Override
    public List<ObjectInfo> listTree(Location folder) {
        return files.listTree(folder);
    }

    @Override
    public List<String> listFolders(Location folder) {
        return files.listFolders(folder);
    }

    @Override
    public void put(Location location, byte[] content) {
        files.put(location, content);
    }

    @Override
    public void upload(Location location, Path content) {
        files.upload(location, content);
    }

    @Override
    public void delete(Location location) {
        files.delete(location);
    }
}
