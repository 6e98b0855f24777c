package dev.firth.copy.pipeline;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Tasks that each have a thread. Closing interrupts them and waits, so none outlives its step. */
final class Threads<T> implements AutoCloseable {
    private final BlockingQueue<T> results = new LinkedBlockingQueue<>();
    private final List<Thread> started = new ArrayList<>();

    /** What the task throws is turned into its result. */
    void start(Supplier<T> task, Function<Throwable, T> failed) {
        started.removeIf(thread -> !thread.isAlive());
        Thread thread = new Thread(
                () -> {
                    try {
                        results.add(task.get());
                    } catch (RuntimeException | Error e) {
                        results.add(failed.apply(e));
                    }
                },
                "firth-step");
        started.add(thread);
        thread.start();
    }

    /** The next result, or null if none came in time. With no limit, it waits. */
    @Nullable
    T next(@Nullable Duration limit) throws InterruptedException {
        return limit == null ? results.take() : results.poll(limit.toMillis(), TimeUnit.MILLISECONDS);
    }

    T next() throws InterruptedException {
        return results.take();
    }

    /** Closes, and gives the results that nobody has taken. */
    List<T> stop() {
        close();
        return List.copyOf(results);
    }

    @Override
    public void close() {
        started.forEach(Thread::interrupt);
        boolean interrupted = false;
        for (Thread thread : started) {
            while (thread.isAlive()) {
                try {
                    thread.join();
                } catch (InterruptedException e) {
                    interrupted = true;
                }
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
