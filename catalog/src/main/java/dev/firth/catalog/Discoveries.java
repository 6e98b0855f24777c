package dev.firth.catalog;

import dev.firth.catalog.store.Entry;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;

/** Runs the discoveries of linked databases: one at a time for each, and on a server once in each interval. */
final class Discoveries {
    private final Catalog catalog;
    private final Map<String, ReentrantLock> running = new ConcurrentHashMap<>();
    private final Map<String, Entry> polled = new ConcurrentHashMap<>();

    Discoveries(Catalog catalog) {
        this.catalog = catalog;
    }

    /** One that starts after this call. */
    void run(Entry database) {
        whileAlone(database, () -> catalog.followers().discovered(Discovery.run(catalog, database)));
    }

    /** Polls these databases from now on, and no others. */
    synchronized void follow(List<Entry> databases, Poller poller, Peers peers) {
        List<Entry> wanted = databases.stream()
                .filter(database -> LinkRules.isLinked(database) && !database.is(LinkRules.SUSPENDED))
                .toList();
        polled.values().retainAll(wanted);
        for (Entry database : wanted) {
            if (polled.putIfAbsent(database.id(), database) == null) {
                Duration interval = LinkRules.interval(database);
                Runnable turn = () -> {
                    // A statement or another server may have just run one.
                    Instant last = LinkStatus.lastAttempt(catalog.store(), database);
                    if (peers.isMine(database.id(), null)
                            && Duration.between(last, Instant.now()).abs().compareTo(interval.dividedBy(2)) > 0) {
                        run(database);
                    }
                };
                poller.repeat(
                        "discover " + database.id(),
                        interval,
                        () -> whileAlone(database, turn),
                        () -> database.equals(polled.get(database.id())));
            }
        }
    }

    private void whileAlone(Entry database, Runnable work) {
        ReentrantLock lock = running.computeIfAbsent(database.id(), id -> new ReentrantLock());
        lock.lock();
        try {
            work.run();
        } finally {
            lock.unlock();
        }
    }
}
