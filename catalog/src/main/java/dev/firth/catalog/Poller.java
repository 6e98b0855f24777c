package dev.firth.catalog;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** Runs jobs again and again in the background. A job that is slow or broken holds one thread, and never the others. */
final class Poller implements AutoCloseable {
    private static final int THREADS = 8;
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(10);

    private final Duration interval;
    private final ScheduledThreadPoolExecutor threads = new ScheduledThreadPoolExecutor(THREADS, job -> {
        Thread thread = new Thread(job, "firth-refresh");
        thread.setDaemon(true);
        return thread;
    });

    Poller(Duration interval) {
        this.interval = interval;
        threads.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
    }

    /** Runs a job now and then once in each interval, for as long as it is wanted. Each failure in a row doubles the pause. */
    void repeat(Runnable job, BooleanSupplier wanted) {
        schedule(job, wanted, Duration.ZERO, 0);
    }

    /** As {@link #repeat}, for a job that has just run and is wanted for good. */
    void resume(Runnable job) {
        schedule(job, () -> true, interval, 0);
    }

    /** Running jobs get a moment to end. One that does not is cut off by the process's exit, which a sync survives. */
    @Override
    public void close() {
        threads.shutdown();
        try {
            if (!threads.awaitTermination(10, TimeUnit.SECONDS)) {
                threads.shutdownNow();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    static Duration pause(Duration interval, int failures) {
        Duration backOff = interval.multipliedBy(1L << Math.min(failures, 20));
        return Collections.max(List.of(interval, Collections.min(List.of(backOff, LONGEST_PAUSE))));
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private void schedule(Runnable job, BooleanSupplier wanted, Duration delay, int failures) {
        Runnable turn = () -> {
            if (!wanted.getAsBoolean()) {
                return;
            }
            long start = System.nanoTime();
            int failed = failures + 1;
            try {
                job.run();
                failed = 0;
            } finally {
                // A job records its own failure for those who ask.
                schedule(job, wanted, pause(interval, failed).minusNanos(System.nanoTime() - start), failed);
            }
        };
        try {
            threads.schedule(turn, delay.toNanos(), TimeUnit.NANOSECONDS);
        } catch (RejectedExecutionException e) {
            // The server is stopping.
        }
    }
}
