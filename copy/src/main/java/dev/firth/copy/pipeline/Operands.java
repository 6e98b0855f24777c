package dev.firth.copy.pipeline;

import dev.firth.formats.Json;
import dev.firth.rows.Variant;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.Temporal;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The values of expressions: null, booleans, numbers, text, dates and times, lists and maps. */
public final class Operands {
    /** Stands for a value that is known only once an earlier step has run. */
    public static final Object UNKNOWN = new Object();

    private static final int MOST_DIGITS = 400;

    private Operands() {}

    /** A value that an expression cannot work with. The message does not hold it, since it may be a secret. */
    static final class Unfit extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Unfit(String problem) {
            super(problem, null, false, false);
        }
    }

    public static boolean isUnknown(@Nullable Object value) {
        return UNKNOWN.equals(value);
    }

    /** The map's key that is this name, or failing that, this name in another case. */
    public static @Nullable String key(Map<?, ?> map, String name) {
        return map.containsKey(name)
                ? name
                : map.keySet().stream()
                        .map(String::valueOf)
                        .filter(name::equalsIgnoreCase)
                        .findFirst()
                        .orElse(null);
    }

    /** Null is empty, and a list or a map is JSON. */
    public static String text(@Nullable Object value) {
        if (value instanceof Map || value instanceof List) {
            return Json.write(value);
        } else if (value instanceof BigDecimal number && Math.abs((long) number.scale()) <= MOST_DIGITS) {
            return number.toPlainString();
        } else if (value instanceof LocalDateTime time) {
            return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time);
        } else if (value instanceof LocalTime time) {
            return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
        }
        return value == null ? "" : value.toString();
    }

    /** A number, or text that spells one. */
    static BigDecimal decimal(@Nullable Object value) {
        String text = text(value).strip();
        if (text.length() > MOST_DIGITS || !text.matches("[+-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d{1,3})?")) {
            throw new Unfit("needs a number, and got " + kind(value));
        }
        return new BigDecimal(text);
    }

    static long whole(@Nullable Object value) {
        try {
            return decimal(value).longValueExact();
        } catch (ArithmeticException e) {
            throw new Unfit("needs a whole number of up to 64 bits");
        }
    }

    static boolean truth(@Nullable Object value) {
        String text = text(value).strip();
        if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
            throw new Unfit("needs true or false, and got " + kind(value));
        }
        return text.equalsIgnoreCase("true");
    }

    static List<?> list(@Nullable Object value) {
        if (value instanceof List<?> list) {
            return list;
        }
        throw new Unfit("needs an array, and got " + kind(value));
    }

    static @Nullable Object json(String text) {
        Variant parsed = Variant.parse(text);
        if (parsed == null) {
            throw new Unfit("needs JSON, and got other text");
        }
        return parsed.json();
    }

    static boolean same(@Nullable Object one, @Nullable Object other) {
        if (one instanceof Number && other instanceof Number) {
            return decimal(one).compareTo(decimal(other)) == 0;
        }
        return (one instanceof Temporal || other instanceof Temporal)
                ? text(one).equals(text(other))
                : Objects.equals(one, other);
    }

    static int order(@Nullable Object one, @Nullable Object other) {
        if (one instanceof Number && other instanceof Number) {
            return decimal(one).compareTo(decimal(other));
        } else if (one instanceof Temporal || other instanceof Temporal) {
            return Moment.parse(one).time().compareTo(Moment.parse(other).time());
        } else if (one instanceof String first && other instanceof String second) {
            return first.compareTo(second);
        }
        throw new Unfit("needs two numbers or two texts; int() and float() make a number of a text");
    }

    static String kind(@Nullable Object value) {
        if (value instanceof List || value instanceof Map) {
            return value instanceof List ? "an array" : "an object";
        } else if (value instanceof Number || value instanceof Boolean) {
            return value instanceof Number ? "a number" : "a boolean";
        }
        return value == null ? "null" : "other text";
    }
}
