package dev.firth.parity;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Sorts records by their bytes, on disk once they outgrow their share of memory. Many threads may add. */
final class Sorter implements AutoCloseable {
    private static final int OVERHEAD = 32;
    private static final int BUFFER = 32 << 10;
    /** So many runs of one size are merged into one, which keeps the open files few. */
    private static final int FAN_IN = 128;

    private final long limit;
    private final List<List<Run>> runsByLevel = new ArrayList<>();
    private final List<byte[]> records = new ArrayList<>();
    private long held;

    /** The limit is in bytes. */
    Sorter(long limit) {
        this.limit = limit;
    }

    /** Records in order, with one in view. */
    interface Cursor {
        /** Null at the end. */
        byte @Nullable [] peek();

        void advance();
    }

    /** The file is unlinked as soon as it is open, so not even a killed process leaves it behind. */
    private record Run(FileChannel file, long records) {}

    synchronized void add(byte[] record) {
        records.add(record);
        held += record.length + OVERHEAD;
        if (held > limit) {
            keep(write(inMemory()), 0);
            records.clear();
            held = 0;
        }
    }

    /** To be called once, after the last record. */
    synchronized Cursor sorted() {
        List<Cursor> cursors = new ArrayList<>(List.of(inMemory()));
        runsByLevel.forEach(runs -> runs.forEach(run -> cursors.add(read(run))));
        return cursors.size() == 1 ? cursors.get(0) : merge(cursors);
    }

    @Override
    public synchronized void close() {
        runsByLevel.forEach(Sorter::discard);
    }

    private Cursor inMemory() {
        records.sort(Arrays::compareUnsigned);
        Iterator<byte[]> remaining = records.iterator();
        return cursor(() -> remaining.hasNext() ? remaining.next() : null);
    }

    private void keep(Run run, int level) {
        if (level == runsByLevel.size()) {
            runsByLevel.add(new ArrayList<>());
        }
        List<Run> runs = runsByLevel.get(level);
        runs.add(run);
        if (runs.size() == FAN_IN) {
            Run merged = write(merge(runs.stream().map(Sorter::read).toList()));
            discard(runs);
            keep(merged, level + 1);
        }
    }

    private static Run write(Cursor sorted) {
        try {
            FileChannel file = FileChannel.open(
                    Files.createTempFile("firth-diff-", ".run"),
                    StandardOpenOption.READ,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.DELETE_ON_CLOSE);
            try {
                DataOutputStream out =
                        new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(file), BUFFER));
                long count = 0;
                for (byte[] record = sorted.peek(); record != null; sorted.advance(), record = sorted.peek()) {
                    out.writeInt(record.length);
                    out.write(record);
                    count++;
                }
                out.flush();
                return new Run(file.position(0), count);
            } catch (IOException | RuntimeException e) {
                file.close();
                throw e;
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Cursor read(Run run) {
        DataInputStream in = new DataInputStream(new BufferedInputStream(Channels.newInputStream(run.file), BUFFER));
        long[] left = {run.records};
        return cursor(() -> {
            try {
                byte[] record = left[0]-- > 0 ? new byte[in.readInt()] : null;
                if (record != null) {
                    in.readFully(record);
                }
                return record;
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    private static Cursor merge(List<Cursor> cursors) {
        Queue<Cursor> heads = new PriorityQueue<>((one, other) -> Arrays.compareUnsigned(one.peek(), other.peek()));
        cursors.stream().filter(cursor -> cursor.peek() != null).forEach(heads::add);
        return cursor(() -> {
            Cursor least = heads.poll();
            byte[] record = least == null ? null : least.peek();
            if (least != null) {
                least.advance();
                if (least.peek() != null) {
                    heads.add(least);
                }
            }
            return record;
        });
    }

    private static Cursor cursor(Supplier<byte @Nullable []> next) {
        return new Cursor() {
            private byte @Nullable [] head = next.get();

            @Override
            public byte @Nullable [] peek() {
                return head;
            }

            @Override
            public void advance() {
                head = next.get();
            }
        };
    }

    private static void discard(List<Run> runs) {
        try {
            for (Run run : runs) {
                run.file.close();
            }
            runs.clear();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
