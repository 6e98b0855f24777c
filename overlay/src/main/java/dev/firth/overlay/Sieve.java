package dev.firth.overlay;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/**
 * One column of one block. Its section has a byte of flags for each file, then each file's two bounds as ranks: steps
 * of equal width from the block's least key to its greatest.
 *
 * @param shared the prefix of all its keys, if they are bytes
 * @param complete whether every file has bounds or only nulls, so that the block can be ruled out unread
 */
record Sieve(String family, byte[] shared, long least, long greatest, boolean complete, SectionFile.Section section) {
    private static final int BOUNDED = 1;
    static final int NO_NULLS = 2;
    static final int ONLY_NULLS = 4;

    static Sieve read(ByteBuffer in) {
        return new Sieve(
                Encoder.readText(in),
                Encoder.readBytes(in),
                in.getLong(),
                in.getLong(),
                in.get() != 0,
                SectionFile.Section.read(in));
    }

    /** Clears the files that have a flag. */
    void dropFlagged(SectionFile file, int flag, BitSet rows) throws IOException {
        ByteBuffer flags = file.read(section);
        for (int row = rows.nextSetBit(0); row >= 0; row = rows.nextSetBit(row + 1)) {
            if ((flags.get(row) & flag) != 0) {
                rows.clear(row);
            }
        }
    }

    /** Clears the files that cannot hold a value in a range of keys. An end that is null is open. */
    void keepBetween(SectionFile file, @Nullable Object from, @Nullable Object to, BitSet rows) throws IOException {
        long low = from == null ? Long.MIN_VALUE : rank(from);
        long high = to == null ? Long.MAX_VALUE : rank(to);
        keep(file, new long[] {low}, new long[] {high}, rows);
    }

    /** Clears the files that cannot hold any of these keys. */
    void keepAnyOf(SectionFile file, List<Object> keys, BitSet rows) throws IOException {
        long[] ranks = keys.stream().mapToLong(this::rank).sorted().toArray();
        keep(file, ranks, ranks, rows);
    }

    /** The ranges are in ascending order. */
    private void keep(SectionFile file, long[] lows, long[] highs, BitSet rows) throws IOException {
        if (complete && !overlaps(lows, highs, 0, Integer.MAX_VALUE)) {
            rows.clear();
            return;
        }
        byte[] flags = file.bytes(section);
        ByteBuffer in = ByteBuffer.wrap(flags);
        int count = flags.length / (1 + 2 * Integer.BYTES);
        long[] words = new long[(count + 63) / 64];
        for (int row = 0, at = count; row < count; row++, at += 2 * Integer.BYTES) {
            if ((flags[row] & ONLY_NULLS) == 0
                    && ((flags[row] & BOUNDED) == 0
                            || overlaps(lows, highs, in.getInt(at), in.getInt(at + Integer.BYTES)))) {
                words[row >> 6] |= 1L << row;
            }
        }
        rows.and(BitSet.valueOf(words));
    }

    private static boolean overlaps(long[] lows, long[] highs, int lower, int upper) {
        int found = highs.length == 1 ? (highs[0] >= lower ? 0 : 1) : Arrays.binarySearch(highs, lower);
        int first = found < 0 ? -found - 1 : found;
        return first < lows.length && lows[first] <= upper;
    }

    private long rank(Object key) {
        return rank(Keys.number(key, shared), least, greatest);
    }

    private static long rank(long number, long least, long greatest) {
        int shift = Math.max(0, Integer.SIZE + 1 - Long.numberOfLeadingZeros(greatest - least));
        return number < least ? -1 : number > greatest ? Integer.MAX_VALUE + 1L : (number - least) >>> shift;
    }

    /** Collects a column's statistics for a block. A file that is never added is ruled out by nothing. */
    static final class Builder {
        private final int id;
        private final Type type;
        private final String family;
        private byte[] flags = new byte[0];
        private final List<Object> keys = new ArrayList<>();

        Builder(int id, Type type, String family) {
            this.id = id;
            this.type = type;
            this.family = family;
        }

        void add(int row, ContentFile<?> file) {
            Long nulls = get(file.nullValueCounts());
            Object lower = Keys.ofBound(type, get(file.lowerBounds()));
            Object upper = Keys.ofBound(type, get(file.upperBounds()));
            int set = nulls == null
                    ? 0
                    : (nulls == 0 ? NO_NULLS : 0) | (nulls.equals(get(file.valueCounts())) ? ONLY_NULLS : 0);
            // Iceberg does not always use one bound without the other.
            if (lower != null && upper != null) {
                set |= BOUNDED;
                keys.add(lower);
                keys.add(upper);
            }
            if (row >= flags.length) {
                flags = Arrays.copyOf(flags, 2 * row + 16);
            }
            flags[row] = (byte) set;
        }

        private <V> @Nullable V get(@Nullable Map<Integer, V> statistics) {
            return statistics == null ? null : statistics.get(id);
        }

        /** Writes the section, and into {@code head} what {@link #read} reads. */
        void write(int rows, SectionFile.Writer file, Encoder head) throws IOException {
            byte[] shared = sharedPrefix();
            long[] numbers =
                    keys.stream().mapToLong(key -> Keys.number(key, shared)).toArray();
            long least = Arrays.stream(numbers).min().orElse(0);
            long greatest = Arrays.stream(numbers).max().orElse(0);
            ByteBuffer out = ByteBuffer.allocate(rows * (1 + 2 * Integer.BYTES)).put(Arrays.copyOf(flags, rows));
            boolean complete = true;
            for (int row = 0, next = 0; row < rows; row++) {
                complete &= (out.get(row) & (BOUNDED | ONLY_NULLS)) != 0;
                if ((out.get(row) & BOUNDED) == 0) {
                    out.putLong(0);
                } else {
                    out.putInt((int) rank(numbers[next++], least, greatest));
                    out.putInt((int) rank(numbers[next++], least, greatest));
                }
            }
            head.text(family).bytes(shared).fixed64(least).fixed64(greatest).number(complete ? 1 : 0);
            file.add(out.array()).write(head);
        }

        private byte[] sharedPrefix() {
            if (keys.isEmpty() || !(keys.get(0) instanceof byte[] first)) {
                return new byte[0];
            }
            int length = first.length;
            for (Object key : keys) {
                int differs = Arrays.mismatch(first, (byte[]) key);
                length = differs < 0 ? length : Math.min(length, differs);
            }
            return Arrays.copyOf(first, length);
        }
    }
}
