package dev.firth.rows.text;

import dev.firth.storage.Threads;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Runs tasks on a few threads, a little ahead of a caller who takes their results and their failures in order. */
final class Ahead<T> implements Errand.Results<T> {
    private final int count;
    private final int window;
    private final IntFunction<TextFile.Pass<T>> tasks;
    private final @Nullable ExecutorService pool;
    private final Deque<Future<T>> running = new ArrayDeque<>();
    private int started;

    /** Each task is made on the caller's thread, shortly before it is needed. */
    Ahead(int threads, int count, IntFunction<TextFile.Pass<T>> tasks) {
        this.count = count;
        this.window = threads * 2;
        this.tasks = tasks;
        this.pool = Math.min(threads, count) < 2
                ? null
                : Executors.newFixedThreadPool(threads, Threads.daemons("firth-survey"));
    }

    @Override
    public T next() throws IOException {
        if (pool == null) {
            return tasks.apply(started++).run();
        }
        while (started < count && running.size() < window) {
            running.add(pool.submit(tasks.apply(started++)::run));
        }
        try {
            return running.remove().get();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Threads.stopped(e);
        } catch (ExecutionException e) {
            if (e.getCause() instanceof IOException cause) {
                throw cause;
            } else if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
        }
    }

    @Override
    public void close() {
        if (pool != null) {
            pool.shutdownNow();
        }
    }
}
