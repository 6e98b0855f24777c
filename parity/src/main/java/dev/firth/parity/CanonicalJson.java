package dev.firth.parity;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.rows.ColumnType;
import dev.firth.rows.JsonValues;
import dev.firth.rows.Variant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The one spelling of a JSON value: no spaces, keys in the order of their UTF-8 bytes, numbers by value. */
final class CanonicalJson {
    private static final Comparator<String> BY_BYTES =
            (left, right) -> Arrays.compareUnsigned(left.getBytes(UTF_8), right.getBytes(UTF_8));

    private CanonicalJson() {}

    /** A value as JSON. A text is taken to be JSON already, and gives null if it is not. */
    static @Nullable Variant of(ColumnType type, Object value) {
        if (type.kind() == ColumnType.Kind.STRING) {
            return value instanceof String text ? Variant.parse(text) : null;
        }
        return new Variant(JsonValues.of(type, value));
    }

    static String write(Variant variant) {
        StringBuilder text = new StringBuilder();
        write(variant.json(), text);
        return text.toString();
    }

    private static void write(@Nullable Object json, StringBuilder text) {
        if (json instanceof Map<?, ?> object) {
            Map<String, @Nullable Object> sorted = new TreeMap<>(BY_BYTES);
            object.forEach((key, value) -> sorted.put(key.toString(), value));
            text.append('{');
            int start = text.length();
            sorted.forEach((key, value) -> {
                quote(key, text.append(text.length() > start ? "," : ""));
                write(value, text.append(':'));
            });
            text.append('}');
        } else if (json instanceof List<?> items) {
            text.append('[');
            for (int i = 0; i < items.size(); i++) {
                write(items.get(i), text.append(i > 0 ? "," : ""));
            }
            text.append(']');
        } else if (json instanceof String string) {
            quote(string, text);
        } else {
            text.append(json instanceof Number number ? Numerals.text(number) : json);
        }
    }

    /** Half a surrogate pair is escaped too, since UTF-8 would turn it into a question mark. */
    private static void quote(String string, StringBuilder text) {
        text.append('"');
        string.codePoints().forEach(point -> {
            if (point == '"' || point == '\\') {
                text.append('\\').appendCodePoint(point);
            } else if (point < ' ' || Character.getType(point) == Character.SURROGATE) {
                text.append("\\u").append(HexFormat.of().toHexDigits((char) point));
            } else {
                text.appendCodePoint(point);
            }
        });
        text.append('"');
    }
}
