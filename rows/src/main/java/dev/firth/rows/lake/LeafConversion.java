package dev.firth.rows.lake;

import dev.firth.formats.parquet.LeafValues;
import dev.firth.rows.ColumnType;
import dev.firth.rows.Values;
import dev.firth.rows.Vector;
import java.util.Arrays;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.LongUnaryOperator;
import org.apache.parquet.io.api.Binary;
import org.jspecify.annotations.Nullable;

/** From the stored values of a leaf to those of its column, one at a time or in bulk. */
sealed interface LeafConversion {
    /** What a narrow conversion returns for a value that needs its wide one. */
    long TOO_WIDE = Long.MIN_VALUE;

    /** From a boxed primitive or a {@code Binary}. */
    Object convert(Object stored);

    /** {@code room} is an array to fill, for as long as the vector is in use. */
    Vector convert(LeafValues stored, boolean @Nullable [] nulls, int count, long[] room);

    /** Stored as a vector holds it. */
    record Same(ColumnType type) implements LeafConversion {
        @Override
        public Object convert(Object stored) {
            if (stored instanceof Binary binary) {
                byte[] bytes = binary.getBytesUnsafe();
                return Values.ofBytes(type, bytes, 0, bytes.length);
            }
            return Values.ofLong(type, bits(stored));
        }

        @Override
        public Vector convert(LeafValues stored, boolean @Nullable [] nulls, int count, long[] room) {
            return type.kind() == ColumnType.Kind.STRING || type.kind() == ColumnType.Kind.BINARY
                    ? new Vector.Slices(type, stored.bytes(), stored.starts(), stored.lengths())
                    : new Vector.Longs(type, stored.longs(), nulls);
        }
    }

    /** From a number. {@code wide} is absent where every result fits 64 bits. */
    record FromLong(
            ColumnType type,
            LongUnaryOperator narrow,
            @Nullable LongFunction<Object> wide) implements LeafConversion {
        @Override
        public Object convert(Object stored) {
            long value = narrow.applyAsLong(bits(stored));
            return value == TOO_WIDE && wide != null ? wide.apply(bits(stored)) : Values.ofLong(type, value);
        }

        @Override
        public Vector convert(LeafValues stored, boolean @Nullable [] nulls, int count, long[] room) {
            long[] longs = stored.longs();
            boolean fits = true;
            for (int row = 0; row < count; row++) {
                room[row] = narrow.applyAsLong(longs[row]);
                fits &= room[row] != TOO_WIDE;
            }
            if (fits || wide == null) {
                return new Vector.Longs(type, room, nulls);
            }
            @Nullable Object[] values = new Object[count];
            for (int row = 0; row < count; row++) {
                values[row] = nulls != null && nulls[row] ? null : convert(longs[row]);
            }
            return new Vector.Plain(values);
        }
    }

    /** A range of bytes as 64 bits. */
    interface Packer {
        long pack(byte[] bytes, int start, int length);
    }

    /** From bytes. */
    record FromBytes(ColumnType type, Packer narrow, Function<byte[], Object> wide) implements LeafConversion {
        @Override
        public Object convert(Object stored) {
            return wide.apply(((Binary) stored).getBytes());
        }

        @Override
        public Vector convert(LeafValues stored, boolean @Nullable [] nulls, int count, long[] room) {
            byte[] bytes = stored.bytes();
            int[] starts = stored.starts();
            int[] lengths = stored.lengths();
            boolean fits = true;
            for (int row = 0; fits && row < count; row++) {
                room[row] = lengths[row] < 0 ? 0 : narrow.pack(bytes, starts[row], lengths[row]);
                fits = room[row] != TOO_WIDE;
            }
            if (fits) {
                return new Vector.Longs(type, room, nulls);
            }
            @Nullable Object[] values = new Object[count];
            for (int row = 0; row < count; row++) {
                int start = starts[row];
                values[row] =
                        lengths[row] < 0 ? null : wide.apply(Arrays.copyOfRange(bytes, start, start + lengths[row]));
            }
            return new Vector.Plain(values);
        }
    }

    private static long bits(Object stored) {
        if (stored instanceof Boolean truth) {
            return truth ? 1 : 0;
        }
        Number number = (Number) stored;
        return stored instanceof Float || stored instanceof Double
                ? Double.doubleToRawLongBits(number.doubleValue())
                : number.longValue();
    }
}
