package dev.firth.rows.text;

import dev.firth.formats.parquet.LittleEndian;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;

/**
 * The part of a stream of UTF-8 that is in memory. The array goes on past it: first a stop byte, so that a search
 * needs no other end, and then as much room again for values that differ from their own text.
 */
final class ByteWindow implements Closeable {
    static final long ONES = 0x0101010101010101L;
    static final long HIGH_BITS = 0x8080808080808080L;

    /** Below the limit of a field, which therefore no row in a window can break. */
    private static final int LARGEST = 1 << 23;
    /** A search loads eight bytes at a time. */
    private static final int MARGIN = 32;

    private final InputStream in;
    private final byte stop;
    private final boolean checks;
    private byte[] bytes;
    private int capacity;
    private int limit;
    private int valid;
    private long offset;
    private boolean ended;

    /** A row that only the reader of characters can hold, or refuse. */
    static final class LongRow extends IOException {
        private static final long serialVersionUID = 1L;

        LongRow() {
            super("a row is longer than it was");
        }
    }

    /**
     * @param offset where the stream starts in its file
     * @param checks whether to look for bytes that are not UTF-8
     */
    ByteWindow(InputStream in, long offset, int capacity, byte stop, boolean checks) {
        this.in = in;
        this.offset = offset;
        this.capacity = capacity;
        this.stop = stop;
        this.checks = checks;
        this.bytes = new byte[2 * (capacity + MARGIN)];
        bytes[0] = stop;
    }

    byte[] bytes() {
        return bytes;
    }

    int limit() {
        return limit;
    }

    /** Where the spare room starts. */
    int room() {
        return capacity + MARGIN;
    }

    /** The first byte that is not known to be UTF-8. */
    int valid() {
        return valid;
    }

    /** Whether the stream has nothing beyond the limit. */
    boolean isLast() {
        return ended;
    }

    long offsetOf(int position) {
        return offset + position;
    }

    /** Drops the bytes before a position, which becomes 0, and reads on. If that leaves no room, it grows. */
    void advance(int position) throws IOException {
        byte[] old = bytes;
        if (limit - position == capacity) {
            if (capacity >= LARGEST) {
                throw new LongRow();
            }
            capacity = Math.min(LARGEST, capacity * 2);
            bytes = new byte[2 * (capacity + MARGIN)];
        }
        System.arraycopy(old, position, bytes, 0, limit - position);
        offset += position;
        limit -= position;
        valid -= position;
        limit += in.readNBytes(bytes, limit, capacity - limit);
        ended = limit < capacity;
        bytes[limit] = stop;
        checkFrom(0);
    }

    /** Passes over any bad bytes before the start of a row. */
    void checkFrom(int position) {
        int at = checks ? Math.max(valid, position) : limit;
        while (at < limit) {
            long high = LittleEndian.longAt(bytes, at) & HIGH_BITS;
            if (high == 0) {
                at += Long.BYTES;
                continue;
            }
            at += Long.numberOfTrailingZeros(high) >>> 3;
            int length = at < limit ? sequence(at) : 0;
            if (length == 0) {
                break;
            }
            at += length;
        }
        valid = Math.min(at, limit);
    }

    @Override
    public void close() throws IOException {
        in.close();
    }

    /** The length of a character that is not ASCII, or 0 if it is broken. The stop byte breaks one that is cut. */
    private int sequence(int at) {
        int lead = bytes[at] & 0xff;
        int second = bytes[at + 1] & 0xff;
        int least = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
        int most = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
        if (lead < 0xc2 || lead > 0xf4 || second < least || second > most) {
            return 0;
        }
        int length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
        for (int i = 2; i < length; i++) {
            if ((bytes[at + i] & 0xc0) != 0x80) {
                return 0;
            }
        }
        return length;
    }
}
