package dev.firth.cli;

import java.util.concurrent.CountDownLatch;

/** Holds the JVM's exit, after a signal, until the resources that were opened after this one have been closed. */
final class Shutdown implements AutoCloseable {
    private final CountDownLatch asked = new CountDownLatch(1);
    private final CountDownLatch done = new CountDownLatch(1);

    /** Until this is called, a signal ends the process at once. */
    void arm() {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            asked.countDown();
            waitFor(done);
        }));
    }

    /** Returns when the process is told to end, or the thread is interrupted. */
    void await() {
        waitFor(asked);
    }

    @Override
    public void close() {
        done.countDown();
    }

    private static void waitFor(CountDownLatch latch) {
        try {
            latch.await();
        } catch (InterruptedException e) {
            // It asks for the same as a signal does, and closing must still be able to wait.
        }
    }
}
