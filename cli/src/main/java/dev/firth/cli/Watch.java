package dev.firth.cli;

import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.time.Duration;

/**
 * Syncs again and again, until the thread is interrupted or a sync fails for good. Storage or a catalog is waited for,
 * at growing intervals. Any other failure gets a few more tries, since on a local disk a writer may be seen half way
 * through a commit.
 */
final class Watch {
    private static final int TRIES = 3;
    private static final long LONGEST_WAIT_MILLIS = 60_000;

    private final Runnable sync;
    private final long intervalMillis;
    private final Session session;

    Watch(Runnable sync, Duration interval, Session session) {
        this.sync = sync;
        this.intervalMillis = interval.toMillis();
        this.session = session;
    }

    void run() {
        int outages = 0;
        int refusals = 0;
        for (long wait = intervalMillis; pause(wait); ) {
            long start = System.nanoTime();
            try {
                sync.run();
                outages = 0;
                refusals = 0;
                wait = intervalMillis - (System.nanoTime() - start) / 1_000_000;
            } catch (FirthException e) {
                if (e.code() == ErrorCode.INTERRUPTED) {
                    return;
                } else if (e.code().retryable()) {
                    wait = Math.max(
                            intervalMillis, Math.min(intervalMillis << Math.min(++outages, 16), LONGEST_WAIT_MILLIS));
                    session.console().warning(e.getMessage() + ". Trying again in " + wait + " ms");
                } else if (++refusals < TRIES) {
                    wait = Math.min(Math.max(intervalMillis, 500), 2000);
                } else {
                    throw e;
                }
            }
        }
    }

    private static boolean pause(long millis) {
        try {
            Thread.sleep(Math.max(millis, 0));
            return true;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
