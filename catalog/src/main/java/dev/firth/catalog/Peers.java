package dev.firth.catalog;

import dev.firth.catalog.store.Jdbc;
import dev.firth.catalog.store.Store;
import dev.firth.formats.Fingerprint;
import dev.firth.storage.FirthException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The other servers on one store, among which the polling is shared. Each table falls to one live server by a hash. This
 * only saves work: any server refreshes any table at a load, and two that poll one table do no harm.
 */
final class Peers {
    static final Duration BEAT = Duration.ofSeconds(1);

    private static final Duration SILENCE = Duration.ofSeconds(5);
    private static final Duration FORGOTTEN = Duration.ofMinutes(5);

    private final String id = UUID.randomUUID().toString();
    private final Store store;
    private final String lakes;
    private volatile Map<String, Peer> others = Map.of();
    private long beats;

    /** A peer is live only while its count is seen to change, so no clocks are compared. */
    private record Peer(String id, long beat, String lakes, long changedNanos) {
        Duration silence() {
            return Duration.ofNanos(System.nanoTime() - changedNanos);
        }
    }

    Peers(Store store, Set<String> lakes) {
        this.store = store;
        this.lakes = lakes.stream().map(Fingerprint::of).collect(Collectors.joining(" "));
    }

    synchronized void beat() {
        long count = ++beats;
        others = store.write(entries -> {
            Jdbc jdbc = entries.jdbc();
            jdbc.change("DELETE FROM firth_servers WHERE id = ?", id);
            Map<String, Peer> seen = new HashMap<>();
            for (Peer peer : jdbc.select(
                    row -> seen(row.getString(1), row.getLong(2), row.getString(3)),
                    "SELECT id, beat, lakes FROM firth_servers")) {
                seen.put(peer.id, peer);
                if (peer.silence().compareTo(FORGOTTEN) > 0) {
                    jdbc.change("DELETE FROM firth_servers WHERE id = ?", peer.id);
                }
            }
            jdbc.change("INSERT INTO firth_servers VALUES (?, ?, ?)", id, count, lakes);
            return seen;
        });
    }

    /** A lake's table falls only to servers that were given the lake. */
    boolean isMine(String table, @Nullable String lake) {
        return others.values().stream()
                .noneMatch(peer -> peer.silence().compareTo(SILENCE) < 0
                        && (lake == null || peer.lakes.contains(Fingerprint.of(lake)))
                        && Fingerprint.of(peer.id + table).compareTo(Fingerprint.of(id + table)) > 0);
    }

    synchronized void leave() {
        try {
            store.write(entries -> entries.jdbc().change("DELETE FROM firth_servers WHERE id = ?", id));
        } catch (FirthException e) {
            // The others notice the silence.
        }
    }

    private Peer seen(String peer, long beat, String itsLakes) {
        Peer before = others.get(peer);
        if (before != null && before.beat == beat) {
            return before;
        }
        return new Peer(peer, beat, itsLakes, System.nanoTime() - (before == null ? SILENCE.toNanos() : 0));
    }
}
