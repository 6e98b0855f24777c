package dev.firth.rows.spool;

import dev.firth.storage.Cores;
import dev.firth.storage.Threads;
import java.util.Collections;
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
        return (int) Math.max(1, Math.min(Cores.count(), runtime.maxMemory() / BYTES_PER_THREAD));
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
        Threads.runAll("firth-worker", Collections.nCopies(threads, work), failure);
    }

    public static <T> void run(List<T> tasks, Supplier<Worker<T>> workers) {
        run(Math.min(count(), tasks.size()), tasks.iterator(), workers);
    }
}
