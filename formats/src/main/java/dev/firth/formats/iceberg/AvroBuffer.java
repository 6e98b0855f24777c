package dev.firth.formats.iceberg;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A growing buffer of Avro's binary encoding. An optional value is a union with null first. */
final class AvroBuffer {
    byte[] bytes;
    int length;

    AvroBuffer(int capacity) {
        bytes = new byte[capacity];
    }

    void reserve(int more) {
        if (length + more > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.max(2 * bytes.length, length + more));
        }
    }

    void writeLong(long value) {
        reserve(10);
        long rest = (value << 1) ^ (value >> 63);
        byte[] into = bytes;
        int at = length;
        while ((rest & ~0x7FL) != 0) {
            into[at++] = (byte) (rest | 0x80);
            rest >>>= 7;
        }
        into[at++] = (byte) rest;
        length = at;
    }

    void writeLittleEndian(long value, int width) {
        reserve(width);
        byte[] into = bytes;
        int at = length;
        for (int shift = 0; shift < 8 * width; shift += 8) {
            into[at++] = (byte) (value >> shift);
        }
        length = at;
    }

    void writeRaw(byte[] source, int offset, int count) {
        reserve(count);
        System.arraycopy(source, offset, bytes, length, count);
        length += count;
    }

    void writeRaw(byte[] source) {
        writeRaw(source, 0, source.length);
    }

    void writeBytes(byte[] value) {
        writeLong(value.length);
        writeRaw(value);
    }

    void writeString(String value) {
        writeBytes(value.getBytes(StandardCharsets.UTF_8));
    }

    void writeAbsent() {
        writeLong(0);
    }

    void writePresent() {
        writeLong(1);
    }

    void writeOptionalLong(long value) {
        writePresent();
        writeLong(value);
    }

    /** A negative value stands for none. */
    void writeUnlessNegative(long value) {
        if (value < 0) {
            writeAbsent();
        } else {
            writeOptionalLong(value);
        }
    }

    void writeOptionalBytes(byte @Nullable [] value) {
        if (value == null) {
            writeAbsent();
        } else {
            writePresent();
            writeBytes(value);
        }
    }

    byte[] toArray() {
        return Arrays.copyOf(bytes, length);
    }
}
