package dev.firth.server.api;

import dev.firth.catalog.runner.Check;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Threads;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/** Runs checks on threads of their own, so that one which gets no answer can be given up. */
final class TimedChecks {
    private final Duration limit;
    /** Held until a check really ends, since a driver may ignore the interrupt. */
    private final Semaphore running;

    TimedChecks(Duration limit, int mostAtOnce) {
        this.limit = limit;
        this.running = new Semaphore(mostAtOnce);
    }

    Map<String, ?> run(Supplier<Map<String, ?>> check) {
        if (!running.tryAcquire()) {
            throw new FirthException(ErrorCode.BUSY, "Too many checks are running", "Try again");
        }
        FutureTask<Map<String, ?>> task = new FutureTask<>(check::get);
        Thread thread = Threads.daemon("firth-check", () -> {
            task.run();
            running.release();
        });
        thread.start();
        try {
            return task.get(limit.toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException e) {
            return Check.report(List.of(new Check(
                    "time",
                    Check.Status.FAILED,
                    "There was no answer within " + limit.toSeconds() + " seconds",
                    "Check the address, and that the server can reach it")));
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RuntimeException failure ? failure : new IllegalStateException(e.getCause());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new FirthException(ErrorCode.INTERRUPTED, "The server is stopping", "Try again");
        } finally {
            thread.interrupt();
        }
    }
}
