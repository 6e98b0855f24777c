package dev.firth.rows.jdbc;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads PostgreSQL's text for a value, as a session in UTC with ISO dates writes it. */
final class PostgresValues {
    /** The name of an array's outer dimensions. An array of a domain over an array is no such thing. */
    static final String MATRIX = "matrix";

    private final String text;
    private int at;

    private PostgresValues(String text, int at) {
        this.text = text;
        this.at = at;
    }

    static Object parse(String text, SqlType type) {
        return switch (type.kind()) {
            case BOOLEAN -> text.equals("t");
            case INTEGER -> Long.valueOf(text);
            case DECIMAL -> text.equals("NaN") || text.endsWith("y") ? Double.valueOf(text) : new BigDecimal(text);
            case FLOAT -> Float.valueOf(text);
            case DOUBLE -> Double.valueOf(text);
            case STRING -> type.name().equals("bpchar") ? SqlTexts.unpadded(text) : text;
            case BINARY -> HexFormat.of().parseHex(text, 2, text.length());
            case DATE -> infinite(text) ? extreme(text, LocalDate.MIN, LocalDate.MAX) : SqlTexts.date(iso(text));
            // The end of the day is later than every other time, and equal to none that PostgreSQL can hold.
            case TIME -> text.startsWith("24") ? LocalTime.MAX : SqlTexts.time(text);
            case TIMESTAMP ->
                infinite(text) ? extreme(text, LocalDateTime.MIN, LocalDateTime.MAX) : SqlTexts.timestamp(iso(text));
            case INSTANT -> infinite(text) ? extreme(text, Instant.MIN, Instant.MAX) : instant(iso(text));
            case VARIANT -> SqlTexts.json(text);
            // Bounds other than the usual ones come before the brace.
            case LIST -> new PostgresValues(text, text.indexOf('{')).array(type);
            case STRUCT -> new PostgresValues(text, 0).record(type);
            case NULL, MAP, OTHER -> throw new IllegalArgumentException(type.name());
        };
    }

    private static boolean infinite(String text) {
        return text.endsWith("infinity");
    }

    private static Object extreme(String text, Object least, Object most) {
        return text.startsWith("-") ? least : most;
    }

    /** The year 1 BC is the year 0. */
    private static String iso(String text) {
        if (!text.endsWith(" BC")) {
            return text;
        }
        int dash = text.indexOf('-');
        return (1 - Integer.parseInt(text, 0, dash, 10)) + text.substring(dash, text.length() - " BC".length());
    }

    private static Instant instant(String text) {
        int sign = Math.max(text.lastIndexOf('+'), text.lastIndexOf('-'));
        return SqlTexts.timestamp(text.substring(0, sign)).toInstant(ZoneOffset.of(text.substring(sign)));
    }

    private List<@Nullable Object> array(SqlType type) {
        List<@Nullable Object> items = new ArrayList<>();
        if (text.startsWith("{}", at)) {
            return items;
        }
        do {
            char first = text.charAt(++at);
            if ((first == '{') != type.name().equals(MATRIX)) {
                throw new UnreadableValue("arrays with different numbers of dimensions");
            } else if (first == '{') {
                items.add(array(type.child(0)));
            } else {
                String item = item('}');
                items.add(first != '"' && item.equals("NULL") ? null : parse(item, type.child(0)));
            }
        } while (text.charAt(at) == ',');
        at++;
        return items;
    }

    private @Nullable Object[] record(SqlType type) {
        @Nullable Object[] fields = new Object[type.children().size()];
        for (int i = 0; i < fields.length; i++) {
            int start = ++at;
            String field = item(')');
            fields[i] = at == start ? null : parse(field, type.child(i));
        }
        return fields;
    }

    /** Reads up to the next comma or closing mark. Arrays escape a quote with a backslash, and records double it. */
    private String item(char close) {
        StringBuilder item = new StringBuilder();
        boolean quoted = false;
        for (char c = text.charAt(at); quoted || (c != ',' && c != close); c = text.charAt(++at)) {
            if (c == '\\' || (quoted && c == '"' && text.charAt(at + 1) == '"')) {
                item.append(text.charAt(++at));
            } else if (c == '"') {
                quoted = !quoted;
            } else {
                item.append(c);
            }
        }
        return item.toString();
    }
}
