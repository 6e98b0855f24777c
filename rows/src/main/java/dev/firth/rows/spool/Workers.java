package dev.firth.rows.spool;

import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs tasks on a few threads. The first failure stops the rest, and no thread outlives the call. */
public final class Workers {
    /** What a thread may need for its buffers, pages and open files. */
    private static final long BYTES_PER_THREAD = 128L << 20;

    private Workers() {}

    /** What one thread does. */
    public interface Worker<T> {
        /** A long task asks now and then whether to go on. */
        void run(T task, BooleanSupplier goOn);

        /** After its last task, unless some thread has failed. */
        default void finish() {}
    }

    /** One for each core, as far as memory allows. */
    public static int count() {
        Runtime runtime = Runtime.getRuntime();
        return (int) Math.max(1, Math.min(runtime.availableProcessors(), runtime.maxMemory() / BYTES_PER_THREAD));
    }

    /** Tasks are taken in order, one at a time, so the iterator needs no lock. A thread with no task makes no worker. */
    public static <T> void run(int threads, Iterator<T> tasks, Supplier<Worker<T>> workers) {
        AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
        BooleanSupplier goOn = () -> failure.get() == null;
        Object turn = new Object();
        Runnable work = () -> {
            Worker<T> worker = null;
            while (goOn.getAsBoolean()) {
                T task;
                synchronized (turn) {
                    if (!tasks.hasNext()) {
                        break;
                    }
                    task = tasks.next();
                }
                worker = worker == null ? workers.get() : worker;
                worker.run(task, goOn);
            }
            if (worker != null && goOn.getAsBoolean()) {
                worker.finish();
            }
        };
        List<Thread> started = new ArrayList<>();
        for (int i = 0; i < threads; i++) {
            Thread thread = new Thread(work, "firth-worker");
            thread.setUncaughtExceptionHandler((ended, thrown) -> failure.compareAndSet(null, thrown));
            thread.setDaemon(true);
            thread.start();
            started.add(thread);
        }
        for (Thread thread : started) {
            while (thread.isAlive()) {
                try {
                    thread.join();
                } catch (InterruptedException e) {
                    failure.compareAndSet(
                            null, new FirthException(ErrorCode.INTERRUPTED, "The run was stopped", "Run it again", e));
                }
            }
        }
        Throwable first = failure.get();
        if (first instanceof Error error) {
            throw error;
        } else if (first != null) {
            throw (RuntimeException) first;
        }
    }

    public static <T> void run(List<T> tasks, Supplier<Worker<T>> workers) {
        run(Math.min(count(), tasks.size()), tasks.iterator(), workers);
    }
}
