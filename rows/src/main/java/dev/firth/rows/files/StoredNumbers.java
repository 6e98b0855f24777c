package dev.firth.rows.files;

import dev.firth.rows.ColumnType;
import dev.firth.rows.Values;
import dev.firth.storage.FirthException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;

/**
 * Turns the values of one field into the integers that Parquet holds, exactly or not at all. Times are microseconds, or
 * nanoseconds where the type has more than six digits. An infinite date or timestamp is the largest integer or its
 * negative, as DuckDB has it.
 */
final class StoredNumbers {
    private static final long NANOS_PER_SECOND = 1_000_000_000;

    private final String label;
    private final ColumnType type;
    private final boolean nanos;
    private final int bits;

    StoredNumbers(String label, ColumnType type) {
        this.label = label;
        this.type = type;
        this.nanos = inNanos(type);
        int digits = type.precision();
        this.bits = switch (type.kind()) {
            case INTEGER -> digits == 0 || digits > 32 ? 64 : digits > 16 ? 32 : digits > 8 ? 16 : 8;
            case DECIMAL -> digits <= 9 ? 32 : 64;
            case DATE, NULL -> 32;
            default -> 64;
        };
    }

    static boolean inNanos(ColumnType type) {
        return switch (type.kind()) {
            case TIME, TIMESTAMP, INSTANT -> type.precision() > 6;
            default -> false;
        };
    }

    int bits() {
        return bits;
    }

    /** Whether the numbers of a packed vector are the stored ones. */
    boolean takesPacked(ColumnType packed) {
        return !nanos && packed.kind() == type.kind() && packed.scale() == type.scale();
    }

    /** A float of either width gives the bits of a double. */
    long of(Object value) {
        long number;
        try {
            number = switch (type.kind()) {
                case BOOLEAN -> (Boolean) value ? 1 : 0;
                case INTEGER ->
                    value instanceof Long whole ? whole : unscaled(value, 19, 0).longValueExact();
                case DECIMAL -> unscaled(value).longValueExact();
                case FLOAT, DOUBLE -> Double.doubleToRawLongBits(((Number) value).doubleValue());
                case DATE -> days(value);
                case TIME -> ticks(((LocalTime) value).toNanoOfDay());
                case TIMESTAMP, INSTANT -> sinceEpoch(value);
                default -> throw misfit(value);
            };
        } catch (ArithmeticException e) {
            throw misfit(value);
        }
        if (!fits(number)) {
            throw misfit(value);
        }
        return number;
    }

    boolean holds(Object value) {
        try {
            return fits(of(value));
        } catch (FirthException misfit) {
            return false;
        }
    }

    void requireFit(long number) {
        if (!fits(number)) {
            throw misfit(Values.ofLong(type, number));
        }
    }

    /** The value of a bound, as {@link NumberChunk} keeps it. */
    Object bound(long number) {
        boolean floating = type.kind() == ColumnType.Kind.FLOAT || type.kind() == ColumnType.Kind.DOUBLE;
        return nanos
                ? Values.ofNanos(type, number)
                : Values.ofLong(type, floating ? NumberChunk.sortable(number) : number);
    }

    BigInteger unscaled(Object value) {
        return unscaled(value, type.precision(), type.scale());
    }

    FirthException misfit(Object value) {
        return FileErrors.misfit(label, type, FileErrors.shown(value));
    }

    private boolean fits(long number) {
        return number >> (bits - 1) == number >> 63;
    }

    private BigInteger unscaled(Object value, int digits, int scale) {
        if (value instanceof Double) {
            throw misfit(value);
        }
        BigDecimal number = Values.decimal(value);
        if (number.signum() == 0) {
            return BigInteger.ZERO;
        }
        number = number.scale() > scale ? number.stripTrailingZeros() : number;
        if (number.scale() > scale || (long) number.precision() - number.scale() > digits - scale) {
            throw misfit(value);
        }
        return number.setScale(scale).unscaledValue();
    }

    private static long days(Object value) {
        int sign = CellText.infinity(value);
        return sign == 0 ? ((LocalDate) value).toEpochDay() : sign * (long) Integer.MAX_VALUE;
    }

    private long sinceEpoch(Object value) {
        int sign = CellText.infinity(value);
        if (sign != 0) {
            return sign * Long.MAX_VALUE;
        }
        Instant instant = Values.onTimeLine(value);
        // Before the epoch, the whole second below a time may overflow where the time itself does not.
        int borrowed = instant.getEpochSecond() < 0 ? 1 : 0;
        return Math.addExact(
                Math.multiplyExact(instant.getEpochSecond() + borrowed, ticks(NANOS_PER_SECOND)),
                ticks(instant.getNano() - borrowed * NANOS_PER_SECOND));
    }

    private long ticks(long count) {
        if (!nanos && count % 1000 != 0) {
            throw new ArithmeticException("Finer than a microsecond");
        }
        return nanos ? count : count / 1000;
    }
}
