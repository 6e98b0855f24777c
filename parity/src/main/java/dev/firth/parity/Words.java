package dev.firth.parity;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.firth.parity.Form.Shape;
import dev.firth.rows.ColumnType.Kind;
import dev.firth.rows.Values;
import dev.firth.rows.Vector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Values as 64-bit words: a number, date or time that fits as itself, and anything else as the XXH3 of its bytes. Values
 * with the same canonical encoding have the same word, whichever kind of vector holds them. For one thread.
 */
final class Words {
    /** An arbitrary word, far from the numbers and times that tables hold. */
    private static final long NULL = 0xB5AD_4ECE_DA1C_E2A9L;

    private static final int LONG_DIGITS = 19;
    private static final Hasher64 BYTES = Hashing.xxh3_64();

    private final Encoder encoder = new Encoder();

    /** Returns {@code room}, or the vector's own array where that holds the words already. */
    long[] of(Cell cell, Vector vector, int size, long[] room) {
        if (vector instanceof Vector.Constant constant) {
            Arrays.fill(room, 0, size, of(cell, constant.value()));
            return room;
        } else if (vector instanceof Vector.Slices slices && cell.form().shape() != Shape.JSON) {
            ofSlices(slices, cell.form().shape() == Shape.BYTES_LENGTH, size, room);
            return room;
        } else if (vector instanceof Vector.Longs longs) {
            long[] words = ofLongs(cell.form(), longs, size, room);
            if (words != null) {
                return longs.nulls() == null ? words : withNulls(words, longs.nulls(), size, room);
            }
        }
        for (int row = 0; row < size; row++) {
            room[row] = of(cell, vector.get(row));
        }
        return room;
    }

    private long of(Cell cell, @Nullable Object value) {
        if (value == null) {
            return NULL;
        }
        Form form = cell.form();
        Long word = switch (form.shape()) {
            case BOOLEAN -> (Long) ((Boolean) value ? 1L : 0L);
            case NUMBER -> scaled(value, form.scale());
            case FLOAT -> {
                Double number = Numerals.asDouble(value);
                yield number == null ? null : (Long) Numerals.bits(number);
            }
            case TEXT, BYTES, BYTES_HASH -> (Long) BYTES.hashBytesToLong(Values.bytes(value));
            case BYTES_LENGTH -> (Long) (long) ((byte[]) value).length;
            case DATE -> (Long) ((LocalDate) value).toEpochDay();
            case TIME, TIMESTAMP -> scaled(Numerals.microsOf(value, form), 0);
            case JSON, LIST, MAP, STRUCT -> null;
        };
        if (word != null) {
            return word;
        }
        encoder.clear();
        encoder.write(cell, value);
        return BYTES.hashBytesToLong(encoder.array(), 0, encoder.size());
    }

    /** The number times ten to the scale, or null if that is no 64-bit integer. */
    private static @Nullable Long scaled(Object number, int scale) {
        if (number instanceof Double) {
            return null;
        } else if (number instanceof Long whole && scale == 0) {
            return whole;
        }
        BigDecimal exact = Values.decimal(number).stripTrailingZeros();
        if (exact.signum() == 0) {
            return 0L;
        } else if (exact.scale() > scale || (long) exact.precision() - exact.scale() + scale > LONG_DIGITS) {
            return null;
        }
        BigInteger whole = exact.movePointRight(scale).toBigInteger();
        return whole.bitLength() < Long.SIZE ? (Long) whole.longValue() : null;
    }

    private static void ofSlices(Vector.Slices slices, boolean byLength, int size, long[] room) {
        byte[] bytes = slices.bytes();
        int[] starts = slices.starts();
        int[] lengths = slices.lengths();
        for (int row = 0; row < size; row++) {
            int length = lengths[row];
            room[row] = length < 0 ? NULL : byLength ? length : BYTES.hashBytesToLong(bytes, starts[row], length);
        }
    }

    /** Null where the values need to be taken one by one. */
    private static long @Nullable [] ofLongs(Form form, Vector.Longs longs, int size, long[] room) {
        Kind kind = longs.type().kind();
        long[] values = longs.values();
        return switch (form.shape()) {
            case BOOLEAN, DATE -> values;
            case NUMBER -> rescaled(values, form.scale() - longs.type().scale(), size, room);
            case TIME, TIMESTAMP -> form.rounding() == null && kind != Kind.DATE ? values : null;
            case FLOAT -> kind == Kind.FLOAT || kind == Kind.DOUBLE ? floats(values, size, room) : null;
            case TEXT, BYTES, BYTES_HASH, BYTES_LENGTH, JSON, LIST, MAP, STRUCT -> null;
        };
    }

    private static long @Nullable [] rescaled(long[] values, int digits, int size, long[] room) {
        if (digits <= 0 || digits >= LONG_DIGITS) {
            return digits == 0 ? values : null;
        }
        long factor = BigInteger.TEN.pow(digits).longValue();
        long most = Long.MAX_VALUE / factor;
        for (int row = 0; row < size; row++) {
            if (values[row] > most || values[row] < -most) {
                return null;
            }
            room[row] = values[row] * factor;
        }
        return room;
    }

    private static long[] floats(long[] values, int size, long[] room) {
        for (int row = 0; row < size; row++) {
            room[row] = Numerals.bits(Double.longBitsToDouble(values[row]));
        }
        return room;
    }

    private static long[] withNulls(long[] words, boolean[] nulls, int size, long[] room) {
        for (int row = 0; row < size; row++) {
            room[row] = nulls[row] ? NULL : words[row];
        }
        return room;
    }
}
