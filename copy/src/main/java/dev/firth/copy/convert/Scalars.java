package dev.firth.copy.convert;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.rows.ColumnType;
import dev.firth.rows.ColumnType.Kind;
import dev.firth.rows.JsonValues;
import dev.firth.rows.Values;
import dev.firth.rows.filter.Literals;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Converts values that are not nested. It goes by the value's class, since a source may give one beyond its type. */
final class Scalars {
    private static final Pattern OFFSET = Pattern.compile(":\\d\\d(?:\\.\\d+)? ?(?:Z|UTC|[-+]\\d\\d(?::?\\d\\d)?)$");
    /** An exponent beyond this would make a number of that many digits. */
    private static final int LONGEST = 200_000;

    private Scalars() {}

    static Object convert(Object value, ColumnType to, Conversion.Terms terms) {
        Object given = value instanceof String text && to.kind() != Kind.STRING ? parse(text.strip(), to) : value;
        return switch (to.kind()) {
            case BOOLEAN -> truth(given);
            case INTEGER -> whole(given, to);
            case DECIMAL -> decimal(given, to, terms.anyNumber());
            case FLOAT, DOUBLE -> floating(given, to);
            // Stored text that is not UTF-8 stays as it is; binary values become text only if they are.
            case STRING ->
                given instanceof byte[] bytes
                        ? Values.ofBytes(to, bytes, 0, bytes.length)
                        : given instanceof BigDecimal number && Math.abs(number.scale()) < LONGEST
                                ? number.toPlainString()
                                : Literals.spell(given);
            case BINARY -> given instanceof byte[] ? given : refuse(to);
            case TIME -> given instanceof LocalTime time ? digits(time, to) : refuse(to);
            case DATE, TIMESTAMP, INSTANT -> dated(given, to, terms.zone());
            case NULL, VARIANT, LIST, MAP, STRUCT, OTHER -> refuse(to);
        };
    }

    private static Object parse(String text, ColumnType to) {
        if (to.kind() == Kind.BINARY) {
            return text.getBytes(UTF_8);
        }
        boolean stamp = to.kind() == Kind.TIMESTAMP || to.kind() == Kind.INSTANT;
        boolean finite = !text.matches("[-+]?(NaN|Infinity)");
        ColumnType spelled = stamp
                ? OFFSET.matcher(text).find() ? ColumnType.INSTANT : ColumnType.TIMESTAMP
                : to.kind() == Kind.FLOAT || to.kind() == Kind.DOUBLE || to.kind() == Kind.DECIMAL
                        ? finite && !text.matches("-[0.]+") ? ColumnType.NUMBER : ColumnType.DOUBLE
                        : to;
        Object parsed = Literals.parse(spelled, text);
        return parsed == null ? refuse(to) : parsed;
    }

    private static Object truth(Object value) {
        if (value instanceof Boolean) {
            return value;
        }
        BigDecimal number = exact(value, ColumnType.BOOLEAN);
        return number.signum() == 0 ? false : number.compareTo(BigDecimal.ONE) == 0 ? true : refuse(ColumnType.BOOLEAN);
    }

    private static Object whole(Object value, ColumnType to) {
        long whole;
        if (value instanceof Long given) {
            whole = given;
        } else {
            BigDecimal number = exact(value, to).stripTrailingZeros();
            if (number.scale() > 0) {
                throw new Misfit("has a fraction, which " + to + " cannot hold");
            } else if (number.precision() - number.scale() > 19
                    || number.toBigInteger().bitLength() > 63) {
                throw tooLarge(to);
            }
            whole = number.longValue();
        }
        int spare = Long.SIZE - to.precision();
        if (whole << spare >> spare != whole) {
            throw tooLarge(to);
        }
        return whole;
    }

    private static Object decimal(Object value, ColumnType to, boolean anyNumber) {
        if (anyNumber
                && value instanceof Double special
                && (to.precision() == 0 ? !Double.isFinite(special) : special.isNaN())) {
            return value;
        }
        BigDecimal number = exact(value, to);
        if (to.precision() == 0) {
            return number;
        } else if (number.signum() != 0 && number.precision() - number.scale() > to.precision() - to.scale()) {
            throw tooLarge(to);
        } else if (number.scale() > to.scale()
                && number.signum() != 0
                && number.stripTrailingZeros().scale() > to.scale()) {
            throw new Misfit("has more decimal places than " + to + " holds");
        }
        return number.setScale(to.scale());
    }

