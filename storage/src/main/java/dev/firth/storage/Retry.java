package dev.firth.storage;

import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;

/** Bounded retries. Waits double up to a cap, and half of each is random so that racers drift apart. */
record Retry(int maxAttempts, int firstDelayMillis) {
    private static final long MAX_DELAY_MILLIS = 20_000;

    /** Repeats a request that is safe to repeat, and throws its last fault. */
    <T> T call(Supplier<T> request) {
        for (int attempt = 1; ; attempt++) {
            try {
                return request.get();
            } catch (Fault fault) {
                if (!awaitNext(fault, attempt)) {
                    throw fault;
                }
            }
        }
    }

    void run(Runnable request) {
        call(() -> {
            request.run();
            return true;
        });
    }

    /** Waits, and says whether to try again. An interrupt means no, and stays set. */
    boolean awaitNext(Fault fault, int attemptsMade) {
        if (!fault.passing() || attemptsMade >= maxAttempts) {
            return false;
        }
        try {
            Thread.sleep(delayMillis(attemptsMade));
            return true;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    long delayMillis(int attemptsMade) {
        long most = Math.min(MAX_DELAY_MILLIS, (long) firstDelayMillis << Math.min(attemptsMade - 1, 30));
        return ThreadLocalRandom.current().nextLong(most / 2, most + 1);
    }
}
