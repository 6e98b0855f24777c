package dev.firth.bridge.reverse;

import dev.firth.bridge.Workers;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * What all parts of one sync share.
 *
 * @param table the source's root
 * @param root the log's
 */
record Context(ObjectStore store, Location table, Location root, Workers workers, Set<String> warnings) {
    private static final int BATCH = 256;

    /** Maps a stream's items on several threads, and passes the results in order on the caller's. */
    <I, T> void pipe(Consumer<Consumer<I>> items, Function<I, T> task, Consumer<T> results) {
        List<I> batch = new ArrayList<>();
        Runnable flush = () -> {
            workers.map(batch, task).forEach(results);
            batch.clear();
        };
        items.accept(item -> {
            batch.add(item);
            if (batch.size() == BATCH) {
                flush.run();
            }
        });
        flush.run();
    }

    /** Refuses a data file that the log must not or cannot name. */
    void requireListable(Location file) {
        if (file.isWithin(root)) {
            throw ReverseErrors.badRoot(root, "the table's file " + file + " lies there, where VACUUM could take it");
        } else if (file.isLocal() && !(root.isLocal() && table.isLocal())) {
            throw ReverseErrors.file(
                    file,
                    "is on this machine's disk, and the table or its log is in a bucket",
                    "Keep all in one place");
        }
        store.requireReachable(file);
    }
}
