package dev.firth.rows.text;

import static dev.firth.rows.text.ByteWindow.HIGH_BITS;
import static dev.firth.rows.text.ByteWindow.ONES;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.formats.parquet.LittleEndian;
import dev.firth.rows.Values;
import dev.firth.rows.text.Contents.Sort;
import java.util.Arrays;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Parses the spellings that programs write straight from bytes, and holds the last result. The array must go on for eight
 * bytes after a value. What it declines may still be a value to {@link NumberText} or {@link TimeText}.
 */
final class ByteScalar {
    static final int MOST_DIGITS = 18;

    private static final long[] POWERS_OF_TEN =
            LongStream.iterate(1, power -> power * 10).limit(MOST_DIGITS + 1).toArray();
    private static final long ZEROS = ONES * '0';
    private static final long DATE_START = word("0000-00-");
    private static final long DATE_MARKS = 0xff0000ff00000000L;
    private static final long CLOCK = word("00:00:00");
    private static final long CLOCK_MARKS = 0x0000ff0000ff0000L;
    private static final long TRUE = word("true");
    private static final long FALSE = word("false");
    private static final long NULL = word("null");
    private static final int[] DAYS_BEFORE_MONTH = {0, 0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365};
    private static final int DAYS_TO_1970 = 719_528;

    /** A number's digits without their sign, days or microseconds since 1970, or 1 for true. */
    long value;

    boolean negative;
    /** The digits before the mark. */
    int whole;

    int scale;
    /** Whether the mark is a comma. */
    boolean comma;

    static long powerOfTen(int exponent) {
        return POWERS_OF_TEN[exponent];
    }

    /** As {@link Spelling#isNullWord}. */
    static boolean isNullWord(byte[] bytes, int start, int length) {
        return length == 4
                ? lowerCase(bytes, start, length) == NULL
                : length == 2 && bytes[start] == '\\' && bytes[start + 1] == 'N';
    }

    /** Up to 18 digits, with at most a minus and one mark between them. */
    boolean number(byte[] bytes, int from, int length) {
        negative = bytes[from] == '-';
        int start = negative ? from + 1 : from;
        int count = negative ? length - 1 : length;
        if (count <= 0 || count > Long.BYTES) {
            return count > 0 && longNumber(bytes, start, count);
        }
        // The last digit goes to the top byte, so that zeros come in before the first.
        long digits = (LittleEndian.longAt(bytes, start) ^ ZEROS) << (Long.SIZE - count * Byte.SIZE);
        long others = nonDigits(digits);
        scale = 0;
        whole = count;
        if (others != 0) {
            int shift = Long.numberOfTrailingZeros(others) - 7;
            int mark = ((int) (digits >>> shift) & 0xff) ^ '0';
            scale = 7 - (shift >>> 3);
            whole = count - scale - 1;
            comma = mark == ',';
            if ((others & (others - 1)) != 0 || (mark != '.' && !comma) || scale == 0 || whole == 0) {
                return false;
            }
            digits = (digits & (-256L << shift)) | ((digits & ~(-1L << shift)) << Byte.SIZE);
        }
        digits = (digits * 10 + (digits >>> 8)) & 0x00ff00ff00ff00ffL;
        digits = (digits * 100 + (digits >>> 16)) & 0x0000ffff0000ffffL;
        value = (digits * 10_000 + (digits >>> 32)) & 0xffffffffL;
        return true;
    }

    /** After {@link #number}: whether its first digit is a zero. */
    boolean startsWithZero() {
        return value < POWERS_OF_TEN[whole + scale - 1];
    }

    /** After {@link #number}: whether its mark may group thousands, as in 1.234. */
    boolean isOpen() {
        return scale == 3 && whole <= 3 && !startsWithZero();
    }

    /** True or false, in any case. */
    boolean truth(byte[] bytes, int start, int length) {
        long word = length == 4 || length == 5 ? lowerCase(bytes, start, length) : 0;
        value = word == TRUE ? 1 : 0;
        return word == TRUE || word == FALSE;
    }

    /** An ISO date as days, or an ISO timestamp with no digit beyond the microsecond. Null for anything else. */
    @Nullable
    Sort moment(byte[] bytes, int start, int length) {
        if ((length != 10 && length < 19) || !date(bytes, start)) {
            return null;
        }
        return length == 10 ? Sort.DATE : time(bytes, start + 10, start + length);
    }

