package dev.firth.rows.jdbc;

import static java.util.Objects.requireNonNull;

import dev.firth.rows.ColumnType;
import dev.firth.rows.ColumnType.Kind;
import dev.firth.rows.Values;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Brings every value as text, so that nothing depends on which driver the user has, or on its zone and calendar. A
 * nested value comes as JSON whose leaves are such texts.
 */
final class DatabricksValues {
    private DatabricksValues() {}

    static String select(String value, SqlType type) {
        String texts = texts(value, type, 0);
        return type.type().isNested() ? "to_json(named_struct('v', " + texts + "))" : texts;
    }

    private static String texts(String value, SqlType type, int depth) {
        String item = "firth_" + depth;
        return switch (type.kind()) {
            case NULL, BOOLEAN, INTEGER, DECIMAL, DOUBLE, OTHER -> string(value);
            case FLOAT -> string("CAST(" + value + " AS DOUBLE)");
            // A string may hold bytes that are not UTF-8, which a driver would turn into one and the same character.
            case STRING, BINARY -> "base64(" + DatabricksSql.utf8(value) + ")";
            case DATE -> string("unix_date(" + value + ")");
            case TIME, TIMESTAMP, INSTANT -> string(DatabricksSql.micros(value, type.kind()));
            case VARIANT -> "to_json(" + value + ")";
            case LIST -> "transform(" + value + ", " + item + " -> " + texts(item, type.child(0), depth + 1) + ")";
            case MAP -> "transform(map_entries(" + value + "), " + item + " -> " + fields(item, type, depth + 1) + ")";
            case STRUCT -> "CASE WHEN " + value + " IS NOT NULL THEN " + fields(value, type, depth) + " END";
        };
    }

    /** Those of a struct or a map's entry, under their positions. */
    private static String fields(String value, SqlType type, int depth) {
        StringJoiner fields = new StringJoiner(", ", "named_struct(", ")");
        for (int i = 0; i < type.children().size(); i++) {
            String name =
                    DatabricksDialect.SYNTAX.name(type.type().children().get(i).name());
            fields.add("'" + i + "', " + texts(value + "." + name, type.child(i), depth));
        }
        return fields.toString();
    }

    private static String string(String value) {
        return "CAST(" + value + " AS STRING)";
    }

    static @Nullable Object parse(@Nullable String text, SqlType type) {
        if (text == null || !type.type().isNested()) {
            return value(text, type);
        }
        return value(((Map<?, ?>) requireNonNull(SqlTexts.json(text).json())).get("v"), type);
    }

    private static @Nullable Object value(@Nullable Object json, SqlType type) {
        if (json == null) {
            return null;
        } else if (json instanceof String text) {
            return scalar(text, type.type());
        } else if (json instanceof Map<?, ?> fields) {
            return IntStream.range(0, type.children().size())
                    .mapToObj(i -> value(fields.get(Integer.toString(i)), type.child(i)))
                    .toArray();
        }
        List<@Nullable Object> items = new ArrayList<>();
        for (Object item : (List<?>) json) {
            items.add(value(item, type.kind() == Kind.MAP ? type : type.child(0)));
        }
        return items;
    }

    private static Object scalar(String text, ColumnType type) {
        return switch (type.kind()) {
            case BOOLEAN -> Boolean.valueOf(text);
            case DECIMAL -> new BigDecimal(text);
            case FLOAT -> (float) Double.parseDouble(text);
            case DOUBLE -> Double.valueOf(text);
            case STRING, BINARY -> {
                // Some releases break the lines.
                byte[] bytes = Base64.getMimeDecoder().decode(text);
                yield Values.ofBytes(type, bytes, 0, bytes.length);
            }
            case VARIANT -> VariantTexts.parse(text, () -> {});
            default -> Values.ofLong(type, Long.parseLong(text));
        };
    }
}
