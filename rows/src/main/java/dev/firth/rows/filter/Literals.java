package dev.firth.rows.filter;

import dev.firth.rows.ColumnType;
import dev.firth.rows.Condition;
import dev.firth.rows.JsonValues;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Values as a filter spells them. */
public final class Literals {
    private static final Pattern TIMESTAMP = Pattern.compile(
            "([-+]?\\d{4,9}-\\d\\d-\\d\\d)(?:[T ](\\d\\d:\\d\\d(?::\\d\\d(?:\\.\\d{1,9})?)?) ?(Z|UTC|[-+]\\d\\d(?::?\\d\\d)?)?)?");

    private Literals() {}

    /** What {@link #parse} reads back as the same value. */
    public static String spell(Object value) {
        return value instanceof Float || value instanceof Double
                ? value.toString()
                : String.valueOf(JsonValues.scalar(value));
    }

    /** The value that {@link Condition.Compare} needs for the type, or null. A timestamp with no zone is in UTC. */
    public static @Nullable Object parse(ColumnType type, String text) {
        try {
            return switch (type.kind()) {
                case BOOLEAN -> text.matches("(?i)true|false") ? Boolean.valueOf(text) : null;
                case INTEGER, DECIMAL -> text.matches(".*[eE].{5,}") ? null : new BigDecimal(text);
                case FLOAT -> floating(text, Float.valueOf(text));
                case DOUBLE -> floating(text, Double.valueOf(text));
                case STRING -> text;
                case DATE -> LocalDate.parse(text);
                case TIME -> LocalTime.parse(text);
                case TIMESTAMP, INSTANT -> timestamp(type, TIMESTAMP.matcher(text));
                case NULL, BINARY, VARIANT, LIST, MAP, STRUCT, OTHER -> null;
            };
        } catch (NumberFormatException | DateTimeException e) {
            return null;
        }
    }

    /** Java also takes {@code 1d}, and turns a number beyond the type's range into zero or an infinity. */
    private static @Nullable Number floating(String text, Number parsed) {
        if (text.endsWith("NaN") || text.endsWith("Infinity")) {
            return parsed;
        }
        double value = parsed.doubleValue();
        return new BigDecimal(text).signum() == Math.signum(value) && Double.isFinite(value) ? parsed : null;
    }

    private static @Nullable Object timestamp(ColumnType type, Matcher text) {
        if (!text.matches()) {
            return null;
        }
        String offset = Objects.requireNonNullElse(text.group(3), "Z").replace("UTC", "Z");
        Instant instant = LocalDate.parse(text.group(1))
                .atTime(text.group(2) == null ? LocalTime.MIDNIGHT : LocalTime.parse(text.group(2)))
                .toInstant(ZoneOffset.of(offset));
        return type.kind() == ColumnType.Kind.INSTANT ? instant : LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
    }
}
