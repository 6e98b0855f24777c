package dev.firth.testkit;

import static java.util.Objects.requireNonNull;

import dev.firth.testkit.DeltaType.ArrayOf;
import dev.firth.testkit.DeltaType.Decimal;
import dev.firth.testkit.DeltaType.MapOf;
import dev.firth.testkit.DeltaType.Primitive;
import dev.firth.testkit.DeltaType.Struct;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Converts and orders the values that {@link Row} describes. */
final class Values {
    private Values() {}

    /** Keys a caller's row by physical name, coercing its values. Refuses what Delta would refuse to write. */
    static Row toPhysical(Struct schema, Row logical) {
        return (Row) requireNonNull(convert(schema, logical, true));
    }

    /** Reads a stored row under a schema: absent fields are null and narrow values widen. */
    static Row toLogical(Struct schema, Row physical) {
        return (Row) requireNonNull(convert(schema, physical, false));
    }

    private static @Nullable Object convert(DeltaType type, @Nullable Object value, boolean writing) {
        if (value == null) {
            return null;
        } else if (type instanceof Struct struct) {
            Map<String, @Nullable Object> source = ((Row) value).values();
            if (writing && !struct.names().containsAll(source.keySet())) {
                throw new IllegalArgumentException(value + " has columns that are not in " + struct);
            }
            Map<String, @Nullable Object> result = new LinkedHashMap<>();
            for (Field field : struct.fields()) {
                Object child = source.get(writing ? field.name() : field.physicalName());
                if (writing && child == null && !field.nullable()) {
                    throw new IllegalArgumentException(field.name() + " may not be null");
                }
                result.put(writing ? field.physicalName() : field.name(), convert(field.type(), child, writing));
            }
            return new Row(result);
        } else if (type instanceof ArrayOf array) {
            return ((List<?>) value)
                    .stream()
                            .map(element -> convert(array.element(), element, writing))
                            .toList();
        } else if (type instanceof MapOf map) {
            Map<@Nullable Object, @Nullable Object> result = new LinkedHashMap<>();
            ((Map<?, ?>) value)
                    .forEach((key, child) ->
                            result.put(convert(map.key(), key, writing), convert(map.value(), child, writing)));
            return Collections.unmodifiableMap(result);
        }
        return coerce(type, value);
    }

    /** Turns a narrower value, or text in the log's notation, into a value of a leaf type. */
    static Object coerce(DeltaType type, Object value) {
        if (type instanceof Decimal decimal) {
            return new BigDecimal(value.toString()).setScale(decimal.scale(), RoundingMode.UNNECESSARY);
        }
        String text = value.toString();
        return switch ((Primitive) type) {
            case BOOLEAN -> Boolean.valueOf(text);
            case BYTE -> (int) Byte.parseByte(text);
            case SHORT -> (int) Short.parseShort(text);
            case INTEGER -> Integer.valueOf(text);
            case LONG -> Long.valueOf(text);
            case FLOAT -> value instanceof Number number ? number.floatValue() : Float.parseFloat(text);
            case DOUBLE -> value instanceof Number number ? number.doubleValue() : Double.parseDouble(text);
            case STRING -> (String) value;
            case BINARY ->
                value instanceof byte[] bytes ? Bytes.of(bytes) : value instanceof Bytes ? value : Bytes.utf8(text);
            case DATE -> LocalDate.parse(text);
            case TIMESTAMP ->
                (text.endsWith("Z") ? Instant.parse(text) : dateTime(text).toInstant(ZoneOffset.UTC))
                        .truncatedTo(ChronoUnit.MICROS);
            case TIMESTAMP_NTZ -> dateTime(text).truncatedTo(ChronoUnit.MICROS);
            case VARIANT -> (Variant) value;
        };
    }

    private static LocalDateTime dateTime(String text) {
        return text.contains(":")
                ? LocalDateTime.parse(text.replace(' ', 'T'))
                : LocalDate.parse(text).atStartOfDay();
    }

    /** Cuts every zoned timestamp in a row to milliseconds. */
    static Row toMillis(Row row) {
        Map<String, @Nullable Object> result = new LinkedHashMap<>();
        row.values().forEach((name, value) -> result.put(name, cutToMillis(value)));
        return new Row(result);
    }

    private static @Nullable Object cutToMillis(@Nullable Object value) {
        if (value instanceof Row row) {
            return toMillis(row);
        } else if (value instanceof List<?> list) {
            return list.stream().map(Values::cutToMillis).toList();
        } else if (value instanceof Map<?, ?> map) {
            Map<@Nullable Object, @Nullable Object> result = new LinkedHashMap<>();
            map.forEach((key, child) -> result.put(cutToMillis(key), cutToMillis(child)));
            return result;
        }
        return value instanceof Instant instant ? instant.truncatedTo(ChronoUnit.MILLIS) : value;
    }

    /** Iceberg's order for two values of one type: strings by code point, {@code -0.0} below zero, NaN highest. */
    @SuppressWarnings("unchecked") // Every leaf value but a variant is comparable to its own class.
    static int compare(Object left, Object right) {
        if (left instanceof String text) {
            return Bytes.utf8(text).compareTo(Bytes.utf8((String) right));
        }
        return ((Comparable<Object>) left).compareTo(right);
    }

    static boolean isNaN(@Nullable Object value) {
        return value instanceof Number number && Double.isNaN(number.doubleValue());
    }

    /** Microseconds since the epoch of either kind of timestamp. */
    static long micros(Object timestamp) {
        Instant instant =
                timestamp instanceof LocalDateTime local ? local.toInstant(ZoneOffset.UTC) : (Instant) timestamp;
        return instant.getEpochSecond() * 1_000_000 + instant.getNano() / 1000;
    }

    static Instant instant(long micros) {
        return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
    }
}
