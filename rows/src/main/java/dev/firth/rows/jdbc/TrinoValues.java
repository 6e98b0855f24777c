package dev.firth.rows.jdbc;

import dev.firth.rows.ColumnType.Kind;
import dev.firth.rows.Values;
import io.trino.jdbc.Row;
import java.math.BigDecimal;
import java.sql.Array;
import java.sql.SQLException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Brings values through Trino's driver whole. It would put times in the JVM's zone and the Julian calendar, mend broken
 * text and merge a map's keys, so times travel as text, text as bytes, and a map as a list of rows.
 */
final class TrinoValues {
    private TrinoValues() {}

    /** {@code depth} keeps the parameters of nested lambdas apart. */
    static String select(String value, SqlType type, int depth) {
        String item = "firth_" + depth;
        return switch (type.kind()) {
            case NULL, BOOLEAN, INTEGER, FLOAT, DOUBLE, BINARY, OTHER -> value;
            case DECIMAL, DATE, TIME, TIMESTAMP -> "CAST(" + value + " AS varchar)";
            case INSTANT -> "CAST(at_timezone(" + value + ", 'UTC') AS varchar)";
            case STRING -> "to_utf8(" + text(value, type) + ")";
            case VARIANT -> "json_format(" + value + ")";
            case LIST -> "transform(" + value + ", " + item + " -> " + select(item, type.child(0), depth + 1) + ")";
            case MAP -> "transform(map_entries(" + value + "), " + item + " -> " + row(item, type, depth + 1) + ")";
            case STRUCT -> "IF(" + value + " IS NOT NULL, " + row(value, type, depth) + ")";
        };
    }

    private static String row(String value, SqlType type, int depth) {
        return IntStream.range(0, type.children().size())
                .mapToObj(i -> select(value + "[" + (i + 1) + "]", type.child(i), depth))
                .collect(Collectors.joining(", ", "ROW(", ")"));
    }

    static String text(String value, SqlType type) {
        return switch (type.name()) {
            case "char" -> "trim(TRAILING ' ' FROM CAST(" + value + " AS varchar))";
            case "uuid" -> "CAST(" + value + " AS varchar)";
            default -> value;
        };
    }

    static @Nullable Object parse(@Nullable Object value, SqlType type) throws SQLException {
        if (value == null) {
            return null;
        }
        return switch (type.kind()) {
            case NULL, BOOLEAN, FLOAT, DOUBLE, BINARY, OTHER -> value;
            case INTEGER -> ((Number) value).longValue();
            case DECIMAL -> new BigDecimal((String) value);
            case STRING -> Values.ofBytes(type.type(), (byte[]) value, 0, ((byte[]) value).length);
            case VARIANT -> SqlTexts.json((String) value);
            case DATE -> SqlTexts.date((String) value);
            case TIME -> SqlTexts.time((String) value);
            case TIMESTAMP -> SqlTexts.timestamp((String) value);
            case INSTANT ->
                SqlTexts.timestamp(((String) value).replace(" UTC", "")).toInstant(ZoneOffset.UTC);
            case LIST, MAP -> items(value, type);
            case STRUCT -> fields((Row) value, type);
        };
    }

    private static List<@Nullable Object> items(Object value, SqlType type) throws SQLException {
        List<@Nullable Object> items = new ArrayList<>();
        for (Object item :
                value instanceof Array array ? Arrays.asList((Object[]) array.getArray()) : (List<?>) value) {
            items.add(type.kind() == Kind.MAP ? fields((Row) item, type) : parse(item, type.child(0)));
        }
        return items;
    }

    private static @Nullable Object[] fields(Row row, SqlType type) throws SQLException {
        @Nullable Object[] fields = new Object[type.children().size()];
        for (int i = 0; i < fields.length; i++) {
            fields[i] = parse(row.getFields().get(i).getValue(), type.child(i));
        }
        return fields;
    }
}
