package dev.firth.parity;

import dev.firth.parity.Form.Shape;
import dev.firth.rows.Values;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How far two values of a column may be apart, at any depth.
 *
 * @param amount a number, a share of the larger value, or microseconds
 * @param text as the user wrote it
 */
record Tolerance(Unit unit, BigDecimal amount, String text) {
    private static final Pattern SPELLING =
            Pattern.compile("((?:\\d{1,40}\\.?\\d{0,40}|\\.\\d{1,40})(?:[eE][-+]?\\d{1,3})?) ?(%|ns|us|ms|s|m|h|d)?");

    /** Enough for any two doubles, and a bound on the work for a text such as 1e999999999. */
    private static final MathContext DIGITS = new MathContext(2000);

    /** A reader may cut some files' times and round those of others, and does not tell which. */
    static final Tolerance CUT = new Tolerance(Unit.CUT, BigDecimal.ZERO, "");

    /** What the amount counts. */
    enum Unit {
        NUMBER,
        SHARE,
        MICROS,
        /** No amount: one time is the other with digits cut, as its form tells. */
        CUT
    }

    static Tolerance parse(String column, String text) {
        Matcher parts = SPELLING.matcher(text.strip());
        if (!parts.matches()) {
            throw ParityErrors.usage(
                    "The tolerance '" + text + "' of " + column + " is no amount",
                    "Give a number such as 0.01, a share such as 0.1%, or a time in ns, us, ms, s, m, h or d");
        }
        String suffix = Objects.requireNonNullElse(parts.group(2), "");
        BigDecimal factor = switch (suffix) {
            case "%" -> new BigDecimal("0.01");
            case "ns" -> new BigDecimal("0.001");
            case "ms" -> BigDecimal.valueOf(1000);
            case "s" -> BigDecimal.valueOf(Values.MICROS_PER_SECOND);
            case "m" -> BigDecimal.valueOf(60 * Values.MICROS_PER_SECOND);
            case "h" -> BigDecimal.valueOf(3600 * Values.MICROS_PER_SECOND);
            case "d" -> BigDecimal.valueOf(Values.MICROS_PER_DAY);
            default -> BigDecimal.ONE;
        };
        Unit unit = suffix.isEmpty() ? Unit.NUMBER : suffix.equals("%") ? Unit.SHARE : Unit.MICROS;
        return new Tolerance(unit, new BigDecimal(parts.group(1)).multiply(factor), text.strip());
    }

    void requireFit(String column, Cell cell) {
        if (!reaches(cell.form())) {
            throw ParityErrors.usage(
                    "The tolerance " + text + " does not fit " + column + ", which is " + cell.type(),
                    "Numbers take an amount or a percentage, and dates and times an amount with a unit, such as 5ms");
        }
    }

    /** For two values as {@link Decoder} gives them. NULL is near nothing else, nor is NaN or an infinity. */
    boolean covers(Form form, @Nullable Object left, @Nullable Object right) {
        if (left instanceof List<?> one && right instanceof List<?> other) {
            boolean near = one.size() == other.size();
            for (int i = 0; near && i < one.size(); i++) {
                // A map is its keys and values in turn, and keys have to be equal.
                near = (form.shape() == Shape.MAP && i % 2 == 0)
                        ? Objects.equals(one.get(i), other.get(i))
                        : covers(Decoder.childOf(form, i), one.get(i), other.get(i));
            }
            return near;
        }
        BigDecimal one = measure(form, left);
        BigDecimal other = measure(form, right);
        if (one == null || other == null) {
            return Objects.equals(left, right);
        }
        if (unit == Unit.CUT) {
            return form.rounding() == null
                    ? one.compareTo(other) == 0
                    : isCut(one, other, form) || isCut(other, one, form);
        }
        BigDecimal allowed = unit == Unit.SHARE ? amount.multiply(one.abs().max(other.abs())) : amount;
        return one.subtract(other, DIGITS).abs().compareTo(allowed) <= 0;
    }

    /** No value farther than this from the given one is covered. It errs on the large side, as doubles round. */
    double reach(double value) {
        double given = amount.doubleValue();
        double reach = switch (unit) {
            case NUMBER, MICROS -> given;
            // The share is of the larger value, which may be the other one.
            case SHARE -> given <= 0.5 ? 2 * given * Math.abs(value) : Double.POSITIVE_INFINITY;
            case CUT -> Values.MICROS_PER_SECOND;
        };
        return reach + (reach + Math.abs(value)) * 1e-14 + Double.MIN_NORMAL;
    }

    private static boolean isCut(BigDecimal cut, BigDecimal micros, Form form) {
        int scale = form.scale() - 6;
        BigDecimal half = BigDecimal.valueOf(5, scale + 1);
        return cut.compareTo(micros.setScale(scale, RoundingMode.FLOOR)) == 0
                || cut.compareTo(micros.add(half).setScale(scale, RoundingMode.FLOOR)) == 0
                || cut.compareTo(micros) == 0;
    }

    private @Nullable BigDecimal measure(Form form, @Nullable Object value) {
        if (!applies(form.shape())) {
            return null;
        } else if (value instanceof Double number) {
            return Double.isFinite(number) ? Values.shortest(number) : null;
        }
        return value instanceof BigDecimal number
                ? form.shape() == Shape.DATE ? number.multiply(BigDecimal.valueOf(Values.MICROS_PER_DAY)) : number
                : null;
    }

    private boolean reaches(Form form) {
        return applies(form.shape()) || form.children().stream().anyMatch(this::reaches);
    }

    private boolean applies(Shape shape) {
        return (unit == Unit.MICROS || unit == Unit.CUT)
                ? shape == Shape.DATE || shape == Shape.TIME || shape == Shape.TIMESTAMP
                : shape == Shape.NUMBER || shape == Shape.FLOAT;
    }
}
