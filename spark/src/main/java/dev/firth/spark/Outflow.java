package dev.firth.spark;

import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** The blocks that a task pushes, for Spark to pull. The task runs on a thread of its own, a few blocks ahead. */
final class Outflow implements Iterator<Tuple2<Integer, byte[]>> {
    private static final Tuple2<Integer, byte[]> END = new Tuple2<>(-1, new byte[0]);
    private static final long POLL_MILLIS = 100;

    private final BlockingQueue<Tuple2<Integer, byte[]>> blocks = new ArrayBlockingQueue<>(16);
    private volatile boolean abandoned;
    private volatile @Nullable Throwable failure;
    private @Nullable Tuple2<Integer, byte[]> next;

    void start(Runnable task) {
        Thread thread = new Thread(
                () -> {
                    try {
                        task.run();
                    } catch (Throwable e) {
                        failure = e;
                    }
                    offer(END);
                },
                "firth-task");
        thread.setDaemon(true);
        thread.start();
    }

    /** On the task's thread. */
    void put(byte[] block, int partition) {
        if (!offer(new Tuple2<>(partition, block))) {
            throw new CancellationException();
        }
    }

    /** Nothing more will be pulled. */
    void abandon() {
        abandoned = true;
    }

    boolean isAbandoned() {
        return abandoned;
    }

    /** Throws at the end if the task did, so that Spark drops what it has pulled. */
    @Override
    public boolean hasNext() {
        try {
            next = next == null ? blocks.take() : next;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException();
        }
        boolean more = next._1() >= 0;
        Throwable thrown = failure;
        if (!more && thrown != null) {
            throw new IllegalStateException(thrown.getMessage());
        }
        return more;
    }

    @Override
    public Tuple2<Integer, byte[]> next() {
        Tuple2<Integer, byte[]> block = hasNext() ? next : null;
        if (block == null) {
            throw new NoSuchElementException();
        }
        next = null;
        return block;
    }

    /** False if no one will take it. */
    private boolean offer(Tuple2<Integer, byte[]> block) {
        while (!abandoned) {
            try {
                if (blocks.offer(block, POLL_MILLIS, TimeUnit.MILLISECONDS)) {
                    return true;
                }
            } catch (InterruptedException e) {
                // The end has to be told in any case, and with it that the blocks are not all there.
                failure = e;
            }
        }
        return false;
    }
}
