package dev.firth.rows.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.firth.rows.ColumnType;
import dev.firth.rows.ColumnType.Kind;
import dev.firth.rows.Variant;
import dev.firth.rows.Vector;
import dev.firth.rows.sink.SinkColumn;
import java.util.Base64;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Spells values as a sink's settings ask. Nested values and variants are JSON. */
final class Cells {
    private static final String NULL_VARIANT =
            "has a NULL among variants, which JSON cannot tell from a variant's null";
    private final Map<Kind, TimeSpelling> times = new EnumMap<>(Kind.class);
    private final Map<String, String> readOptions = new TreeMap<>();
    private final String binary;

    Cells(SinkSettings settings) {
        binary = settings.choice("binary", "base64", "base64", "hex", "bytea", "utf8");
        readOptions.put("binary", binary.equals("bytea") ? "hex" : binary);
        addFormat(settings, "date-format", Kind.DATE);
        addFormat(settings, "time-format", Kind.TIME);
        addFormat(settings, "timestamp-format", Kind.TIMESTAMP);
        addFormat(settings, "timestamp-format", Kind.INSTANT);
    }

    Map<String, String> readOptions() {
        return readOptions;
    }

    /** Whether its text may have more than the letters, digits and signs of ASCII. */
    boolean mayBeAnyText(ColumnType type) {
        return switch (type.kind()) {
            case STRING, VARIANT, LIST, MAP, STRUCT -> true;
            case BINARY -> !binary.equals("base64");
            default -> times.containsKey(type.kind());
        };
    }

    String text(ColumnType type, Object value) {
        TimeSpelling time = spelling(type, value);
        if (time != null) {
            return time.text(value);
        } else if (type.isNested()) {
            StringBuilder json = new StringBuilder();
            json(type, value, json);
            return json.toString();
        } else if (type.kind() != Kind.BINARY) {
            return CellText.of(type, value);
        }
        byte[] bytes = (byte[]) value;
        return switch (binary) {
            case "hex" -> HexFormat.of().formatHex(bytes);
            case "bytea" -> "\\x" + HexFormat.of().formatHex(bytes);
            case "utf8" -> new String(bytes, UTF_8);
            default -> Base64.getEncoder().encodeToString(bytes);
        };
    }

    /** NaN and the infinities are strings, since JSON has no such numbers. */
    void json(ColumnType type, @Nullable Object value, StringBuilder out) {
        if (value == null) {
            out.append("null");
        } else if (value instanceof Object[] fields) {
            out.append('{');
            int start = out.length();
            for (int i = 0; i < fields.length; i++) {
                if (fields[i] != null || type.child(i).kind() != Kind.VARIANT) {
                    quote(type.children().get(i).name(), out.append(out.length() > start ? "," : ""));
                    json(type.child(i), fields[i], out.append(':'));
                }
            }
            out.append('}');
        } else if (value instanceof List<?> items) {
            addItems(type, items, out);
        } else if (isBare(type, value)) {
            out.append(text(type, value));
        } else {
            quote(text(type, value), out);
        }
    }

    static void quote(String text, StringBuilder out) {
        JsonStringEncoder.getInstance().quoteAsString(text, out.append('"'));
        out.append('"');
    }

    /** Spells the most common packed values with no object made. Returns false for any other. The row is not NULL. */
    boolean addDigits(Vector vector, int row, Bytes out) {
        if (!(vector instanceof Vector.Longs longs)) {
            return false;
        }
        long value = longs.values()[row];
        ColumnType type = longs.type();
        boolean exact = type.kind() == Kind.INTEGER || (type.kind() == Kind.DECIMAL && type.scale() >= 0);
        if (!exact || value == Long.MIN_VALUE) {
            return false;
        } else if (value < 0) {
            out.write('-');
        }
        int scale = type.scale();
        int digits = 1;
        for (long rest = Math.abs(value); rest >= 10; rest /= 10) {
            digits++;
        }
        int length = Math.max(digits, scale + 1) + (scale > 0 ? 1 : 0);
        byte[] into = out.reserve(length);
        int start = out.size();
        long rest = Math.abs(value);
        for (int at = length - 1; at >= 0; at--) {
            if (scale > 0 && at == length - 1 - scale) {
                into[start + at] = '.';
            } else {
                into[start + at] = (byte) ('0' + rest % 10);
                rest /= 10;
            }
        }
        out.resize(start + length);
        return true;
    }

    SinkColumn.@Nullable Limit limit(ColumnType type) {
        if (type.kind() == Kind.STRING) {
            return ValueLimits::textObjection;
        }
        return ValueLimits.anywhere(
                type,
                part -> part.kind() == Kind.MAP
                        || (part.kind() == Kind.LIST && part.child(0).kind() == Kind.VARIANT)
                        || part.kind() == Kind.STRING
                        || (part.kind() == Kind.BINARY && binary.equals("utf8"))
                        || times.containsKey(part.kind()),
                this::objection);
    }

    private @Nullable String objection(ColumnType type, Object value) {
        TimeSpelling time = spelling(type, value);
        if (time != null) {
            return time.objection(value);
        } else if (type.kind() == Kind.STRING || type.kind() == Kind.BINARY) {
            return ValueLimits.textObjection(value);
        } else if (type.kind() == Kind.MAP) {
            Set<String> keys = new HashSet<>();
            for (Object item : (List<?>) value) {
                Object[] pair = (Object[]) item;
                if (pair[0] == null || !keys.add(text(type.child(0), pair[0]))) {
                    return "has a NULL or repeated key, which a JSON object cannot";
                } else if (pair[1] == null && type.child(1).kind() == Kind.VARIANT) {
                    return NULL_VARIANT;
                }
            }
        } else if (value instanceof List<?> variants && variants.stream().anyMatch(Objects::isNull)) {
            return NULL_VARIANT;
        }
        return null;
    }

    private void addItems(ColumnType type, List<?> items, StringBuilder out) {
        boolean list = type.kind() == Kind.LIST;
        out.append(list ? '[' : '{');
        String comma = "";
        for (Object item : items) {
            out.append(comma);
            comma = ",";
            if (list) {
                json(type.child(0), item, out);
            } else {
                Object[] pair = (Object[]) item;
                quote(pair[0] == null ? "null" : text(type.child(0), pair[0]), out);
                json(type.child(1), pair[1], out.append(':'));
            }
        }
        out.append(list ? ']' : '}');
    }

    private boolean isBare(ColumnType type, Object value) {
        if (value instanceof Double || value instanceof Float) {
            return Double.isFinite(((Number) value).doubleValue());
        }
        TimeSpelling time = spelling(type, value);
        return value instanceof Number
                || value instanceof Boolean
                || value instanceof Variant
                || (time != null && time.isCount());
    }

    private @Nullable TimeSpelling spelling(ColumnType type, Object value) {
        TimeSpelling time = times.get(type.kind());
        return time == null || (type.kind() != Kind.TIME && CellText.infinity(value) != 0) ? null : time;
    }

    private void addFormat(SinkSettings settings, String name, Kind kind) {
        if (settings.has(name)) {
            String format = settings.checked(name, "");
            times.put(kind, new TimeSpelling(format));
            readOptions.put(name, format);
            readOptions.put("zone", "UTC");
        }
    }
}
