package dev.firth.rows.files;

import dev.firth.rows.Vector;
import java.util.Arrays;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** Values of at most 64 bits. A float of either width waits as the bits of a double. */
final class NumberChunk extends Chunk {
    private static final long SPREAD = 0x9E3779B97F4A7C15L;

    private final boolean floating;
    private final int width;
    private long[] values = new long[0];
    private int count;
    private int[] codes = new int[0];
    private long[] entries = new long[0];
    private int entryCount;
    /** For each slot, an entry's code plus one. Absent once the dictionary is given up. */
    private int @Nullable [] slots;

    private long min = Long.MAX_VALUE;
    private long max = Long.MIN_VALUE;
    private long nans;

    NumberChunk(Leaf leaf) {
        super(leaf);
        floating = leaf.physical() == Type.FLOAT || leaf.physical() == Type.DOUBLE;
        width = leaf.width();
        slots = leaf.physical() == Type.BOOLEAN ? null : new int[16];
    }

    @Override
    void addValue(Object value) {
        reserve(1);
        values[count++] = leaf.numbers().of(value);
    }

    @Override
    boolean addPacked(Vector vector, int[] rows, int from, int to) {
        if (!(vector instanceof Vector.Longs longs) || !leaf.numbers().takesPacked(longs.type())) {
            return false;
        }
        reserve(to - from);
        long[] source = longs.values();
        long[] into = values;
        boolean[] nulls = longs.nulls();
        int at = count;
        int marked = at;
        for (int i = from; i < to; i++) {
            int row = rows[i];
            if (nulls != null && nulls[row]) {
                present(at - marked);
                marked = at;
                absent();
            } else {
                into[at++] = source[row];
            }
        }
        present(at - marked);
        count = at;
        return true;
    }

    @Override
    long openBytes() {
        return (long) count * (slots == null ? width : width + 3);
    }

    @Override
    long dictionaryBytes() {
        return (long) entryCount * width;
    }

    @Override
    long bufferBytes() {
        return 8L * values.length + 4L * codes.length + 20L * entries.length;
    }

    @Override
    boolean drainValues(Bytes out) {
        measure();
        boolean coded = count > 0 && slots != null && encode(slots);
        if (coded) {
            writeCodes(codes, count, entryCount, out);
        } else if (leaf.physical() == Type.BOOLEAN) {
            for (int i = 0; i < count; i += 8) {
                int bits = 0;
                for (int bit = 0; bit < 8 && i + bit < count; bit++) {
                    bits |= (int) values[i + bit] << bit;
                }
                out.write(bits);
            }
        } else {
            out.writeNumbers(values, count, width);
        }
        count = 0;
        return coded;
    }

    @Override
    int writeDictionary(Bytes out) {
        out.writeNumbers(entries, entryCount, width);
        return entryCount;
    }

    /** With a NaN there are none, since readers differ on where it sorts, and would pass over rows that match. */
    @Override
    void addBounds(Statistics statistics) {
        if (min > max || nans > 0) {
            return;
        }
        // The format asks that a bound of zero take in both zeros.
        byte[] least = stored(floating && min == 0 ? -1 : min);
        byte[] most = stored(floating && max == -1 ? 0 : max);
        statistics.setMin_value(least).setMax_value(most).setMin(least).setMax(most);
    }

    @Override
    Totals.Bounds bounds() {
        return min > max ? new Totals.Bounds(null, null, nans) : new Totals.Bounds(min, max, nans);
    }

    /** Turns the bits of a double into a number that sorts as the double does, and back. */
    static long sortable(long bits) {
        return bits ^ ((bits >> 63) >>> 1);
    }

    private byte[] stored(long bound) {
        long bits = floating ? sortable(bound) : bound;
        Bytes bytes = new Bytes();
        bytes.writeNumbers(new long[] {floating && width == 4 ? narrow(bits) : bits}, 1, 8);
        return Arrays.copyOf(bytes.array(), width);
    }

    private static long narrow(long bits) {
        return Float.floatToRawIntBits((float) Double.longBitsToDouble(bits));
    }

    /** Takes the page into the bounds, and gives floats their stored bits. */
    private void measure() {
        long least = min;
        long most = max;
        if (floating) {
            for (int i = 0; i < count; i++) {
                long bits = values[i];
                if (Double.isNaN(Double.longBitsToDouble(bits))) {
                    nans++;
                } else {
                    least = Math.min(least, sortable(bits));
                    most = Math.max(most, sortable(bits));
                }
                values[i] = width == 4 ? narrow(bits) : bits;
            }
        } else {
            for (int i = 0; i < count; i++) {
                least = Math.min(least, values[i]);
                most = Math.max(most, values[i]);
            }
            if (count > 0) {
                leaf.numbers().requireFit(least);
                leaf.numbers().requireFit(most);
            }
        }
        min = least;
        max = most;
    }

    /** Finds the page's codes, or gives the dictionary up with the entries that earlier pages need. */
    private boolean encode(int[] start) {
        int known = entryCount;
        if (codes.length < count) {
            codes = new int[values.length];
        }
        int trial = Math.min(count, TRIAL);
        int[] table = encode(start, 0, trial);
        if (table != null) {
            table = entryCount - known > TRIAL - TRIAL / 8 ? null : encode(table, trial, count);
        }
        boolean kept =
                table != null && (hasCodedPage() || pays(dictionaryBytes(), entryCount, count, (long) count * width));
        slots = kept ? table : null;
        entryCount = kept ? entryCount : known;
        return kept;
    }

    private int @Nullable [] encode(int[] start, int from, int to) {
        int[] table = start;
        for (int i = from; i < to; i++) {
            long value = values[i];
            int slot = find(table, value);
            int code = table[slot];
            if (code == 0) {
                if (entryCount == DICTIONARY_ENTRIES) {
                    return null;
                } else if (entryCount == entries.length) {
                    entries = Arrays.copyOf(entries, Math.max(8, entryCount * 2));
                }
                entries[entryCount++] = value;
                code = entryCount;
                table[slot] = code;
                table = entryCount * 3 > table.length ? grown(table) : table;
            }
            codes[i] = code - 1;
        }
        return table;
    }

    private int find(int[] table, long value) {
        int mask = table.length - 1;
        int slot = (int) ((value * SPREAD) >>> Long.numberOfLeadingZeros(mask));
        while (table[slot] != 0 && entries[table[slot] - 1] != value) {
            slot = (slot + 1) & mask;
        }
        return slot;
    }

    private int[] grown(int[] table) {
        int[] larger = new int[table.length * 2];
        for (int code = 0; code < entryCount; code++) {
            larger[find(larger, entries[code])] = code + 1;
        }
        return larger;
    }

    private void reserve(int more) {
        if (values.length - count < more) {
            values = Arrays.copyOf(values, Math.max(count + more, values.length * 2));
        }
    }
}
