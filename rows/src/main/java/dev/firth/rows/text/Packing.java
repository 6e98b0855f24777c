package dev.firth.rows.text;

import dev.firth.rows.ColumnType;
import dev.firth.rows.ColumnType.Kind;
import dev.firth.rows.Values;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;

/** Which values of a type go in a {@link Vector.Longs}: those that the type holds exactly. */
final class Packing {
    /** For a value that is not packed. The integer of the same bits merely stays plain. */
    static final long NONE = Long.MIN_VALUE;

    private static final int MICROS = 6;
    private static final long LARGEST_SECOND = Long.MAX_VALUE / Values.MICROS_PER_SECOND - 1;

    private final ColumnType type;
    private final long most;
    private final long unit;

    Packing(ColumnType type) {
        this.type = type;
        this.unit = ByteScalar.powerOfTen(Math.max(0, MICROS - type.precision()));
        this.most = type.kind() == Kind.INTEGER
                ? ~(-1L << (type.precision() - 1))
                : ByteScalar.powerOfTen(Math.min(type.precision(), ByteScalar.MOST_DIGITS)) - 1;
    }

    static boolean suits(ColumnType type) {
        return switch (type.kind()) {
            case BOOLEAN, INTEGER, FLOAT, DOUBLE, DATE, TIME, TIMESTAMP, INSTANT -> true;
            case DECIMAL -> type.precision() > 0 && type.scale() >= 0 && type.scale() <= ByteScalar.MOST_DIGITS;
            case NULL, STRING, BINARY, VARIANT, LIST, MAP, STRUCT, OTHER -> false;
        };
    }

    /** Whether a long stands for no value. Among floats, its bits are those of minus zero. */
    boolean isNone(long packed, Object value) {
        return packed == NONE && (type.kind() == Kind.DECIMAL || !(value instanceof Double || value instanceof Float));
    }

    /** A value as {@link ColumnReader} gives it. */
    long of(Object value) {
        if (value instanceof Long whole) {
            return integer(whole);
        } else if (value instanceof BigDecimal number) {
            boolean small = type.kind() == Kind.DECIMAL && number.precision() <= ByteScalar.MOST_DIGITS;
            return small ? decimal(number.unscaledValue().longValue(), number.scale()) : NONE;
        } else if (value instanceof Number number) {
            return type.kind() == Kind.DECIMAL ? NONE : Double.doubleToRawLongBits(number.doubleValue());
        } else if (value instanceof Boolean truth) {
            return truth ? 1 : 0;
        } else if (value instanceof LocalDate date) {
            return Math.abs(date.toEpochDay()) < Integer.MAX_VALUE ? date.toEpochDay() : NONE;
        }
        Instant instant = value instanceof LocalTime time
                ? Instant.EPOCH.plusNanos(time.toNanoOfDay())
                : Values.onTimeLine(value);
        return Math.abs(instant.getEpochSecond()) > LARGEST_SECOND || instant.getNano() % 1000 != 0
                ? NONE
                : micros(instant.getEpochSecond() * Values.MICROS_PER_SECOND + instant.getNano() / 1000);
    }

    long integer(long value) {
        return value <= most && value >= -most - 1 ? value : NONE;
    }

    /** From up to 18 digits. */
    long decimal(long digits, int scale) {
        long zeros = (long) type.scale() - scale;
        if (zeros < 0
                || zeros > ByteScalar.MOST_DIGITS
                || Math.abs(digits) >= ByteScalar.powerOfTen(ByteScalar.MOST_DIGITS - (int) zeros)) {
            return NONE;
        }
        long scaled = digits * ByteScalar.powerOfTen((int) zeros);
        return Math.abs(scaled) <= most ? scaled : NONE;
    }

    long micros(long value) {
        return unit == 1 || value % unit == 0 ? value : NONE;
    }
}
