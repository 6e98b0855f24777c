package dev.firth.catalog.jobs;

import dev.firth.storage.FirthException;
import dev.firth.storage.Threads;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Background threads that no failure ends. All their work is due again in the store if it is not done. */
final class Chores {
    private final Consumer<Throwable> bugs;
    private final ExecutorService threads;

    Chores(String name, Consumer<Throwable> bugs) {
        this.bugs = bugs;
        this.threads = Executors.newCachedThreadPool(Threads.daemons(name));
    }

    /** On a thread of its own. */
    void start(Runnable work) {
        try {
            threads.execute(() -> attempt(work));
        } catch (RejectedExecutionException e) {
            // The server is stopping.
        }
    }

    /** On a thread of its own, until this is stopped. */
    void repeat(Duration pause, Runnable work) {
        start(() -> {
            while (!threads.isShutdown() && sleep(pause)) {
                attempt(work);
            }
        });
    }

    /** On this thread. False if it failed, which for want of the store is no bug. */
    boolean attempt(Runnable work) {
        try {
            work.run();
            return true;
        } catch (RuntimeException | OutOfMemoryError e) {
            if (!(e instanceof FirthException)) {
                bugs.accept(e);
            }
            return false;
        }
    }

    /** Lets what has started end for so long, and then interrupts it. */
    void stop(Duration patience) {
        threads.shutdown();
        try {
            if (!threads.awaitTermination(patience.toMillis(), TimeUnit.MILLISECONDS)) {
                threads.shutdownNow();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** False if the thread was interrupted. */
    static boolean sleep(Duration pause) {
        try {
            Thread.sleep(pause.toMillis());
            return true;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
