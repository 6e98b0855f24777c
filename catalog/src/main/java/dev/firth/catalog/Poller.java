package dev.firth.catalog;

import dev.firth.storage.FirthException;
import dev.firth.storage.Threads;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/**
 * Runs jobs again and again in the background. Each lane has threads of its own, and so have its jobs that failed, so
 * storage that hangs holds up no table elsewhere.
 */
final class Poller implements AutoCloseable {
    private static final int THREADS_IN_A_LANE = 8;
    private static final int MOST_INTERVALS = 20;
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(10);

    private final ScheduledThreadPoolExecutor timer =
            new ScheduledThreadPoolExecutor(1, Threads.daemons("firth-refresh"));
    private final Map<String, ThreadPoolExecutor> lanes = new ConcurrentHashMap<>();

    private record Job(String lane, Duration interval, boolean backsOff, Runnable work, BooleanSupplier wanted) {}

    /** Runs a job now and then once in each interval, for as long as it is wanted. Each failure in a row doubles the pause. */
    void repeat(String lane, Duration interval, Runnable work, BooleanSupplier wanted) {
        schedule(new Job(lane, interval, true, work, wanted), Duration.ZERO, 0);
    }

    /** As {@link #repeat}, for a job that has just run and is wanted for good. */
    void resume(String lane, Duration interval, Runnable work) {
        schedule(new Job(lane, interval, true, work, () -> true), interval, 0);
    }

    /** For the server's own chores, which keep their pace whatever happens. */
    void tick(Duration interval, Runnable work) {
        schedule(new Job("", interval, false, work, () -> true), Duration.ZERO, 0);
    }

    boolean isClosed() {
        return timer.isShutdown();
    }

    /** Running jobs get a moment to end. One that does not is cut off by the process's exit, which a sync survives. */
    @Override
    public void close() {
        timer.shutdownNow();
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(10);
        try {
            timer.awaitTermination(10, TimeUnit.SECONDS);
            lanes.values().forEach(ThreadPoolExecutor::shutdown);
            for (ThreadPoolExecutor lane : lanes.values()) {
                if (!lane.awaitTermination(deadline - System.nanoTime(), TimeUnit.NANOSECONDS)) {
                    lane.shutdownNow();
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    static Duration pause(Duration interval, int failures) {
        Duration backOff = interval.multipliedBy(Math.min(1L << Math.min(failures, 20), MOST_INTERVALS));
        return Collections.max(List.of(interval, Collections.min(List.of(backOff, LONGEST_PAUSE))));
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private void schedule(Job job, Duration delay, int failures) {
        try {
            timer.schedule(
                    () -> lanes.computeIfAbsent(failures == 0 ? job.lane : "failed " + job.lane, absent -> newLane())
                            .execute(() -> run(job, failures)),
                    delay.toNanos(),
                    TimeUnit.NANOSECONDS);
        } catch (RejectedExecutionException e) {
            // The server is stopping.
        }
    }

    private void run(Job job, int failures) {
        if (isClosed() || !job.wanted.getAsBoolean()) {
            return;
        }
        long start = System.nanoTime();
        int failed = job.backsOff ? failures + 1 : 0;
        try {
            job.work.run();
            failed = 0;
        } catch (FirthException e) {
            // A job records its own failure for those who ask.
        } finally {
            schedule(job, pause(job.interval, failed).minusNanos(System.nanoTime() - start), failed);
        }
    }

    private static ThreadPoolExecutor newLane() {
        ThreadPoolExecutor lane = new ThreadPoolExecutor(
                THREADS_IN_A_LANE,
                THREADS_IN_A_LANE,
                1,
                TimeUnit.MINUTES,
                new LinkedBlockingQueue<>(),
                Threads.daemons("firth-refresh"));
        lane.allowCoreThreadTimeOut(true);
        return lane;
    }
}
