package dev.firth.rows.files;

import java.io.OutputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** A growing array of bytes with no lock. Numbers are little-endian. */
final class Bytes extends OutputStream {
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final int MOST = Integer.MAX_VALUE - 16;

    private byte[] array = new byte[16];
    private int size;

    static long longAt(byte[] bytes, int at) {
        return (long) LONGS.get(bytes, at);
    }

    byte[] array() {
        return array;
    }

    int size() {
        return size;
    }

    /** Cuts it, or takes in what the caller has put in reserved room. */
    void resize(int length) {
        size = length;
    }

    /** Returns the array, with room for so many more bytes. */
    byte[] reserve(long more) {
        if (array.length - size < more) {
            if (size + more > MOST) {
                throw FileErrors.hugeRow();
            }
            array = Arrays.copyOf(array, (int) Math.min(MOST, Math.max(size + more, array.length * 2L)));
        }
        return array;
    }

    @Override
    public void write(int value) {
        reserve(1)[size++] = (byte) value;
    }

    @Override
    public void write(byte[] bytes) {
        write(bytes, 0, bytes.length);
    }

    @Override
    public void write(byte[] bytes, int start, int length) {
        System.arraycopy(bytes, start, reserve(length), size, length);
        size += length;
    }

    void writeInt(int value) {
        INTS.set(reserve(4), size, value);
        size += 4;
    }

    void setInt(int at, int value) {
        INTS.set(array, at, value);
    }

    /** Each value as 4 or 8 bytes. */
    void writeNumbers(long[] values, int count, int width) {
        byte[] into = reserve((long) count * width);
        int at = size;
        if (width == 8) {
            for (int i = 0; i < count; i++) {
                LONGS.set(into, at + 8 * i, values[i]);
            }
        } else {
            for (int i = 0; i < count; i++) {
                INTS.set(into, at + 4 * i, (int) values[i]);
            }
        }
        size += count * width;
    }

    void writeVarint(int value) {
        int rest = value;
        for (; rest > 0x7F; rest >>>= 7) {
            write(rest | 0x80);
        }
        write(rest);
    }

    byte[] copy() {
        return Arrays.copyOf(array, size);
    }
}
