package dev.firth.overlay;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.iceberg.util.NaNUtil;
import org.jspecify.annotations.Nullable;

/**
 * Maps values to keys that keep their order: a {@code Long}, or a {@code byte[]} for text and bytes. Different values
 * may share a key, so only a strict order of keys says something about the values.
 */
final class Keys {
    private static final int LONGEST = 64;
    private static final int WIDEST_SCALE = 100;

    private Keys() {}

    /** Types of one family give a value the same key, so a sieve outlives a promotion. Null if there are no keys. */
    static @Nullable String family(Type type) {
        return switch (type.typeId()) {
            case INTEGER, LONG -> "long";
            case FLOAT, DOUBLE -> "double";
            case DECIMAL -> "scale " + ((Types.DecimalType) type).scale();
            case BOOLEAN, DATE, TIME, TIMESTAMP, TIMESTAMP_NANO, STRING, FIXED, BINARY ->
                type.typeId().name();
            default -> null;
        };
    }

    /** Null for a bound that is missing, NaN or malformed. */
    static @Nullable Object ofBound(Type type, @Nullable ByteBuffer bound) {
        boolean narrow = type.typeId() == Type.TypeID.INTEGER || type.typeId() == Type.TypeID.FLOAT;
        if (bound == null || (narrow && bound.remaining() != Integer.BYTES)) {
            return null;
        }
        try {
            return of(type, Conversions.fromByteBuffer(type, bound));
        } catch (RuntimeException malformed) {
            return null;
        }
    }

    /** Null for a value whose place in Iceberg's order is in doubt. */
    static @Nullable Object of(Type type, Object value) {
        if (value instanceof Integer || value instanceof Long) {
            return ((Number) value).longValue();
        } else if (value instanceof Float || value instanceof Double) {
            long bits = Double.doubleToLongBits(((Number) value).doubleValue());
            return NaNUtil.isNaN(value) ? null : bits < 0 ? bits ^ Long.MAX_VALUE : bits;
        } else if (value instanceof BigDecimal decimal && type instanceof Types.DecimalType column) {
            if (decimal.scale() > WIDEST_SCALE || decimal.scale() < -WIDEST_SCALE) {
                return null;
            }
            BigInteger unscaled =
                    decimal.setScale(column.scale(), RoundingMode.FLOOR).unscaledValue();
            return unscaled.bitLength() < Long.SIZE
                    ? unscaled.longValue()
                    : unscaled.signum() < 0 ? Long.MIN_VALUE : Long.MAX_VALUE;
        } else if (value instanceof Boolean flag) {
            return flag ? 1L : 0L;
        } else if (value instanceof CharSequence characters) {
            String text = characters.toString();
            return hasSurrogate(text) ? null : cut(text.getBytes(UTF_8));
        }
        return value instanceof ByteBuffer bytes ? cut(ByteBuffers.toByteArray(bytes)) : null;
    }

    /** The greatest key of anything that starts as this one does. */
    static byte[] greatestWithPrefix(byte[] prefix) {
        byte[] greatest = Arrays.copyOf(prefix, LONGEST);
        Arrays.fill(greatest, prefix.length, LONGEST, (byte) 0xFF);
        return greatest;
    }

    /** A key as a number. Of bytes, it takes the eight that follow a prefix which the keys around it share. */
    static long number(Object key, byte[] shared) {
        if (!(key instanceof byte[] bytes)) {
            return (Long) key;
        }
        int order = Arrays.compareUnsigned(bytes, 0, Math.min(bytes.length, shared.length), shared, 0, shared.length);
        if (order != 0) {
            return order < 0 ? Long.MIN_VALUE : Long.MAX_VALUE;
        }
        long number = 0;
        for (int i = shared.length; i < shared.length + Long.BYTES; i++) {
            number = number << 8 | (i < bytes.length ? bytes[i] & 0xFF : 0);
        }
        return number ^ Long.MIN_VALUE;
    }

    private static byte[] cut(byte[] bytes) {
        return Arrays.copyOf(bytes, Math.min(bytes.length, LONGEST));
    }

    /** Half a pair has no UTF-8, and Iceberg cuts pairs in half when it tests a prefix. */
    private static boolean hasSurrogate(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i))) {
                return true;
            }
        }
        return false;
    }
}