    /** A decimal fits if it is the float's exact value, or a spelling that reads back as the float and is no longer. */
    private static Object floating(Object value, ColumnType to) {
        boolean single = to.kind() == Kind.FLOAT;
        if (value instanceof Float given) {
            return single ? value : (Object) given.doubleValue();
        } else if (value instanceof Double given && (!single || given.isNaN() || given.floatValue() == given)) {
            return single ? (Object) given.floatValue() : value;
        } else if (!(value instanceof Double)) {
            BigDecimal number = exact(value, to);
            double nearest = single ? number.floatValue() : number.doubleValue();
            boolean spells = Double.isFinite(nearest)
                    && (new BigDecimal(nearest).compareTo(number) == 0
                            || Values.shortest(nearest).compareTo(number) == 0
                            || (single && exact((float) nearest, to).compareTo(number) == 0));
            if (spells) {
                return single ? (Object) (float) nearest : (Object) nearest;
            }
        }
        throw new Misfit("would be rounded as a " + to);
    }

    private static BigDecimal exact(Object value, ColumnType to) {
        if (value instanceof Boolean truth) {
            return truth ? BigDecimal.ONE : BigDecimal.ZERO;
        } else if (value instanceof Number && JsonValues.scalar(value) instanceof Number number) {
            return Values.decimal(number);
        }
        throw Misfit.notOf(to);
    }

    private static Object dated(Object value, ColumnType to, @Nullable ZoneId zone) {
        if (!(value instanceof LocalDate || value instanceof LocalDateTime || value instanceof Instant)) {
            return refuse(to);
        }
        Instant onLine = Values.onTimeLine(value);
        if (onLine.equals(Instant.MAX) || onLine.equals(Instant.MIN)) {
            boolean late = onLine.equals(Instant.MAX);
            return to.kind() == Kind.INSTANT
                    ? onLine
                    : to.kind() == Kind.DATE
                            ? late ? LocalDate.MAX : LocalDate.MIN
                            : late ? LocalDateTime.MAX : LocalDateTime.MIN;
        } else if (value instanceof Instant instant && to.kind() == Kind.INSTANT) {
            return digits(instant, to);
        }
        LocalDateTime local =
                LocalDateTime.ofInstant(onLine, value instanceof Instant ? require(zone) : ZoneOffset.UTC);
        if (to.kind() == Kind.TIMESTAMP) {
            return digits(local, to);
        } else if (to.kind() == Kind.DATE) {
            if (!local.toLocalTime().equals(LocalTime.MIDNIGHT)) {
                throw new Misfit("has a time of day, which a date cannot hold");
            }
            return local.toLocalDate();
        }
        List<ZoneOffset> offsets = require(zone).getRules().getValidOffsets(local);
        if (offsets.size() != 1) {
            throw new Misfit("is a time that the clocks of " + zone + (offsets.isEmpty() ? " skip" : " show twice"));
        }
        return digits(local.toInstant(offsets.get(0)), to);
    }

    private static Object digits(Temporal time, ColumnType to) {
        int nanos = time.get(ChronoField.NANO_OF_SECOND);
        if (nanos != 0 && nanos % (int) Math.pow(10, Math.max(0, 9 - to.precision())) != 0) {
            throw new Misfit("has more than the " + to.precision() + " digits of a second that the sink holds");
        }
        return time;
    }

    private static ZoneId require(@Nullable ZoneId zone) {
        if (zone == null) {
            throw new Misfit("has a time zone where the sink has none, or the reverse, and --zone is not given");
        }
        return zone;
    }

    private static Misfit tooLarge(ColumnType to) {
        return new Misfit("is beyond the range of " + to);
    }

    private static Object refuse(ColumnType to) {
        throw Misfit.notOf(to);
    }
}
