package dev.firth.catalog.access;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.firth.catalog.sql.Statement;
import dev.firth.catalog.store.Jdbc;
import dev.firth.catalog.store.Store;
import dev.firth.formats.Json;
import dev.firth.storage.FirthException;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.atomic.AtomicLong;

/** Who did or tried what. A change is written before it is acknowledged. Reads and refusals wait for a second. */
public final class Audit {
    /** The outcome of what was done. */
    public static final String DONE = "ok";

    private static final Duration KEPT = Duration.ofDays(90);
    private static final int LONGEST_ACTION = 2000;
    private static final int MOST_WAITING = 20_000;
    private static final int PAGE = 5000;

    private final Store store;
    private final Queue<Timed> waiting = new ArrayBlockingQueue<>(MOST_WAITING);
    private final AtomicLong lost = new AtomicLong();
    private final Cache<Event, Boolean> reads = recent(Duration.ofHours(1));
    private final Cache<Event, Boolean> refusals = recent(Duration.ofMinutes(1));
    private final AtomicLong clock = new AtomicLong();
    private Instant pruned = Instant.EPOCH;

    /**
     * One line of the log, with no secret in it.
     *
     * @param principal empty where the caller proved to be nobody
     * @param source the client's address, or {@code local}
     */
    public record Event(String principal, String action, String outcome, String source) {
        /** Cut at once, since it may wait in memory for as long as the store is away. */
        public Event {
            action = action.substring(0, Math.min(action.length(), LONGEST_ACTION));
        }
    }

    private record Timed(long micros, Event event) {}

    public Audit(Store store) {
        this.store = store;
    }

    /** If the store cannot take it now, it waits with the rest. */
    public void change(Event event) {
        add(event);
        flush();
    }

    /** A read that repeats is noted once an hour, and a refusal once a minute. */
    public void note(Event event) {
        Cache<Event, Boolean> recent = event.outcome.equals(DONE) ? reads : refusals;
        if (recent.getIfPresent(event) == null) {
            recent.put(event, true);
            add(event);
        }
    }

    public void add(Event event) {
        long now = ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
        if (!waiting.offer(new Timed(clock.updateAndGet(last -> Math.max(now, last + 1)), event))) {
            lost.incrementAndGet();
        }
    }

    public synchronized void flush() {
        List<Timed> batch = List.copyOf(waiting);
        if (batch.isEmpty()) {
            return;
        }
        try {
            store.write(entries -> write(entries.jdbc(), batch));
        } catch (FirthException e) {
            return;
        }
        batch.forEach(written -> waiting.remove());
        long dropped = lost.getAndSet(0);
        if (dropped > 0) {
            add(new Event("", dropped + " events came faster than the store took them", "lost", "local"));
        }
    }

    /** The newest first. The filter sees each event's principal and its action. */
    public List<Map<String, ?>> show(Statement.Filter filter, int limit) {
        flush();
        List<Map<String, ?>> rows = new ArrayList<>();
        long before = Long.MAX_VALUE;
        for (List<Timed> page = page(before); !page.isEmpty() && rows.size() < limit; page = page(before)) {
            for (Timed timed : page) {
                Event event = timed.event;
                if (rows.size() < limit && (filter.keeps(event.principal) || filter.keeps(event.action))) {
                    rows.add(Json.object(
                            "time", Instant.EPOCH.plus(timed.micros, ChronoUnit.MICROS),
                            "principal", event.principal,
                            "action", event.action,
                            "outcome", event.outcome,
                            "source", event.source));
                }
                before = timed.micros;
            }
        }
        return rows;
    }

    private List<Timed> page(long before) {
        return store.read(entries -> entries.jdbc()
                .select(
                        row -> new Timed(
                                row.getLong(1),
                                new Event(row.getString(2), row.getString(3), row.getString(4), row.getString(5))),
                        "SELECT micros, principal, action, outcome, source FROM firth_audit WHERE micros < ?"
                                + " ORDER BY micros DESC LIMIT " + PAGE,
                        before));
    }

    private boolean write(Jdbc jdbc, List<Timed> batch) throws SQLException {
        for (Timed timed : batch) {
            Event event = timed.event;
            jdbc.change(
                    "INSERT INTO firth_audit VALUES (?, ?, ?, ?, ?)",
                    timed.micros,
                    event.principal,
                    event.action.replaceAll("[\\p{Cntrl}\\p{Cs}]", "?"),
                    event.outcome,
                    event.source);
        }
        Instant now = Instant.now();
        if (pruned.isBefore(now.minus(Duration.ofHours(1)))) {
            pruned = now;
            jdbc.change(
                    "DELETE FROM firth_audit WHERE micros < ?",
                    ChronoUnit.MICROS.between(Instant.EPOCH, now.minus(KEPT)));
        }
        return true;
    }

    private static Cache<Event, Boolean> recent(Duration time) {
        return Caffeine.newBuilder()
                .expireAfterWrite(time)
                .maximumWeight(8 << 20)
                .weigher((Event event, Boolean seen) -> 200 + event.action.length())
                .executor(Runnable::run)
                .build();
    }
}
