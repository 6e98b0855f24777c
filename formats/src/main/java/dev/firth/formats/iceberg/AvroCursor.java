package dev.firth.formats.iceberg;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Reads what an {@link AvroBuffer} wrote. Running past the end throws {@link IndexOutOfBoundsException}. */
final class AvroCursor {
    final byte[] bytes;
    int position;

    AvroCursor(byte[] bytes) {
        this.bytes = bytes;
    }

    boolean hasMore() {
        return position < bytes.length;
    }

    long readLong() {
        long raw = 0;
        int shift = 0;
        byte next;
        do {
            next = bytes[position++];
            raw |= (next & 0x7FL) << shift;
            shift += 7;
        } while (next < 0);
        return (raw >>> 1) ^ -(raw & 1);
    }

    int readInt() {
        return (int) readLong();
    }

    long readLittleEndian(int width) {
        long value = 0;
        for (int shift = 0; shift < 8 * width; shift += 8) {
            value |= (bytes[position++] & 0xFFL) << shift;
        }
        return value;
    }

    boolean isPresent() {
        return readLong() != 0;
    }

    /** Gives -1 for none. */
    long readOptionalLong() {
        return isPresent() ? readLong() : -1;
    }

    /** Returns where the skipped bytes start. */
    int skip(int count) {
        if (count < 0 || count > bytes.length - position) {
            throw new IndexOutOfBoundsException(count);
        }
        position += count;
        return position - count;
    }

    byte[] readFixed(int count) {
        int start = skip(count);
        return Arrays.copyOfRange(bytes, start, position);
    }

    byte[] readBytes() {
        return readFixed(readInt());
    }

    String readString() {
        int start = skip(readInt());
        return new String(bytes, start, position - start, StandardCharsets.UTF_8);
    }
}
