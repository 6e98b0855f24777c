package dev.firth.parity;

import dev.firth.rows.Batch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Keys from all over a side, which cut the order of the diff into ranges of about the same size. */
final class KeySample {
    private static final int PER_TASK = 256;
    private static final int MOST = 1 << 16;
    private static final int KEY_BYTES = 128;

    private final List<Key> keys = new ArrayList<>();

    /** The start of what {@link KeyedRow#orderEnd} delimits, with the rows and the bytes that it stands for. */
    record Key(byte[] start, long rows, long bytes) {}

    /** Keeps every n-th row that a task reads, and doubles n whenever it has too many. */
    static final class Taker {
        private final RowHasher hasher;
        private final Encoder encoder = new Encoder();
        private final List<Key> taken = new ArrayList<>();
        private long stride = 1;
        private long next;

        Taker(RowHasher hasher) {
            this.hasher = hasher;
        }

        void take(Batch batch) {
            for (; next < batch.size(); next += stride) {
                if (batch.shows((int) next)) {
                    hasher.encode(batch, (int) next, encoder);
                    KeyedRow row = KeyedRow.of(encoder.toBytes(), hasher.projection);
                    byte[] start = Arrays.copyOf(row.bytes(), Math.min(KEY_BYTES, row.orderEnd()));
                    taken.add(new Key(start, 1, row.bytes().length));
                }
                if (taken.size() == 2 * PER_TASK) {
                    for (int i = 0; i < PER_TASK; i++) {
                        taken.set(i, taken.get(2 * i));
                    }
                    taken.subList(PER_TASK, taken.size()).clear();
                    stride *= 2;
                }
            }
            next -= batch.size();
        }

        List<Key> keys() {
            return taken.stream()
                    .map(key -> new Key(key.start, stride, stride * key.bytes))
                    .toList();
        }
    }

    void addAll(List<Key> more) {
        keys.addAll(more);
        if (keys.size() > 2 * MOST) {
            List<Key> fewer = quantiles(keys, MOST);
            keys.clear();
            keys.addAll(fewer);
        }
    }

    /** The mean size of a {@link KeyedRow}. */
    long rowBytes() {
        return keys.stream().mapToLong(Key::bytes).sum()
                / Math.max(1, keys.stream().mapToLong(Key::rows).sum());
    }

    /** The ends of at most so many ranges, but for the last, in order. */
    static List<byte[]> bounds(List<KeySample> samples, int ranges) {
        List<Key> all = new ArrayList<>();
        samples.forEach(sample -> all.addAll(sample.keys));
        List<Key> ends = quantiles(all, ranges);
        return ends.stream().limit(Math.max(0, ends.size() - 1)).map(Key::start).toList();
    }

    /** At most so many different keys, each the last of a run with about the same number of rows. */
    private static List<Key> quantiles(List<Key> keys, int count) {
        keys.sort((one, other) -> Arrays.compareUnsigned(one.start, other.start));
        long step = keys.stream().mapToLong(Key::rows).sum() / count + 1;
        List<Key> ends = new ArrayList<>();
        long rows = 0;
        long bytes = 0;
        for (int i = 0; i < keys.size(); i++) {
            byte[] start = keys.get(i).start;
            rows += keys.get(i).rows;
            bytes += keys.get(i).bytes;
            if (i + 1 == keys.size() || (rows >= step && !Arrays.equals(start, keys.get(i + 1).start))) {
                ends.add(new Key(start, rows, bytes));
                rows = 0;
                bytes = 0;
            }
        }
        return ends;
    }
}
