package dev.firth.rows.jdbc;

import dev.firth.storage.FirthException;
import dev.firth.storage.Threads;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/**
 * The transactions in which this process reads PostgreSQL. A copy's source holds its locks until the load has committed,
 * so a load that waits for one of them would wait for ever, in a cycle that the server cannot see.
 */
final class PostgresReaders {
    /** Tells a server, and a session in it. */
    static final String IDENTITY = "extract(epoch FROM pg_postmaster_start_time()), pg_backend_pid()";

    private static final int PERIOD_MILLIS = 500;
    /** How many periods a load waits for a reader that may belong to another copy. */
    private static final int PATIENCE = 240;

    private static final Set<Reader> OPEN = ConcurrentHashMap.newKeySet();

    private record Reader(Session session, Thread opener, String server, String pid) {}

    private final Session load;
    private final Thread opener = Thread.currentThread();
    private final String server;
    private final String pid;
    private final CountDownLatch ended = new CountDownLatch(1);
    private int waited;

    /** For a load whose transaction has begun. */
    PostgresReaders(Session load) throws SQLException {
        List<String> identity = load.texts("SELECT " + IDENTITY).get(0);
        this.load = load;
        this.server = identity.get(0);
        this.pid = identity.get(1);
    }

    static void add(Session session, String server, String pid) {
        Reader reader = new Reader(session, Thread.currentThread(), server, pid);
        OPEN.add(reader);
        session.onClose(() -> OPEN.remove(reader));
    }

    private List<Reader> readers() {
        return OPEN.stream().filter(reader -> reader.server().equals(server)).toList();
    }

    private static String pids(List<Reader> readers) {
        return readers.stream().map(Reader::pid).collect(Collectors.joining(", "));
    }

    boolean hold(PostgresTable table) throws SQLException {
        List<Reader> readers = readers();
        return !readers.isEmpty()
                && !load.text("SELECT 1 FROM pg_catalog.pg_locks WHERE relation = " + table.oid() + " AND pid IN ("
                                + pids(readers) + ")")
                        .isEmpty();
    }

    /** Looks for such a cycle through another session until {@link #stop}, and breaks it with a refusal. */
    void watch(Session observer, String table) {
        Thread thread = Threads.daemon("firth-locks", () -> {
            try {
                while (!ended.await(PERIOD_MILLIS, TimeUnit.MILLISECONDS)) {
                    look(observer, table);
                }
            } catch (InterruptedException | FirthException lost) {
                // With no observer, the load waits as any client's would.
            }
        });
        thread.start();
    }

    private void look(Session observer, String table) {
        List<Reader> readers = readers();
        if (readers.isEmpty()) {
            return;
        }
        List<List<String>> waits = observer.call(() -> observer.texts("""
                WITH RECURSIVE waits (waiter, holder) AS (SELECT p, unnest(pg_blocking_pids(p)) FROM unnest(ARRAY[%s, %s]) p
                UNION SELECT waiter, unnest(pg_blocking_pids(holder)) FROM waits) SELECT * FROM waits""".formatted(pid, pids(readers))));
        boolean waiting = false;
        for (Reader reader : readers) {
            boolean own = reader.opener().equals(opener);
            if (waits.contains(List.of(pid, reader.pid()))) {
                waiting = true;
                if (own || waited > PATIENCE) {
                    cancel(load, LoadErrors.waitsForItself(table, own));
                }
            } else if (own && waits.contains(List.of(reader.pid(), pid))) {
                cancel(reader.session(), LoadErrors.waitsForItself(table, true));
            }
        }
        waited = waiting ? waited + 1 : 0;
    }

    private static void cancel(Session session, FirthException reason) {
        session.blame(reason);
        Session.optionally(() -> PostgresDialect.driver(session).cancelQuery());
    }

    void stop() {
        ended.countDown();
    }
}
