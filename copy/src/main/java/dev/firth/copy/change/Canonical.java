package dev.firth.copy.change;

import dev.firth.formats.Json;
import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.Condition;
import dev.firth.rows.Source;
import dev.firth.rows.Values;
import dev.firth.rows.Variant;
import java.math.BigDecimal;
import java.time.LocalTime;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Forms of values and conditions that stay the same when a type is widened. Cursors hold their hashes, so they are frozen. */
final class Canonical {
    private Canonical() {}

    /** A value as JSON. A struct leaves out its NULLs, so that a new field changes nothing. */
    static @Nullable Object value(ColumnType type, @Nullable Object value) {
        if (value instanceof Object[] fields && type.kind() == ColumnType.Kind.STRUCT) {
            Map<String, Object> named = new TreeMap<>();
            for (int i = 0; i < fields.length; i++) {
                Object field = value(type.child(i), fields[i]);
                if (field != null) {
                    named.put(type.children().get(i).name(), field);
                }
            }
            return named;
        } else if (value instanceof Object[] pair) {
            return Arrays.asList(value(type.child(0), pair[0]), value(type.child(1), pair[1]));
        } else if (value instanceof List<?> items) {
            boolean map = type.kind() == ColumnType.Kind.MAP;
            Stream<String> texts = items.stream().map(item -> Json.write(value(map ? type : type.child(0), item)));
            return (map ? texts.sorted() : texts).toList();
        }
        return value instanceof Variant variant ? Arrays.asList(json(variant.json())) : scalar(value);
    }

    static Object condition(Condition condition) {
        if (condition instanceof Condition.And all) {
            return List.of("and", all.parts().stream().map(Canonical::condition).toList());
        } else if (condition instanceof Condition.Or any) {
            return List.of("or", any.parts().stream().map(Canonical::condition).toList());
        } else if (condition instanceof Condition.Not not) {
            return List.of("not", condition(not.part()));
        } else if (condition instanceof Condition.IsNull test) {
            return List.of("null", test.column().name());
        } else if (condition instanceof Condition.Like like) {
            return List.of("like", like.column().name(), like.pattern());
        }
        Condition.Compare compare = (Condition.Compare) condition;
        Object value = compare.value();
        // As the user wrote it, whether the column is read as a float or as a decimal.
        boolean floating =
                (value instanceof Float || value instanceof Double) && Double.isFinite(((Number) value).doubleValue());
        return Arrays.asList(
                compare.operator().symbol(),
                compare.column().name(),
                scalar(floating ? new BigDecimal(value.toString()) : value));
    }

    /** For each column and each field in one, by path: a word that is the same for types whose values are. */
    static Map<String, String> families(List<Column> columns, Source source) {
        Map<String, String> families = new TreeMap<>();
        for (Column column : columns) {
            if (source.takesAnyType(column.name())) {
                families.put(column.name(), "untyped");
            } else {
                addFamilies(column.name(), column.type(), families);
            }
        }
        return families;
    }

    static String family(ColumnType type) {
        return switch (type.kind()) {
            case INTEGER, DECIMAL, FLOAT, DOUBLE -> "number";
            case DATE, TIMESTAMP -> "timestamp_ntz";
            case INSTANT -> "timestamp";
            case NULL, BOOLEAN, STRING, BINARY, TIME, VARIANT, LIST, MAP, STRUCT, OTHER ->
                type.kind().name().toLowerCase(Locale.ROOT);
        };
    }

    private static void addFamilies(String path, ColumnType type, Map<String, String> families) {
        families.put(path, family(type));
        type.children().forEach(child -> addFamilies(path + "." + child.name(), child.type(), families));
    }

    private static @Nullable Object json(@Nullable Object node) {
        if (node instanceof Map<?, ?> object) {
            Map<String, @Nullable Object> sorted = new TreeMap<>();
            object.forEach((name, item) -> sorted.put(String.valueOf(name), json(item)));
            return sorted;
        } else if (node instanceof List<?> items) {
            List<@Nullable Object> converted = new ArrayList<>();
            items.forEach(item -> converted.add(json(item)));
            return converted;
        }
        return scalar(node);
    }

    private static @Nullable Object scalar(@Nullable Object value) {
        if (value instanceof Long || value instanceof BigDecimal) {
            return Values.decimal(value).stripTrailingZeros();
        } else if (value instanceof Number number) {
            return Double.isFinite(number.doubleValue())
                    ? new BigDecimal(number.doubleValue()).stripTrailingZeros()
                    : Double.toString(number.doubleValue());
        } else if (value instanceof byte[] bytes) {
            return HexFormat.of().formatHex(bytes);
        }
        return value instanceof Temporal && !(value instanceof LocalTime) ? Values.onTimeLine(value) : value;
    }
}
