package dev.firth.storage;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Every module's threads are daemons, so that none keeps a finished run alive, and pass failures on as they were thrown. */
public final class Threads {
    private Threads() {}

    /** Not started yet. */
    public static Thread daemon(String name, Runnable task) {
        Thread thread = new Thread(task, name);
        thread.setDaemon(true);
        return thread;
    }

    public static ThreadFactory daemons(String name) {
        return task -> daemon(name, task);
    }

    /**
     * Runs each job on a thread of its own, and returns or throws only when all have ended.
     *
     * @param failure gets the first failure or an interrupt of the caller, by which the jobs can tell to give up
     */
    public static void runAll(String name, List<Runnable> jobs, AtomicReference<@Nullable Throwable> failure) {
        List<Thread> started = new ArrayList<>();
        for (Runnable job : jobs) {
            Thread thread = daemon(name, job);
            thread.setUncaughtExceptionHandler((ended, thrown) -> failure.compareAndSet(null, thrown));
            thread.start();
            started.add(thread);
        }
        for (Thread thread : started) {
            while (thread.isAlive()) {
                try {
                    thread.join();
                } catch (InterruptedException e) {
                    failure.compareAndSet(null, stopped(e));
                }
            }
        }
        rethrow(failure.get());
    }

    /** For a wait that was interrupted. */
    public static FirthException stopped(Throwable cause) {
        return new FirthException(ErrorCode.INTERRUPTED, "The run was stopped", "Run it again", cause);
    }

    /** Throws another thread's failure, if there is one. */
    public static void rethrow(@Nullable Throwable failure) {
        if (failure instanceof Error error) {
            throw error;
        } else if (failure != null) {
            throw failure instanceof RuntimeException unchecked ? unchecked : new IllegalStateException(failure);
        }
    }
}
