package dev.firth.formats.delta;

/**
 * Parses the dates and timestamps of a Delta log from bytes, in the proleptic Gregorian calendar, making no objects.
 * The form is {@code [+-]Y-M-D[(T| )h:m[:s[.f]][Z|UTC|(+|-)h[:m[:s]]]]}. The accessors give the last result.
 */
public final class TimeText {
    public static final long MICROS_PER_DAY = 86_400_000_000L;

    /** Beyond it a count of microseconds would overflow. */
    private static final int MAX_YEAR = 290_000;

    private int day;
    private long localMicros;
    private boolean hasTime;
    private boolean hasOffset;
    private int offsetSeconds;
    private byte[] text = {};
    private int at;
    private int end;

    /** False if the text has another form or names no real date. */
    public boolean parse(byte[] bytes, int start, int limit) {
        text = bytes;
        at = start;
        end = limit;
        hasOffset = false;
        offsetSeconds = 0;
        if (!date()) {
            return false;
        }
        localMicros = day * MICROS_PER_DAY;
        hasTime = at < end;
        return !hasTime || ((take('T') || take(' ')) && time() && (at == end || offset()) && at == end);
    }

    /** The date, in days since 1970. */
    public int day() {
        return day;
    }

    /** The wall-clock time, in microseconds since 1970, before any offset. */
    long localMicros() {
        return localMicros;
    }

    boolean hasTime() {
        return hasTime;
    }

    boolean hasOffset() {
        return hasOffset;
    }

    int offsetSeconds() {
        return offsetSeconds;
    }

    long utcMicros() {
        return localMicros - offsetSeconds * 1_000_000L;
    }

    private boolean date() {
        boolean negative = take('-');
        if (!negative) {
            take('+');
        }
        int year = number(6);
        int month = take('-') ? number(2) : -1;
        int dayOfMonth = take('-') ? number(2) : -1;
        if (year < 0 || year > MAX_YEAR || month < 1 || month > 12 || dayOfMonth < 1) {
            return false;
        }
        year = negative ? -year : year;
        boolean leap = (year & 3) == 0 && (year % 100 != 0 || year % 400 == 0);
        if (dayOfMonth > (month == 2 ? (leap ? 29 : 28) : 30 + ((month + month / 8) & 1))) {
            return false;
        }
        // Years are counted from March, so that a leap day is the last of its year.
        int marchYear = month > 2 ? year : year - 1;
        int dayOfYear = (153 * (month > 2 ? month - 3 : month + 9) + 2) / 5 + dayOfMonth - 1;
        int leapDays = (marchYear >> 2) - Math.floorDiv(marchYear, 100) + Math.floorDiv(marchYear, 400);
        day = marchYear * 365 + leapDays + dayOfYear - 719_468;
        return true;
    }

    private boolean time() {
        int hour = number(2);
        int minute = take(':') ? number(2) : -1;
        int second = take(':') ? number(2) : 0;
        if (hour < 0 || hour > 23 || minute < 0 || minute > 59 || second < 0 || second > 59) {
            return false;
        }
        localMicros += (hour * 3600 + minute * 60 + second) * 1_000_000L;
        if (take('.')) {
            for (int unit = 100_000; at < end && text[at] >= '0' && text[at] <= '9'; unit /= 10) {
                localMicros += (long) (text[at++] - '0') * unit;
            }
        }
        return true;
    }

    private boolean offset() {
        hasOffset = true;
        take(' ');
        if (take('Z') || (take('U') && take('T') && take('C'))) {
            return true;
        }
        int sign = take('-') ? -1 : take('+') ? 1 : 0;
        int seconds = 0;
        for (int unit = 3600; unit > 0 && (unit == 3600 || at < end); unit /= 60) {
            take(':');
            int part = number(2);
            if (part < 0 || part > (unit == 3600 ? 18 : 59)) {
                return false;
            }
            seconds += part * unit;
        }
        offsetSeconds = sign * seconds;
        return sign != 0;
    }

    private boolean take(char expected) {
        if (at < end && text[at] == expected) {
            at++;
            return true;
        }
        return false;
    }

    /** Up to the given number of digits, or -1 if there is none. */
    private int number(int most) {
        byte[] bytes = text;
        int position = at;
        int limit = Math.min(end, position + most);
        int value = 0;
        while (position < limit && bytes[position] >= '0' && bytes[position] <= '9') {
            value = value * 10 + (bytes[position++] - '0');
        }
        if (position == at) {
            return -1;
        }
        at = position;
        return value;
    }
}
