package dev.firth.formats.delta;

import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** Parses the numbers in JSON statistics. Plain ones of up to 18 digits make no objects. The fields hold the last. */
final class NumberText {
    private static final int PLAIN_DIGITS = 18;
    private static final int LONGEST = 400;
    private static final long[] POWERS = new long[PLAIN_DIGITS + 1];

    static {
        POWERS[0] = 1;
        for (int i = 1; i < POWERS.length; i++) {
            POWERS[i] = POWERS[i - 1] * 10;
        }
    }

    /** Whether the text is digits with an optional sign and point, and so equals {@code digits / 10^scale}. */
    boolean plain;

    long digits;
    int scale;

    private byte[] text = {};
    private int start;
    private int end;

    static long powerOfTen(int exponent) {
        return POWERS[exponent];
    }

    /** Takes the range, with or without quotes. */
    void parse(byte[] bytes, int from, int to) {
        boolean quoted = bytes[from] == '"';
        text = bytes;
        start = quoted ? from + 1 : from;
        end = quoted ? to - 1 : to;
        plain = false;
        boolean negative = start < end && bytes[start] == '-';
        long value = 0;
        int count = 0;
        int point = -1;
        for (int i = negative ? start + 1 : start; i < end; i++) {
            int digit = bytes[i] - '0';
            if (digit >= 0 && digit <= 9) {
                value = value * 10 + digit;
                count++;
            } else if (bytes[i] == '.' && point < 0) {
                point = count;
            } else {
                return;
            }
        }
        plain = count > 0 && count <= PLAIN_DIGITS;
        digits = negative ? -value : value;
        scale = point < 0 ? 0 : count - point;
    }

    /** Correctly rounded, or NaN if the text is no number. */
    double toDouble() {
        if (plain && Math.abs(digits) < 1L << 53) {
            // Both operands are exact, so the one division rounds as a full parser would.
            return digits / (double) POWERS[scale];
        }
        try {
            return Double.parseDouble(string());
        } catch (NumberFormatException e) {
            return Double.NaN;
        }
    }

    float toFloat() {
        if (plain && Math.abs(digits) < 1 << 24 && scale <= 10) {
            return digits / (float) POWERS[scale];
        }
        try {
            return Float.parseFloat(string());
        } catch (NumberFormatException e) {
            return Float.NaN;
        }
    }

    /** Null if the text is no number, or one far beyond any column's range. */
    @Nullable
    BigDecimal toDecimal() {
        try {
            BigDecimal value = new BigDecimal(string());
            return Math.abs((long) value.scale()) > LONGEST ? null : value;
        } catch (NumberFormatException e) {
            return null;
        }
    }

    private String string() {
        return end - start > LONGEST ? "" : new String(text, start, end - start, StandardCharsets.ISO_8859_1);
    }
}
