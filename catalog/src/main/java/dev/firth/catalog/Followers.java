package dev.firth.catalog;

import dev.firth.bridge.SyncOptions;
import dev.firth.catalog.status.TableStatus;
import dev.firth.catalog.store.Entries;
import dev.firth.catalog.store.Entry;
import dev.firth.catalog.store.Store;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.catalog.TableIdentifier;
import org.jspecify.annotations.Nullable;

/** The mirrors and links that this process knows. Once it serves, it keeps them in step with the store and polls them. */
final class Followers implements AutoCloseable {
    /** How soon a server sees a statement that another process ran. */
    private static final Duration TICK = Duration.ofMillis(500);

    private final Store store;
    private final Ledger ledger;
    private final Origins origins;
    private final Discoveries discoveries;
    private final Absorber absorber;
    private final Map<String, Followed> tables = new ConcurrentHashMap<>();
    private volatile @Nullable Serving serving;
    private long generation = -1;

    private record Serving(
            Map<String, ServedLake> lakes, SyncOptions sync, Duration interval, Poller poller, Peers peers) {}

    Followers(Ledger ledger, Origins origins, Discoveries discoveries, Absorber absorber) {
        this.absorber = absorber;
        this.discoveries = discoveries;
        this.ledger = ledger;
        this.store = ledger.store();
        this.origins = origins;
    }

    /** Searches each lake once before it returns. */
    void serve(List<ServedLake> lakes, SyncOptions sync, Duration interval, Poller poller) {
        Map<String, ServedLake> byRoot = new TreeMap<>();
        lakes.forEach(lake -> byRoot.put(lake.lake().root().toString(), lake));
        Peers peers = new Peers(store, byRoot.keySet());
        serving = new Serving(byRoot, sync, interval, poller, peers);
        lakes.forEach(lake -> lake.discover(table -> false));
        reconcile();
        lakes.forEach(lake -> poller.resume("search " + lake.lake().root(), interval, () -> {
            Instant recent = Instant.now().minus(interval.multipliedBy(2));
            lake.discover(table -> {
                Followed followed = tables.get(table.id());
                return followed != null && followed.wasCurrentAfter(recent);
            });
            reconcile();
        }));
        poller.tick(TICK, this::reconcile);
        if (store.isShared()) {
            poller.tick(Peers.BEAT, peers::beat);
        }
    }

    /** The table as the store now defines it. */
    Followed of(Definition definition) {
        String id = definition.table().id();
        Followed known = tables.get(id);
        if (known != null && known.definition().equals(definition)) {
            return known;
        }
        Followed fresh = draft(definition);
        Followed current =
                tables.merge(id, fresh, (old, same) -> old.definition().equals(definition) ? old : fresh);
        Serving server = serving;
        if (current.equals(fresh) && server != null) {
            origins.publications().follow(fresh, server.poller, () -> fresh.equals(tables.get(id)));
        }
        if (current.equals(fresh) && server != null && definition.isPolled() && isServed(definition.table())) {
            Runnable turn = () -> {
                if (server.peers.isMine(id, definition.lake())) {
                    fresh.refresh(Refreshes.Trigger.POLL);
                }
            };
            Duration interval = Objects.requireNonNullElse(definition.interval(), server.interval);
            server.poller.repeat(definition.lane(), interval, turn, () -> fresh.equals(tables.get(id)));
        }
        return current;
    }

    /** Takes note of the tables that a discovery found new or changed. */
    void discovered(List<Entry> changed) {
        for (Entry table : changed) {
            absorber.later(table.id(), () -> {
                Definition definition = store.find(entries -> {
                    Entry present = entries.withId(table.id());
                    return present == null ? null : Definition.read(entries, present);
                });
                return definition == null ? null : of(definition).origin().published();
            });
        }
    }

    /** For trying a definition before it is stored. Nothing polls it. */
    Followed draft(Definition definition) {
        return new Followed(definition, () -> open(definition), ledger, absorber);
    }

    /** Whether a search of this process would name the table again if it were dropped or renamed. */
    boolean isRediscovered(Entry table) {
        Serving server = serving;
        String lake = table.optional(Definition.LAKE);
        return server != null && lake != null && server.lakes.containsKey(lake);
    }

    /** Looks for one table that no search has met yet. False if there is no lake to look in. */
    boolean lookFor(TableIdentifier name) {
        Serving server = serving;
        if (server != null) {
            server.lakes.values().forEach(lake -> lake.lookFor(name));
        }
        return server != null && !server.lakes.isEmpty();
    }

    /** The folders that could not be searched, and the tables that got no name. Each server searches for itself. */
    List<TableStatus> unsearched() {
        Serving server = serving;
        return server == null
                ? List.of()
                : server.lakes.values().stream()
                        .flatMap(lake -> lake.problems().stream())
                        .toList();
    }

    /** Of the polls of a lake's table. */
    Duration interval() {
        Serving server = serving;
        return server == null ? Duration.ofSeconds(Definition.USUAL_INTERVAL) : server.interval;
    }

    @Override
    public void close() {
        Serving server = serving;
        if (server != null && store.isShared()) {
            server.peers.leave();
        }
    }

    private synchronized void reconcile() {
        long present = store.read(Entries::generation);
        if (present == generation) {
            return;
        }
        Set<String> gone = new HashSet<>(tables.keySet());
        for (Definition definition : store.read(Followers::definitions)) {
            gone.remove(definition.table().id());
            of(definition);
        }
        tables.keySet().removeAll(gone);
        Serving server = Objects.requireNonNull(serving);
        discoveries.follow(store.read(entries -> entries.all(Entry.Kind.DATABASE)), server.poller, server.peers);
        generation = present;
    }

    private boolean isServed(Entry table) {
        return table.optional(Definition.LAKE) == null || isRediscovered(table);
    }

    private Origin open(Definition definition) {
        Serving server = serving;
        if (server == null || definition.lake() == null) {
            return origins.open(definition);
        }
        ServedLake lake = server.lakes.get(definition.lake());
        if (lake == null) {
            throw new FirthException(
                    ErrorCode.INVALID_LOCATION,
                    "This is a table of the lake " + definition.lake() + ", which this server was not given",
                    "Start the server with that --lake, or drop the table, which only unlinks it");
        }
        return origins.open(definition, lake.lake(), server.sync);
    }

    /** The tables are read first, since what they use is older than they are. */
    private static List<Definition> definitions(Entries entries) throws SQLException {
        List<Entry> followed = new ArrayList<>(entries.all(Entry.Kind.MIRROR));
        followed.addAll(entries.all(Entry.Kind.LINK));
        Map<@Nullable String, Entry> used = new HashMap<>();
        entries.children(Entry.ROOT).forEach(entry -> used.put(entry.id(), entry));
        return followed.stream().map(table -> Definition.of(table, used::get)).toList();
    }
}
