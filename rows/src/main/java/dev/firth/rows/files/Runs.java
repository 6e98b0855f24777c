package dev.firth.rows.files;

/** Parquet's mix of repeated and bit-packed runs, for levels and dictionary codes. */
final class Runs {
    /** So that the header of a packed run is one byte, as other writers have it. */
    private static final int MOST_PACKED = 63 * 8;

    private Runs() {}

    /** The bits that values up to this one need. */
    static int width(int most) {
        return Math.max(1, Integer.SIZE - Integer.numberOfLeadingZeros(most));
    }

    static void encode(int[] values, int count, int width, Bytes out) {
        int start = 0;
        int at = 0;
        while (at + 8 <= count) {
            int value = values[at];
            int end = at + 1;
            // One look at the far end of the group settles most groups that are no run.
            if (values[at + 7] == value) {
                while (end < count && values[end] == value) {
                    end++;
                }
            }
            if (end - at >= 8) {
                pack(values, start, at, width, out);
                repeat(value, end - at, width, out);
                at = end;
                start = end;
            } else {
                at += 8;
                if (at - start == MOST_PACKED) {
                    pack(values, start, at, width, out);
                    start = at;
                }
            }
        }
        pack(values, start, count, width, out);
    }

    static void repeat(int value, int count, int width, Bytes out) {
        out.writeVarint(count << 1);
        for (int shift = 0; shift < width; shift += 8) {
            out.write(value >>> shift);
        }
    }

    private static void pack(int[] values, int from, int to, int width, Bytes out) {
        if (from == to) {
            return;
        }
        int groups = (to - from + 7) / 8;
        out.writeVarint(groups << 1 | 1);
        int end = out.size() + groups * width;
        long pending = 0;
        int bits = 0;
        for (int i = from; i < to; i++) {
            pending |= (long) values[i] << bits;
            bits += width;
            if (bits >= 32) {
                out.writeInt((int) pending);
                pending >>>= 32;
                bits -= 32;
            }
        }
        for (; out.size() < end; pending >>>= 8) {
            out.write((int) pending);
        }
    }
}
