package dev.firth.rows.jdbc;

import dev.firth.storage.Threads;
import java.sql.SQLException;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Turns an interrupt into a request to the server, since a thread that waits on a socket does not notice one. */
final class Cancelling {
    private static final int PERIOD_MILLIS = 100;
    private static final ScheduledThreadPoolExecutor WATCH = watch();

    private Cancelling() {}

    private static ScheduledThreadPoolExecutor watch() {
        ScheduledThreadPoolExecutor watch = new ScheduledThreadPoolExecutor(2, Threads.daemons("firth-cancel"));
        watch.setRemoveOnCancelPolicy(true);
        return watch;
    }

    /** The request is repeated, because a server ignores one that comes before the statement. */
    static <T> T during(Session.Request cancel, Session.Work<T> work) throws SQLException {
        Thread worker = Thread.currentThread();
        if (worker.isInterrupted()) {
            throw new SQLException("Interrupted", "57014");
        }
        ScheduledFuture<?> watching = WATCH.scheduleWithFixedDelay(
                () -> {
                    if (worker.isInterrupted()) {
                        Session.optionally(cancel);
                    }
                },
                PERIOD_MILLIS,
                PERIOD_MILLIS,
                TimeUnit.MILLISECONDS);
        try {
            return work.run();
        } finally {
            watching.cancel(false);
        }
    }
}
