package dev.firth.parity;

import dev.firth.rows.Batch;
import dev.firth.rows.Part;
import dev.firth.storage.Threads;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The threads that read parts, shared by both sides. The first failure on either stops them all. */
final class Crew {
    /** Readers of a bucket mostly wait. */
    private static final int REMOTE_READERS = 8;
    /** What one reader may need for its windows, pages and dictionaries. */
    private static final long BYTES_PER_READER = 96L << 20;

    private static final long ROWS_PER_REPORT = 1 << 20;

    private final int size;
    private final Semaphore turns;
    private final LongConsumer progress;
    private final AtomicLong rowsRead = new AtomicLong();
    private final AtomicLong bytesElsewhere = new AtomicLong();
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();

    Crew(boolean remote, LongConsumer progress) {
        Runtime runtime = Runtime.getRuntime();
        int wanted = Math.max(runtime.availableProcessors(), remote ? REMOTE_READERS : 1);
        this.size = (int) Math.max(1, Math.min(wanted, runtime.maxMemory() / 2 / BYTES_PER_READER));
        this.turns = new Semaphore(size);
        this.progress = progress;
    }

    /** What one thread does with the batches that it reads. */
    interface Reader {
        /** {@code part} is the position of the part that the batch is of. */
        void accept(int part, Batch batch);
    }

    /** A result for each side. */
    record Both<T>(T left, T right) {
        T get(boolean onTheLeft) {
            return onTheLeft ? left : right;
        }
    }

    private record Piece(int part, Part rows, boolean whole) {}

    long rowsRead() {
        return rowsRead.get();
    }

    /** What executors read from files. */
    long bytesReadElsewhere() {
        return bytesElsewhere.get();
    }

    /** Counts what a task on a cluster has read. */
    void readElsewhere(long rows, long bytes) {
        rowsRead.addAndGet(rows);
        bytesElsewhere.addAndGet(bytes);
    }

    /** Is told now and then how many rows a job on a cluster has read, and stops it if the other side has failed. */
    void underway(long rows) {
        if (failure.get() != null) {
            throw new CancellationException();
        }
        progress.accept(Math.max(rows, rowsRead.get()));
    }

    /** Runs the two at once. */
    <T> Both<T> both(Supplier<T> left, Supplier<T> right) {
        AtomicReference<@Nullable T> one = new AtomicReference<>();
        AtomicReference<@Nullable T> other = new AtomicReference<>();
        runAll(List.of(() -> one.set(left.get()), () -> other.set(right.get())));
        return new Both<>(Objects.requireNonNull(one.get()), Objects.requireNonNull(other.get()));
    }

    /** Reads every part, and returns the readers that did. */
    <R extends Reader> List<R> read(List<Part> parts, Supplier<R> newReader) {
        Backlog backlog = new Backlog(parts);
        List<R> readers = new CopyOnWriteArrayList<>();
        Runnable work = () -> {
            R reader = null;
            for (Piece piece = backlog.take(); piece != null; piece = backlog.take()) {
                turns.acquireUninterruptibly();
                try {
                    if (piece.whole) {
                        backlog.add(piece.part, piece.rows.split());
                    } else {
                        if (reader == null) {
                            reader = newReader.get();
                            readers.add(reader);
                        }
                        read(piece, reader);
                    }
                } catch (RuntimeException | Error e) {
                    failure.compareAndSet(null, e);
                } finally {
                    turns.release();
                    backlog.done();
                }
            }
        };
        runAll(Collections.nCopies(size, work));
        return readers;
    }

    private void read(Piece piece, Reader reader) {
        piece.rows.read(batch -> {
            reader.accept(piece.part, batch);
            long total = rowsRead.addAndGet(batch.size());
            if (total % ROWS_PER_REPORT < batch.size()) {
                progress.accept(total);
            }
            return failure.get() == null;
        });
    }

    /** Returns only when every thread has ended, so that none outlives the sources that it reads. */
    private void runAll(List<Runnable> jobs) {
        Threads.runAll("firth-compare", jobs, failure);
    }

    /** Pieces come before the parts that are still whole, so that few files are open at a time. */
    private final class Backlog {
        private final List<Part> parts;
        private final Deque<Piece> pieces = new ArrayDeque<>();
        private int next;
        private int busy;

        Backlog(List<Part> parts) {
            this.parts = parts;
        }

        synchronized @Nullable Piece take() {
            while (pieces.isEmpty() && next == parts.size() && busy > 0 && failure.get() == null) {
                try {
                    wait();
                } catch (InterruptedException e) {
                    throw ParityErrors.interrupted(e);
                }
            }
            if (failure.get() != null || (pieces.isEmpty() && next == parts.size())) {
                return null;
            }
            busy++;
            return pieces.isEmpty() ? new Piece(next, parts.get(next++), true) : pieces.remove();
        }

        synchronized void add(int part, List<Part> split) {
            split.forEach(rows -> pieces.add(new Piece(part, rows, false)));
        }

        synchronized void done() {
            busy--;
            notifyAll();
        }
    }
}
