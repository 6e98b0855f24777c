package dev.firth.rows.jdbc;

import static java.util.Objects.requireNonNull;

import dev.firth.rows.ColumnType;
import dev.firth.rows.ColumnType.Kind;
import dev.firth.rows.Values;
import dev.firth.rows.Vector;
import dev.firth.rows.sink.SinkColumn;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.HexFormat;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What types and values fit, by rules that databases share. An objection completes "The value ...". */
final class Fits {
    private static final Instant YEAR_ONE = Instant.parse("0001-01-01T00:00:00Z");
    private static final Instant YEAR_TEN_THOUSAND = Instant.parse("+10000-01-01T00:00:00Z");

    private Fits() {}

    /** Whether every value of the narrow type is one of the wide type too. */
    static boolean holds(ColumnType wide, ColumnType narrow) {
        Kind from = narrow.kind();
        return switch (wide.kind()) {
            case INTEGER, TIME, TIMESTAMP, INSTANT -> from == wide.kind() && narrow.precision() <= wide.precision();
            case DECIMAL ->
                from == Kind.INTEGER
                        ? holds(wide, ColumnType.decimal(digitsOfInteger(narrow.precision()), 0))
                        : from == Kind.DECIMAL && (wide.precision() == 0 || holdsDigits(wide, narrow));
            case DOUBLE -> from == Kind.DOUBLE || from == Kind.FLOAT;
            case LIST -> from == Kind.LIST && holds(wide.child(0), narrow.child(0));
            case MAP, STRUCT -> wide.equals(narrow);
            case NULL, BOOLEAN, FLOAT, STRING, BINARY, DATE, VARIANT, OTHER -> from == wide.kind();
        };
    }

    private static boolean holdsDigits(ColumnType wide, ColumnType narrow) {
        return narrow.precision() > 0
                && narrow.scale() <= wide.scale()
                && narrow.precision() - narrow.scale() <= wide.precision() - wide.scale();
    }

    /** Those of its greatest value. */
    static int digitsOfInteger(int bits) {
        return bits > 32 ? 19 : bits > 16 ? 10 : bits > 8 ? 5 : 3;
    }

    /** {@code most} counts characters, and is 0 where there is no limit. */
    static @Nullable String text(Object value, int most) {
        if (!(value instanceof String text)) {
            return "is not UTF-8";
        } else if (Values.hasHalfPair(text)) {
            return "has half of a surrogate pair";
        }
        return most > 0 && text.codePointCount(0, text.length()) > most
                ? "is longer than " + most + " characters"
                : null;
    }

    /** For a number with at most so many digits before and after the point. Either may be negative. */
    static @Nullable String digits(BigDecimal value, int before, int after) {
        BigDecimal least = value.scale() > after ? value.stripTrailingZeros() : value;
        if (least.signum() == 0) {
            return null;
        } else if (least.scale() > after) {
            return "would be rounded to " + after + " digits after the point";
        }
        return (long) least.precision() - least.scale() > before ? "is too large for the column" : null;
    }

    /** {@code most} counts bytes, and is 0 where there is no limit. */
    static void requireName(String name, int most) {
        if (name.isEmpty() || name.indexOf(0) >= 0) {
            throw LoadErrors.badName('"' + name + '"', "is empty or has a NUL character");
        } else if (most > 0 && Values.bytes(name).length > most) {
            throw LoadErrors.badName(name, "is longer than the " + most + " bytes that the database keeps");
        }
    }

    /** Whether it is the shortest spelling of some double. */
    static boolean isDouble(BigDecimal value) {
        double near = value.doubleValue();
        return Double.isFinite(near) && Values.shortest(near).compareTo(value) == 0;
    }

    static @Nullable String commonEra(Instant time) {
        return time.isBefore(YEAR_ONE) || !time.isBefore(YEAR_TEN_THOUSAND) ? "is outside the years 1 to 9999" : null;
    }

    static @Nullable String uuid(Object value) {
        boolean fits = value instanceof String text && text.length() == 36;
        for (int i = 0; fits && i < 36; i++) {
            char c = ((String) value).charAt(i);
            fits = (i == 8 || i == 13 || i == 18 || i == 23) ? c == '-' : HexFormat.isHexDigit(c);
        }
        return fits ? null : "is not a UUID";
    }

    /** The first objection to a key, a text or a number anywhere in a variant's tree. */
    static @Nullable String inJson(@Nullable Object json, Test test) {
        if (json instanceof Map<?, ?> object) {
            String objection = inJson(object.keySet(), test);
            return objection != null ? objection : inJson(object.values(), test);
        } else if (json instanceof Iterable<?> items) {
            for (Object item : items) {
                String objection = inJson(item, test);
                if (objection != null) {
                    return objection;
                }
            }
            return null;
        }
        return json instanceof String || json instanceof BigDecimal ? test.objection(json) : null;
    }

    /** A limit on plain values. */
    interface Test extends SinkColumn.Limit {
        @Nullable
        String objection(Object value);

        @Override
        default @Nullable String objection(Vector values, int row) {
            return objection(requireNonNull(values.get(row)));
        }
    }
}
