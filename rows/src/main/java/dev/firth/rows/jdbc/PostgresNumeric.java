package dev.firth.rows.jdbc;

import dev.firth.rows.Values;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteOrder;

/** The binary form of {@code numeric}: a count, a weight, a sign and a scale, then digits of base 10,000. */
final class PostgresNumeric {
    /** The most that {@link #write(byte[], int, long, int)} takes, with the length before it. */
    static final int MOST_PACKED_BYTES = 24;

    private static final VarHandle SHORTS = MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.BIG_ENDIAN);
    private static final int HEADER = 8;
    private static final int BASE = 10_000;
    private static final int[] POWERS = {1, 10, 100, 1000, BASE};
    private static final int NEGATIVE = 0x4000;
    private static final int NAN = 0xC000;
    private static final int INFINITY = 0xD000;
    private static final int MINUS_INFINITY = 0xF000;
    /** What {@link #unscaled} gives for a value that it cannot. */
    static final long NOT_PACKED = Long.MIN_VALUE;

    private PostgresNumeric() {}

    /** Writes a length and a value other than the least long, and returns where they end. */
    static int write(byte[] out, int at, long unscaled, int scale) {
        long rest = Math.abs(unscaled);
        int partial = scale & 3;
        int last = 0;
        if (partial > 0) {
            last = (int) (rest % POWERS[partial]) * POWERS[4 - partial];
            rest /= POWERS[partial];
        }
        int whole = 0;
        for (long left = rest; left > 0; left /= BASE) {
            whole++;
        }
        int count = whole + (last > 0 ? 1 : 0);
        put(out, at, 0);
        put(out, at + 2, HEADER + 2 * count);
        header(out, at + 4, count, whole - (scale >> 2) - 1, unscaled < 0 ? NEGATIVE : 0, scale);
        int digits = at + 4 + HEADER;
        for (int i = whole - 1; i >= 0; i--, rest /= BASE) {
            put(out, digits + 2 * i, (int) (rest % BASE));
        }
        if (last > 0) {
            put(out, digits + 2 * whole, last);
        }
        return digits + 2 * count;
    }

    /** Any value of the kind, with no length before it. */
    static byte[] bytes(Object value) {
        if (value instanceof Double special) {
            byte[] out = new byte[HEADER];
            header(out, 0, 0, 0, special.isNaN() ? NAN : special > 0 ? INFINITY : MINUS_INFINITY, 0);
            return out;
        }
        BigDecimal number = Values.decimal(value);
        int scale = Math.max(0, Math.min(number.scale(), PostgresLimit.MOST_AFTER_POINT));
        int fraction = (scale + 3) / 4;
        String digits = number.setScale(4 * fraction).unscaledValue().abs().toString();
        int all = (digits.length() + 3) / 4;
        byte[] out = new byte[HEADER + 2 * all];
        header(out, 0, all, all - fraction - 1, number.signum() < 0 ? NEGATIVE : 0, scale);
        for (int i = all - 1, end = digits.length(); i >= 0; i--, end -= 4) {
            put(out, HEADER + 2 * i, Integer.parseInt(digits, Math.max(0, end - 4), end, 10));
        }
        return out;
    }

    private static void header(byte[] out, int at, int count, int weight, int sign, int scale) {
        put(out, at, count);
        put(out, at + 2, weight);
        put(out, at + 4, sign);
        put(out, at + 6, scale);
    }

    private static void put(byte[] out, int at, int value) {
        SHORTS.set(out, at, (short) value);
    }

    private static int get(byte[] in, int at) {
        return (short) SHORTS.get(in, at) & 0xFFFF;
    }

    /** The digits of a finite value that has this scale and fits a long. */
    static long unscaled(byte[] in, int at, int scale) {
        int sign = get(in, at + 4);
        if (sign > NEGATIVE || get(in, at + 6) != scale) {
            return NOT_PACKED;
        }
        int count = get(in, at);
        int whole = (short) get(in, at + 2) + 1 + (scale >> 2);
        long value = 0;
        for (int i = 0; i < whole; i++) {
            if (value >= Long.MAX_VALUE / BASE) {
                return NOT_PACKED;
            }
            value = value * BASE + (i < count ? get(in, at + HEADER + 2 * i) : 0);
        }
        int partial = scale & 3;
        if (partial > 0) {
            if (value >= Long.MAX_VALUE / 1000 && value >= Long.MAX_VALUE / POWERS[partial]) {
                return NOT_PACKED;
            }
            int last = whole >= 0 && whole < count ? get(in, at + HEADER + 2 * whole) : 0;
            value = value * POWERS[partial] + last / POWERS[4 - partial];
        }
        return sign == NEGATIVE ? -value : value;
    }

    static Object read(byte[] in, int at) {
        int sign = get(in, at + 4);
        if (sign > NEGATIVE) {
            return sign == NAN ? Double.NaN : sign == INFINITY ? Double.POSITIVE_INFINITY : Double.NEGATIVE_INFINITY;
        }
        int scale = get(in, at + 6);
        long packed = unscaled(in, at, scale);
        if (packed != NOT_PACKED) {
            return BigDecimal.valueOf(packed, scale);
        }
        int count = get(in, at);
        StringBuilder digits = new StringBuilder(sign == NEGATIVE ? "-0" : "0");
        for (int i = 0; i < count; i++) {
            digits.append(Integer.toString(BASE + get(in, at + HEADER + 2 * i)), 1, 5);
        }
        return new BigDecimal(new BigInteger(digits.toString()), 4 * (count - (short) get(in, at + 2) - 1))
                .setScale(scale);
    }
}
