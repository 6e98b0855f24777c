package dev.firth.catalog;

import dev.firth.catalog.status.Freshness;
import dev.firth.catalog.status.Refreshed;
import dev.firth.catalog.store.Jdbc;
import dev.firth.catalog.store.Store;
import dev.firth.storage.FirthException;
import java.io.IOException;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/**
 * What any process last found of each mirror and link. Findings wait in memory and reach the store together. Each write
 * has a serial number, so a reader fetches only what is new to it.
 */
final class Ledger {
    private static final String PUT = "INSERT INTO firth_freshness SELECT id, ?, ?, ? FROM firth_entries WHERE id = ?"
            + " ON CONFLICT (entry) DO UPDATE SET serial = excluded.serial, seen = excluded.seen, body = excluded.body"
            + " WHERE excluded.seen >= firth_freshness.seen";

    private final Store store;
    private final Map<String, Freshness> waiting = new ConcurrentHashMap<>();
    private final Map<String, Freshness> known = new ConcurrentHashMap<>();
    private final List<Consumer<Refreshed>> listeners = new CopyOnWriteArrayList<>();
    private long serial;

    private record Row(String id, long serial, Freshness found) {}

    Ledger(Store store) {
        this.store = store;
    }

    Store store() {
        return store;
    }

    void onRefresh(Consumer<Refreshed> listener) {
        listeners.add(listener);
    }

    void announce(Refreshed refresh) {
        listeners.forEach(listener -> listener.accept(refresh));
    }

    void note(String id, Freshness found) {
        waiting.merge(id, found, Freshness::orLater);
    }

    /** Where the store does not answer, what this process has. */
    Freshness of(String id) {
        Freshness own = waiting.getOrDefault(id, Freshness.UNKNOWN);
        try {
            return store
                    .read(entries -> entries.jdbc()
                            .select(
                                    row -> parse(row.getString(1)),
                                    "SELECT body FROM firth_freshness WHERE entry = ?",
                                    id))
                    .stream()
                    .reduce(own, (mine, stored) -> stored.orLater(mine));
        } catch (FirthException e) {
            return own;
        }
    }

    /** By the tables' ids. */
    synchronized Map<String, Freshness> all(Jdbc jdbc) throws SQLException {
        // Before the store, to which a flush may move them meanwhile.
        waiting.forEach((id, found) -> known.merge(id, found, Freshness::orLater));
        for (Row row : jdbc.select(
                found -> new Row(found.getString(1), found.getLong(2), parse(found.getString(3))),
                "SELECT entry, serial, body FROM firth_freshness WHERE serial > ?",
                serial)) {
            known.merge(row.id, row.found, Freshness::orLater);
            serial = Math.max(serial, row.serial);
        }
        return known;
    }

    void forget(Collection<String> dropped) {
        dropped.forEach(known::remove);
    }

    /** What the store cannot take now waits for the next time. */
    void flush() {
        Map<String, Freshness> batch = new HashMap<>(waiting);
        try {
            if (!batch.isEmpty() && store.write(entries -> write(entries.jdbc(), batch))) {
                batch.forEach(waiting::remove);
            }
        } catch (FirthException e) {
            // They are still waiting.
        }
    }

    /** Leaves out the tables that are gone, and those of which the store has a later finding. */
    static boolean write(Jdbc jdbc, Map<String, Freshness> findings) throws SQLException {
        jdbc.change("UPDATE firth_freshness_serial SET serial = serial + 1");
        long next = jdbc.select(row -> row.getLong(1), "SELECT serial FROM firth_freshness_serial")
                .get(0);
        try (PreparedStatement put = jdbc.connection().prepareStatement(PUT)) {
            for (Map.Entry<String, Freshness> finding : findings.entrySet()) {
                put.setLong(1, next);
                put.setLong(2, finding.getValue().seen().toEpochMilli());
                put.setString(3, finding.getValue().toJson());
                put.setString(4, finding.getKey());
                put.addBatch();
            }
            put.executeBatch();
        }
        return true;
    }

    private static Freshness parse(String body) throws SQLException {
        try {
            return Freshness.parse(body);
        } catch (IOException e) {
            throw new SQLException("A row is damaged", e);
        }
    }
}
