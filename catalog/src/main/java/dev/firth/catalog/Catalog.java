package dev.firth.catalog;

import dev.firth.bridge.Lake;
import dev.firth.bridge.SyncOptions;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What one server serves: the store's database, and the lakes whose tables it keeps there. */
public final class Catalog implements AutoCloseable {
    /** The database that every store has. */
    public static final String DATABASE = "firth";

    private final Poller poller;
    private final List<ServedLake> lakes = new ArrayList<>();
    private final Database database;

    /**
     * What to serve.
     *
     * @param warehouse where a native table goes if it names no location
     * @param sync how the lakes' tables are mirrored
     * @param interval how often a lake is searched, and each table's log looked at
     */
    public record Settings(Location warehouse, List<Lake> lakes, SyncOptions sync, Duration interval) {}

    /** Searches each lake once before it returns. Closing this leaves the store and the files open. */
    public Catalog(Store store, ObjectStore files, Settings settings) {
        Tree tree = new Tree(store.write(entries -> {
            Entry entry = entries.find(Entry.ROOT, Entry.Kind.DATABASE, DATABASE);
            if (entry == null) {
                entry = Entry.create(Entry.ROOT, Entry.Kind.DATABASE, DATABASE, Map.of());
                entries.insert(entry);
            }
            return entry;
        }));
        this.poller = new Poller(settings.interval);
        settings.lakes.forEach(lake -> lakes.add(new ServedLake(lake, settings.sync, store, tree, poller)));
        this.database = new Database(new Publisher(store, files), tree, settings.warehouse, List.copyOf(lakes));
        try {
            lakes.forEach(ServedLake::discover);
        } catch (RuntimeException e) {
            poller.close();
            throw e;
        }
        lakes.forEach(lake -> poller.resume(lake::discover));
    }

    /** Null if there is none of this name. */
    public @Nullable Database database(String name) {
        return name.equals(DATABASE) ? database : null;
    }

    /** Of every lake's tables, and of the folders that could not be searched. */
    public List<RefreshStatus> refreshes() {
        return lakes.stream().flatMap(lake -> lake.statuses().stream()).toList();
    }

    @Override
    public void close() {
        poller.close();
    }
}
