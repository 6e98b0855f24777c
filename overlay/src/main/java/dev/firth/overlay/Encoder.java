package dev.firth.overlay;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Writes values into a growing buffer. The static methods read them back. */
final class Encoder {
    private ByteBuffer buffer = ByteBuffer.allocate(256);

    int size() {
        return buffer.position();
    }

    /** What was written, after which the encoder is empty. */
    byte[] take() {
        byte[] bytes = Arrays.copyOf(buffer.array(), size());
        buffer.clear();
        return bytes;
    }

    Encoder fixed32(int value) {
        room(4).putInt(value);
        return this;
    }

    Encoder fixed64(long value) {
        room(8).putLong(value);
        return this;
    }

    /** Seven bits to a byte. */
    Encoder number(long value) {
        ByteBuffer out = room(10);
        long rest = value;
        for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
            out.put((byte) (rest | 0x80));
        }
        out.put((byte) rest);
        return this;
    }

    Encoder optional(@Nullable Number value) {
        return value == null ? number(0) : number(1).number(value.longValue());
    }

    Encoder bytes(ByteBuffer value) {
        return number(value.remaining()).raw(value);
    }

    /** Without their length. */
    Encoder raw(ByteBuffer value) {
        room(value.remaining()).put(value.duplicate());
        return this;
    }

    Encoder bytes(byte[] value) {
        return bytes(ByteBuffer.wrap(value));
    }

    Encoder text(String value) {
        return bytes(value.getBytes(UTF_8));
    }

    private ByteBuffer room(int bytes) {
        if (buffer.remaining() < bytes) {
            buffer = ByteBuffer.allocate(2 * (size() + bytes)).put(buffer.flip());
        }
        return buffer;
    }

    static long readNumber(ByteBuffer in) {
        long value = 0;
        for (int shift = 0; ; shift += 7) {
            byte next = in.get();
            value |= (next & 0x7FL) << shift;
            if (next >= 0) {
                return value;
            }
        }
    }

    static int readInt(ByteBuffer in) {
        return (int) readNumber(in);
    }

    static @Nullable Long readOptional(ByteBuffer in) {
        return in.get() == 0 ? null : readNumber(in);
    }

    static byte[] readBytes(ByteBuffer in) {
        byte[] bytes = new byte[readInt(in)];
        in.get(bytes);
        return bytes;
    }

    static void skipBytes(ByteBuffer in) {
        int length = readInt(in);
        in.position(in.position() + length);
    }

    static String readText(ByteBuffer in) {
        return new String(readBytes(in), UTF_8);
    }
}
