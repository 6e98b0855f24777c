package dev.firth.rows.delta;

import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;

/** The objects that a load has put in its table's folder, so that it can take them back. Several threads may use one. */
final class Uploads {
    private final ObjectStore store;
    private final List<Location> objects = new ArrayList<>();
    private final AtomicLong dataFiles = new AtomicLong();

    Uploads(ObjectStore store) {
        this.store = store;
    }

    /** An object is noted first, since a write that fails may still have landed. */
    void upload(Location object, Path content, boolean data) {
        note(object);
        store.upload(object, content);
        dataFiles.addAndGet(data ? 1 : 0);
    }

    void put(Location object, byte[] content) {
        note(object);
        store.put(object, content);
    }

    /** A file that another process has uploaded. */
    void adopt(Location object, boolean data) {
        note(object);
        dataFiles.addAndGet(data ? 1 : 0);
    }

    synchronized Set<String> names() {
        return objects.stream().map(Location::name).collect(Collectors.toSet());
    }

    synchronized void note(Location object) {
        objects.add(object);
    }

    long dataFiles() {
        return dataFiles.get();
    }

    synchronized void discard() {
        int failures = 0;
        for (Iterator<Location> rest = objects.iterator(); rest.hasNext() && failures < 3; ) {
            try {
                store.delete(rest.next());
            } catch (RuntimeException e) {
                // No commit names the object, so VACUUM will take it. A store that is down should not be waited for.
                failures++;
            }
        }
        objects.clear();
    }
}
