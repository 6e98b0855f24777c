package dev.firth.rows.files;

import java.util.Arrays;

/** The distinct values of a chunk, each after its length as a dictionary page has them. */
final class ByteDictionary {
    private static final int MOST_BYTES = 1 << 20;
    private static final long SPREAD = 0x9E3779B97F4A7C15L;

    private final Bytes page = new Bytes();
    /** Where each entry's length is, and then the end. */
    private int[] offsets = new int[8];

    private long[] hashes = new long[8];
    private int[] slots = new int[16];
    private int count;

    int count() {
        return count;
    }

    int bytes() {
        return offsets[count];
    }

    /** The value's code, which is new if it is the count so far, or -1 if there is no room for it. */
    int code(byte[] bytes, int start, int length) {
        if (length > MOST_BYTES) {
            return -1;
        }
        long hash = hash(bytes, start, length);
        int mask = slots.length - 1;
        int slot = (int) (hash >>> Long.numberOfLeadingZeros(mask));
        for (; slots[slot] != 0; slot = (slot + 1) & mask) {
            int code = slots[slot] - 1;
            if (hashes[code] == hash && matches(code, bytes, start, length)) {
                return code;
            }
        }
        if (count == Chunk.DICTIONARY_ENTRIES || page.size() + length > MOST_BYTES) {
            return -1;
        } else if (count + 1 == offsets.length) {
            offsets = Arrays.copyOf(offsets, offsets.length * 2);
            hashes = Arrays.copyOf(hashes, offsets.length);
        }
        page.writeInt(length);
        page.write(bytes, start, length);
        hashes[count++] = hash;
        offsets[count] = page.size();
        slots[slot] = count;
        if (count * 3 > slots.length) {
            grow();
        }
        return count - 1;
    }

    /** Keeps the first entries. No code may be asked for after that. */
    void cut(int entries) {
        count = entries;
    }

    void write(int from, int to, Bytes out) {
        out.write(page.array(), offsets[from], offsets[to] - offsets[from]);
    }

    long held() {
        return page.array().length + 12L * offsets.length + 4L * slots.length;
    }

    private boolean matches(int code, byte[] bytes, int start, int length) {
        int from = offsets[code] + 4;
        int to = offsets[code + 1];
        // Below eight bytes, values of one length never share a hash.
        return to - from == length
                && (length < 8 || Arrays.equals(page.array(), from, to, bytes, start, start + length));
    }

    private void grow() {
        slots = new int[slots.length * 2];
        int mask = slots.length - 1;
        for (int code = 0; code < count; code++) {
            int slot = (int) (hashes[code] >>> Long.numberOfLeadingZeros(mask));
            while (slots[slot] != 0) {
                slot = (slot + 1) & mask;
            }
            slots[slot] = code + 1;
        }
    }

    private static long hash(byte[] bytes, int start, int length) {
        if (length < 8) {
            long word = 0;
            if (start + 8 <= bytes.length) {
                word = Bytes.longAt(bytes, start) & ((1L << (8 * length)) - 1);
            } else {
                for (int i = 0; i < length; i++) {
                    word |= (bytes[start + i] & 0xFFL) << (8 * i);
                }
            }
            return (word | (long) length << 56) * SPREAD;
        }
        long hash = length;
        int last = start + length - 8;
        for (int at = start; at < last; at += 8) {
            hash = Long.rotateLeft((hash ^ Bytes.longAt(bytes, at)) * SPREAD, 29);
        }
        return (hash ^ Bytes.longAt(bytes, last)) * SPREAD;
    }
}
