package dev.firth.copy.change;

import dev.firth.formats.Json;
import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.ColumnType.Kind;
import dev.firth.rows.Condition;
import dev.firth.rows.Source;
import dev.firth.rows.Values;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.Temporal;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The column of a watermark, and its values as a cursor and a filter hold them. */
final class Watermark {
    private static final Condition ANY = new Condition.And(List.of());

    private Watermark() {}

    /** By its exact name, or else by the only one that differs in case. */
    static Column find(Source source, String name) {
        List<Column> alike = source.columns().stream()
                .filter(column -> column.name().equalsIgnoreCase(name))
                .toList();
        return alike.stream()
                .filter(column -> alike.size() == 1 || column.name().equals(name))
                .findAny()
                .orElseThrow(() -> FeedErrors.noWatermark(name, source));
    }

    /** The column in the type to read it in, which orders its values as the last run did. */
    static Column typed(Column column, Layout layout, @Nullable Object last) {
        ColumnType type = layout.source().takesAnyType(column.name()) ? inferred(column, layout, last) : column.type();
        if (!orders(type) && type.kind() != Kind.NULL) {
            throw FeedErrors.unordered(column.name(), type);
        } else if (last != null
                && !Canonical.family(typeOf(last)).equals(Canonical.family(type))
                && !isText(type, last)) {
            throw FeedErrors.watermarkRetyped(column.name(), typeOf(last), type);
        }
        return new Column(column.name(), type);
    }

    static boolean orders(ColumnType type) {
        return switch (type.kind()) {
            case INTEGER, DECIMAL, FLOAT, DOUBLE, STRING, BINARY, DATE, TIMESTAMP, INSTANT -> true;
            case NULL, BOOLEAN, TIME, VARIANT, LIST, MAP, STRUCT, OTHER -> false;
        };
    }

    /** False for NULL, and for NaN and infinity, above which no later row could ever be. */
    static boolean places(@Nullable Object value) {
        if (value instanceof Double || value instanceof Float) {
            return ((Number) value).doubleValue() < Double.POSITIVE_INFINITY;
        }
        return value instanceof Temporal ? !Values.onTimeLine(value).equals(Instant.MAX) : value != null;
    }

    /** A comparison with a value, or what is always true if the column's type cannot spell that value. */
    static Condition bound(Column column, Condition.Operator operator, @Nullable Object value) {
        Kind kind = column.type().kind();
        Object constant = value instanceof Long whole
                ? BigDecimal.valueOf(whole)
                : value instanceof LocalDate day && kind == Kind.TIMESTAMP ? day.atStartOfDay() : value;
        if (constant instanceof Float narrow && kind == Kind.DOUBLE) {
            constant = narrow.doubleValue();
        }
        return constant != null && typeOf(constant).kind() == (kind == Kind.INTEGER ? Kind.DECIMAL : kind)
                ? new Condition.Compare(column, operator, constant)
                : ANY;
    }

    static @Nullable Map<String, @Nullable Object> toJson(@Nullable Object value) {
        return value == null ? null : Json.object("type", typeOf(value).toString(), "value", spell(value));
    }

    static String spell(Object value) {
        return value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : value.toString();
    }

    static @Nullable Object parse(@Nullable Object json) {
        if (!(json instanceof Map<?, ?> stored)) {
            return null;
        }
        String text = Cursor.field(stored, "value", String.class);
        try {
            return switch (Cursor.field(stored, "type", String.class)) {
                case "number" -> new BigDecimal(text);
                case "float" -> Float.valueOf(text);
                case "double" -> Double.valueOf(text);
                case "string" -> text;
                case "binary" -> HexFormat.of().parseHex(text);
                case "date" -> LocalDate.parse(text);
                case "timestamp_ntz" -> LocalDateTime.parse(text);
                case "timestamp" -> Instant.parse(text);
                default -> throw FeedErrors.damagedCursor();
            };
        } catch (IllegalArgumentException | DateTimeException e) {
            throw FeedErrors.damagedCursor();
        }
    }

    /** What text looks like can change with each file. A value that does not fit the first run's kind is then a bad row. */
    private static ColumnType inferred(Column column, Layout layout, @Nullable Object last) {
        ColumnType type = column.type();
        if (type.kind() == Kind.STRING || !orders(type)) {
            type = layout.stored().stream()
                    .filter(asked -> asked.name().equals(column.name()) && orders(asked.type()))
                    .map(Column::type)
                    .findAny()
                    .orElse(type);
        }
        boolean times = last instanceof Temporal && Canonical.family(type).startsWith("timestamp");
        if (last != null && !times) {
            type = last instanceof LocalDate ? ColumnType.TIMESTAMP : typeOf(last);
        }
        return Canonical.family(type).equals("number") ? ColumnType.NUMBER : type;
    }

    /** Text that is not UTF-8 comes as bytes. */
    private static boolean isText(ColumnType type, Object value) {
        return type.kind() == Kind.STRING && value instanceof byte[];
    }

    private static ColumnType typeOf(Object value) {
        if (value instanceof Number) {
            return value instanceof Float
                    ? ColumnType.FLOAT
                    : value instanceof Double ? ColumnType.DOUBLE : ColumnType.NUMBER;
        } else if (value instanceof Temporal) {
            return value instanceof LocalDate
                    ? ColumnType.DATE
                    : value instanceof Instant ? ColumnType.INSTANT : ColumnType.TIMESTAMP;
        }
        return value instanceof String ? ColumnType.STRING : ColumnType.BINARY;
    }
}
