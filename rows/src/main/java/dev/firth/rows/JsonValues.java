package dev.firth.rows;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.firth.formats.Json;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Typed values as JSON, in the spellings that Spark gives a variant's. */
public final class JsonValues {
    private JsonValues() {}

    /** A tree as {@link Variant} holds it. A map's keys become text. */
    public static @Nullable Object of(ColumnType type, @Nullable Object value) {
        if (value == null) {
            return null;
        } else if (!type.isNested()) {
            return scalar(value);
        } else if (type.kind() == ColumnType.Kind.LIST) {
            List<@Nullable Object> items = new ArrayList<>();
            for (Object item : (List<?>) value) {
                items.add(of(type.child(0), item));
            }
            return items;
        }
        Map<String, @Nullable Object> object = new LinkedHashMap<>();
        if (value instanceof Object[] fields) {
            for (int i = 0; i < fields.length; i++) {
                object.put(type.children().get(i).name(), of(type.child(i), fields[i]));
            }
            return object;
        }
        for (Object item : (List<?>) value) {
            Object[] entry = (Object[]) item;
            Object key = of(type.child(0), entry[0]);
            object.put(key instanceof String text ? text : Json.write(key), of(type.child(1), entry[1]));
        }
        return object;
    }

    /** A value that is not nested. What JSON has no type for becomes text. */
    public static @Nullable Object scalar(Object value) {
        if (value instanceof Variant variant) {
            return variant.json();
        } else if (value instanceof Double number) {
            return Double.isFinite(number) ? Values.shortest(number) : number.toString();
        } else if (value instanceof Float number) {
            return Float.isFinite(number) ? new BigDecimal(NumberOutput.toString(number, true)) : number.toString();
        } else if (value instanceof byte[] bytes) {
            return Base64.getEncoder().encodeToString(bytes);
        } else if (value instanceof Instant instant) {
            return instant.equals(Instant.MAX) || instant.equals(Instant.MIN)
                    ? instant.toString()
                    : timestamp(LocalDateTime.ofInstant(instant, ZoneOffset.UTC)) + "+00:00";
        } else if (value instanceof LocalDateTime time) {
            return timestamp(time);
        } else if (value instanceof LocalTime time) {
            return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
        }
        return value instanceof LocalDate ? value.toString() : value;
    }

    private static String timestamp(LocalDateTime time) {
        return time.toLocalDate() + " " + DateTimeFormatter.ISO_LOCAL_TIME.format(time);
    }
}
