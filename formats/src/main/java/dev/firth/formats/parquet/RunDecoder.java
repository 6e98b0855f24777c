package dev.firth.formats.parquet;

import java.io.EOFException;
import java.io.IOException;
import java.util.Arrays;

/** Parquet's hybrid of runs and packed bits, which holds levels and dictionary codes. */
final class RunDecoder {
    /** The bytes that an array must have after its content, so that any value can be taken with one load. */
    static final int PADDING = Long.BYTES;

    private byte[] bytes = {};
    private int at;
    private int end;
    private int width;
    private int left;
    private boolean packed;
    private int repeated;
    private int run;
    private long bit;

    void start(byte[] content, int from, int to, int bits) throws IOException {
        if (bits > Integer.SIZE || from > to) {
            throw new IOException("Runs have an impossible size");
        }
        bytes = content;
        at = from;
        end = to;
        width = bits;
        left = 0;
    }

    /** Passes over so many values if one run shows them all to be this one. */
    boolean skipIfAll(int value, int count) throws IOException {
        if (left == 0) {
            nextRun();
        }
        if (packed || repeated != value || left < count) {
            return false;
        }
        left -= count;
        return true;
    }

    void read(int[] into, int count) throws IOException {
        for (int done = 0; done < count; ) {
            if (left == 0) {
                nextRun();
            }
            int taken = Math.min(left, count - done);
            if (packed) {
                if (run + (bit + (long) taken * width + 7) / 8 > end) {
                    throw new EOFException("Packed values run past their page");
                }
                unpack(into, done, taken);
            } else {
                Arrays.fill(into, done, done + taken, repeated);
            }
            done += taken;
            left -= taken;
        }
    }

    private void unpack(int[] into, int from, int count) {
        byte[] content = bytes;
        int bits = width;
        int mask = (int) ((1L << bits) - 1);
        int base = run + (int) (bit >>> 3);
        int position = (int) bit & 7;
        int to = from + count;
        int i = from;
        // One load has 57 usable bits, which is four values of up to 14.
        for (; bits <= 14 && i + 4 <= to; i += 4, position += 4 * bits) {
            long word = LittleEndian.longAt(content, base + (position >>> 3)) >>> (position & 7);
            into[i] = (int) word & mask;
            into[i + 1] = (int) (word >>> bits) & mask;
            into[i + 2] = (int) (word >>> (2 * bits)) & mask;
            into[i + 3] = (int) (word >>> (3 * bits)) & mask;
        }
        for (; i < to; i++, position += bits) {
            into[i] = (int) (LittleEndian.longAt(content, base + (position >>> 3)) >>> (position & 7)) & mask;
        }
        bit += (long) count * bits;
    }

    private void nextRun() throws IOException {
        long header = 0;
        for (int shift = 0, next = 0x80; next >= 0x80; shift += 7) {
            if (at >= end || shift > 28) {
                throw new EOFException("A page has fewer values than it claims");
            }
            next = bytes[at++] & 0xFF;
            header |= (long) (next & 0x7F) << shift;
        }
        long length = header >>> 1;
        packed = (header & 1) == 1;
        if (packed) {
            left = (int) Math.min(length * 8, Integer.MAX_VALUE);
            run = at;
            bit = 0;
            // Some writers leave out the padding of the last run.
            at = (int) Math.min(at + length * width, end);
        } else {
            left = (int) Math.min(length, Integer.MAX_VALUE);
            int size = (width + 7) / 8;
            if (size > end - at) {
                throw new EOFException("A run has no value");
            }
            repeated = (int) (LittleEndian.longAt(bytes, at) & ((1L << (8 * size)) - 1));
            at += size;
        }
    }
}
