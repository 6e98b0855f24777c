package dev.firth.formats.parquet;

/**
 * Stored values of one leaf. Booleans, integers and floats are in {@link #longs}, a float as the bits of its double.
 * The rest are ranges of {@link #bytes}.
 */
public final class LeafValues {
    private final long[] longs;
    private final int[] starts;
    private final int[] lengths;
    byte[] bytes = {};

    LeafValues(boolean ranges, int capacity) {
        this.longs = new long[ranges ? 0 : capacity];
        this.starts = new int[ranges ? capacity : 0];
        this.lengths = new int[ranges ? capacity : 0];
    }

    public long[] longs() {
        return longs;
    }

    public byte[] bytes() {
        return bytes;
    }

    public int[] starts() {
        return starts;
    }

    /** A null has the length -1. */
    public int[] lengths() {
        return lengths;
    }

    /** Moves {@code present} values from the front to the rows that are not null. */
    void spread(boolean[] nulls, int present, int count) {
        int from = present;
        if (longs.length > 0) {
            for (int row = count - 1; row >= 0; row--) {
                longs[row] = nulls[row] ? 0 : longs[--from];
            }
            return;
        }
        for (int row = count - 1; row >= 0; row--) {
            if (nulls[row]) {
                lengths[row] = -1;
            } else {
                lengths[row] = lengths[--from];
                starts[row] = starts[from];
            }
        }
    }
}