    private boolean longNumber(byte[] bytes, int start, int count) {
        if (count > MOST_DIGITS + 1) {
            return false;
        }
        long digits = 0;
        int mark = count;
        for (int i = 0; i < count; i++) {
            byte next = bytes[start + i];
            if (NumberText.isDigit(next)) {
                digits = digits * 10 + (next - '0');
            } else if ((next != '.' && next != ',') || mark < count || i == 0 || i == count - 1) {
                return false;
            } else {
                mark = i;
                comma = next == ',';
            }
        }
        value = digits;
        whole = mark;
        scale = Math.max(0, count - mark - 1);
        return whole <= MOST_DIGITS;
    }

    private boolean date(byte[] bytes, int start) {
        long digits = LittleEndian.longAt(bytes, start) ^ DATE_START;
        int day = pair(bytes, start + 8);
        int year = pair(digits, 0) * 100 + pair(digits, 2);
        int month = pair(digits, 5);
        if ((nonDigits(digits) | (digits & DATE_MARKS)) != 0 || month < 1 || month > 12 || day < 1) {
            return false;
        }
        // Leap days before the month, and before the next one, counted without a branch that dates would mislead.
        int first = DAYS_BEFORE_MONTH[month] + leapDays(year + ((month + 13) >>> 4));
        int next = DAYS_BEFORE_MONTH[month + 1] + leapDays(year + ((month + 14) >>> 4));
        value = year * 365L + first + day - 1 - DAYS_TO_1970;
        return day <= next - first;
    }

    private @Nullable Sort time(byte[] bytes, int from, int end) {
        long digits = LittleEndian.longAt(bytes, from + 1) ^ CLOCK;
        int hour = pair(digits, 0);
        int minute = pair(digits, 3);
        int second = pair(digits, 6);
        if ((bytes[from] != ' ' && bytes[from] != 'T')
                || (nonDigits(digits) | (digits & CLOCK_MARKS)) != 0
                || hour > 23
                || minute > 59
                || second > 59) {
            return null;
        }
        int at = from + 9;
        long nanos = 0;
        if (at + 1 < end && bytes[at] == '.' && NumberText.isDigit(bytes[at + 1])) {
            at++;
            for (int place = 8; place >= 0 && at < end && NumberText.isDigit(bytes[at]); place--) {
                nanos += (bytes[at++] - '0') * POWERS_OF_TEN[place];
            }
        }
        if (nanos % 1000 != 0) {
            return null;
        }
        value = value * Values.MICROS_PER_DAY
                + ((hour * 60L + minute) * 60 + second) * Values.MICROS_PER_SECOND
                + nanos / 1000;
        return at == end ? Sort.LOCAL : offset(bytes, at, end - at) ? Sort.ZONED : null;
    }

    private boolean offset(byte[] bytes, int at, int length) {
        if (length == 1 || (bytes[at] != '+' && bytes[at] != '-')) {
            return length == 1 && bytes[at] == 'Z';
        }
        int hours = pair(bytes, at + 1);
        int minutes = length == 3 ? 0 : length == 6 && bytes[at + 3] == ':' ? pair(bytes, at + 4) : -1;
        long micros = (hours * 60L + minutes) * 60 * Values.MICROS_PER_SECOND;
        value += bytes[at] == '-' ? micros : -micros;
        return hours >= 0 && hours < 18 && minutes >= 0 && minutes < 60;
    }

    /** Those of the years from 0 up to this one. */
    private static int leapDays(int year) {
        return ((year + 3) >>> 2) - (year + 99) / 100 + (year + 399) / 400;
    }

    /** The top bit of each byte that is above 9. */
    private static long nonDigits(long digits) {
        return ((digits + ONES * 0x76) | digits) & HIGH_BITS;
    }

    private static int pair(long digits, int place) {
        int two = (int) (digits >>> (place * Byte.SIZE));
        return (two & 0xff) * 10 + ((two >>> Byte.SIZE) & 0xff);
    }

    /** -1 unless both are digits. */
    private static int pair(byte[] bytes, int at) {
        return NumberText.isDigit(bytes[at]) && NumberText.isDigit(bytes[at + 1])
                ? (bytes[at] - '0') * 10 + bytes[at + 1] - '0'
                : -1;
    }

    private static long lowerCase(byte[] bytes, int start, int length) {
        return (LittleEndian.longAt(bytes, start) | ONES * 0x20) & ~(-1L << (length * Byte.SIZE));
    }

    private static long word(String text) {
        return LittleEndian.longAt(Arrays.copyOf(text.getBytes(UTF_8), Long.BYTES), 0);
    }
}
