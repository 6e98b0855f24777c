package dev.firth.parity;

import dev.firth.rows.Values;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import org.jspecify.annotations.Nullable;

/** The one spelling of each number, date and time. */
final class Numerals {
    static final String INFINITY = "Infinity";
    /** Past this many zeros a number keeps its exponent, so that 1e999999999 stays short. */
    private static final int MOST_ZEROS = 1000;

    private Numerals() {}

    /** A value of an exact kind, with no exponent and no zero at the end of a fraction. */
    static String text(Object number) {
        if (!(number instanceof BigDecimal decimal)) {
            return number.toString();
        } else if (decimal.signum() == 0) {
            return "0";
        }
        BigDecimal stripped = decimal.stripTrailingZeros();
        return stripped.scale() < -MOST_ZEROS || stripped.scale() - stripped.precision() > MOST_ZEROS
                ? stripped.toString()
                : stripped.toPlainString();
    }

    /** The double that a number is, exactly or by its shortest spelling, or null if there is none. */
    static @Nullable Double asDouble(Object number) {
        double nearest = ((Number) number).doubleValue();
        if (number instanceof Double || number instanceof Float) {
            return nearest;
        }
        BigDecimal exact = Values.decimal(number);
        return Double.isFinite(nearest)
                        && (exact.compareTo(Values.shortest(nearest)) == 0
                                || exact.compareTo(new BigDecimal(nearest)) == 0)
                ? (Double) nearest
                : null;
    }

    /** One pattern for every NaN, and one for both zeros. */
    static long bits(double number) {
        return Double.doubleToLongBits(number + 0.0);
    }

    static String days(LocalDate date) {
        return date.equals(LocalDate.MAX)
                ? INFINITY
                : date.equals(LocalDate.MIN) ? "-" + INFINITY : Long.toString(date.toEpochDay());
    }

    /** Microseconds since 1970 or since midnight, with a fraction where there are nanoseconds. */
    static String micros(Object time, Form form) {
        return text(microsOf(time, form));
    }

    /** A {@code Long} where that holds it, a {@code Double} for an infinity, and else a {@code BigDecimal}. */
    static Number microsOf(Object time, Form form) {
        Instant instant = time instanceof LocalTime ofDay
                ? Instant.ofEpochSecond(0, ofDay.toNanoOfDay())
                : Values.onTimeLine(time);
        if (instant.equals(Instant.MAX) || instant.equals(Instant.MIN)) {
            return instant.equals(Instant.MAX) ? Double.POSITIVE_INFINITY : Double.NEGATIVE_INFINITY;
        }
        long seconds = instant.getEpochSecond();
        long nanos = instant.getNano();
        if (form.rounding() != null) {
            // The fraction is never negative, so a half rounds toward the future also before 1970.
            nanos = BigDecimal.valueOf(nanos, 9)
                    .setScale(form.scale(), form.rounding())
                    .movePointRight(9)
                    .longValue();
        }
        if (nanos % 1000 == 0 && Math.abs(seconds) < Long.MAX_VALUE / Values.MICROS_PER_SECOND - 1) {
            return seconds * Values.MICROS_PER_SECOND + nanos / 1000;
        }
        return BigDecimal.valueOf(seconds, -6).add(BigDecimal.valueOf(nanos, 3));
    }
}
