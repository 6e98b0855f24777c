package dev.firth.catalog;

import dev.firth.overlay.Overlay;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Takes tables that have changed into the overlay, ahead of the first query. Nothing depends on it: a plan takes in
 * whatever is missing, and reports what cannot be read.
 */
final class Absorber {
    private final Overlay overlay;
    private final MetadataCache cache;
    private final Map<String, Supplier<@Nullable LoadedTable>> waiting = new ConcurrentHashMap<>();
    private volatile boolean running;

    Absorber(Overlay overlay, MetadataCache cache) {
        this.overlay = overlay;
        this.cache = cache;
    }

    /** A table's own part of the overlay. Its ID is the one name that no client chooses. */
    Overlay overlay(String table) {
        return overlay.scopedTo(table);
    }

    /** From now on it works in the background, on one thread. */
    void start(Poller poller) {
        running = true;
        poller.tick(Duration.ofMillis(250), () -> {
            for (String table : List.copyOf(waiting.keySet())) {
                Supplier<@Nullable LoadedTable> newest = waiting.remove(table);
                if (newest != null && !poller.isClosed()) {
                    now(table, newest);
                }
            }
        });
    }

    /** It does nothing outside a server. */
    void later(String table, Supplier<@Nullable LoadedTable> newest) {
        if (running) {
            waiting.put(table, newest);
        }
    }

    void now(String table, Supplier<@Nullable LoadedTable> newest) {
        try {
            LoadedTable loaded = newest.get();
            if (loaded != null) {
                overlay(table)
                        .absorb(TableFolders.confine(loaded.files(), cache.folders(loaded)), cache.parsed(loaded));
            }
        } catch (RuntimeException e) {
            // A plan meets the same fault, and has someone to tell.
        }
    }
}
