package dev.firth.bridge;

import dev.firth.storage.Cores;
import dev.firth.storage.Threads;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.function.Supplier;

/**
 * One run's threads, started only when needed. Batches run on one pool and may wait for the other, which does single
 * requests and waits for nothing. Both are limited by the heap as well as by the cores.
 */
public final class Workers implements AutoCloseable {
    private static final int REMOTE_REQUESTS = 16;
    private static final long HEAP_PER_BATCH = 48L << 20;
    private static final long HEAP_PER_MEND = 192L << 20;

    /** Fewer local requests than this cost less than a thread does. */
    private static final int FEW = 4;

    final int batches = limit(HEAP_PER_BATCH);

    private final boolean remote;
    private final ExecutorService batchPool = Executors.newFixedThreadPool(batches, Threads.daemons("firth-batch"));
    private final ExecutorService requestPool;
    private final Semaphore mends = new Semaphore(limit(HEAP_PER_MEND));
    private final AtomicLong translated = new AtomicLong();
    private final LongConsumer progress;

    public Workers(boolean remote, LongConsumer progress) {
        this.progress = progress;
        this.remote = remote;
        this.requestPool =
                Executors.newFixedThreadPool(remote ? REMOTE_REQUESTS : batches, Threads.daemons("firth-request"));
    }

    public void noteTranslated(int files) {
        progress.accept(translated.addAndGet(files));
    }

    <T> Future<T> batch(Callable<T> task) {
        return batchPool.submit(task);
    }

    /** As {@link #map}, for tasks that each hold a manifest in memory. */
    <I, T> List<T> inBatches(List<I> items, Function<I, T> task) {
        if (items.size() == 1) {
            return List.of(task.apply(items.get(0)));
        }
        List<Future<T>> futures = new ArrayList<>();
        for (I item : items) {
            futures.add(batch(() -> task.apply(item)));
        }
        return awaitAll(futures);
    }

    /** Runs a task for each item, several at once, and returns the results in order. None still runs if it throws. */
    public <I, T> List<T> map(List<I> items, Function<I, T> task) {
        List<Future<T>> futures = new ArrayList<>(items.size());
        boolean inline = items.size() < (remote ? 2 : FEW);
        for (I item : items) {
            FutureTask<T> future = new FutureTask<>(() -> task.apply(item));
            futures.add(future);
            if (inline) {
                future.run();
            } else {
                requestPool.execute(future);
            }
        }
        return awaitAll(futures);
    }

    /** Runs a task that holds a row group in memory, when there is room for one. */
    <T> T heavy(Supplier<T> task) {
        mends.acquireUninterruptibly();
        try {
            return task.get();
        } finally {
            mends.release();
        }
    }

    /** Waits for all, and then throws the first failure as it was thrown. */
    static <T> List<T> awaitAll(List<Future<T>> futures) {
        List<T> results = new ArrayList<>(futures.size());
        Throwable failure = null;
        for (Future<T> future : futures) {
            try {
                results.add(future.get());
            } catch (ExecutionException e) {
                failure = failure == null ? e.getCause() : failure;
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw BridgeErrors.interrupted(e);
            }
        }
        Threads.rethrow(failure);
        return results;
    }

    @Override
    public void close() {
        batchPool.shutdownNow();
        requestPool.shutdownNow();
    }

    private static int limit(long heapEach) {
        Runtime runtime = Runtime.getRuntime();
        return (int) Math.max(1, Math.min(Cores.count(), runtime.maxMemory() / heapEach));
    }
}
