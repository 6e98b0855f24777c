package dev.firth.parity;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.firth.formats.Json;
import dev.firth.parity.Form.Shape;
import dev.firth.rows.ColumnType;
import dev.firth.rows.JsonValues;
import dev.firth.rows.Values;
import dev.firth.rows.Variant;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the canonical encoding back, to split a row into its cells and to show them. */
final class Decoder {
    private final byte[] bytes;
    private int at;

    private Decoder(byte[] bytes, int at) {
        this.bytes = bytes;
        this.at = at;
    }

    /** Where each of so many cells starts, and where the last one ends. */
    static int[] split(byte[] bytes, int start, int cells) {
        Decoder decoder = new Decoder(bytes, start);
        int[] bounds = new int[cells + 1];
        bounds[0] = start;
        for (int i = 1; i <= cells; i++) {
            decoder.skip();
            bounds[i] = decoder.at;
        }
        return bounds;
    }

    /**
     * The cell at an offset. Numbers, days and microseconds are a {@code BigDecimal} or a {@code Double}; nested values
     * are a {@code List}, a map's of its keys and values in turn; a text is a {@code ByteBuffer}; the rest is a {@code
     * String}. Two values are equal only if their encodings are.
     */
    static @Nullable Object read(byte[] bytes, int at, Form form) {
        return new Decoder(bytes, at).value(form);
    }

    static Form childOf(Form form, int item) {
        return form.children().get(item % form.children().size());
    }

    /** A value of {@link #read} as JSON would have it. Binary is hexadecimal. */
    static @Nullable Object show(Cell cell, @Nullable Object value) {
        Shape shape = cell.form().shape();
        if (value instanceof List<?> items) {
            return showNested(cell, items);
        } else if (value instanceof ByteBuffer content) {
            byte[] stored = new byte[content.remaining()];
            content.duplicate().get(stored);
            Object text = Values.ofBytes(ColumnType.STRING, stored, 0, stored.length);
            Variant json = shape == Shape.JSON && text instanceof String string ? Variant.parse(string) : null;
            // JSON's null is shown as its text, to tell it from NULL.
            return json != null && json.json() != null
                    ? json.json()
                    : text instanceof byte[] raw ? "x'" + HexFormat.of().formatHex(raw) + "'" : text;
        } else if (value instanceof Double number) {
            return JsonValues.scalar(
                    (cell.type().kind() == ColumnType.Kind.FLOAT && (double) number.floatValue() == number)
                            ? (Object) number.floatValue()
                            : number);
        } else if (value instanceof BigDecimal number && shape == Shape.DATE) {
            return LocalDate.ofEpochDay(number.longValue()).toString();
        } else if (value instanceof BigDecimal micros && (shape == Shape.TIME || shape == Shape.TIMESTAMP)) {
            return showTime(cell, micros);
        }
        return value != null && shape == Shape.BOOLEAN ? (Object) value.equals("1") : value;
    }

    private static Object showNested(Cell cell, List<?> items) {
        List<@Nullable Object> list = new ArrayList<>();
        Map<String, @Nullable Object> object = new LinkedHashMap<>();
        for (int i = 0; i < items.size(); i++) {
            list.add(show(cell.children().get(i % cell.children().size()), items.get(i)));
            if (cell.form().shape() == Shape.STRUCT) {
                object.put(cell.form().names().get(i), list.get(i));
            } else if (cell.form().shape() == Shape.MAP && i % 2 == 1) {
                object.put(list.get(i - 1) instanceof String key ? key : Json.write(list.get(i - 1)), list.get(i));
            }
        }
        return cell.form().shape() == Shape.LIST ? list : object;
    }

    private static @Nullable Object showTime(Cell cell, BigDecimal micros) {
        BigDecimal seconds = micros.movePointLeft(6).setScale(0, RoundingMode.FLOOR);
        Instant instant = Instant.ofEpochSecond(
                seconds.longValue(),
                micros.subtract(seconds.movePointRight(6)).movePointRight(3).longValue());
        LocalDateTime time = LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
        return JsonValues.scalar(
                cell.form().shape() == Shape.TIME
                        ? time.toLocalTime()
                        : cell.type().kind() == ColumnType.Kind.INSTANT ? instant : time);
    }

    private @Nullable Object value(Form form) {
        boolean misfit = bytes[at] == Encoder.MISFIT;
        at += misfit ? 1 : 0;
        if (bytes[at] == Encoder.NULL) {
            at++;
            return null;
        } else if (opens(bytes[at])) {
            List<@Nullable Object> items = new ArrayList<>();
            for (at++; !closes(bytes[at]); ) {
                items.add(value(childOf(form, items.size())));
            }
            at++;
            return items;
        }
        int start = at;
        int length = word();
        if (length >= 0) {
            at += length;
            return form.shape() == Shape.FLOAT
                    ? number(new String(bytes, at - length, length, US_ASCII))
                    : ByteBuffer.wrap(bytes, at - length, length);
        }
        String word = new String(bytes, start, at - start - 1, US_ASCII);
        return switch (form.shape()) {
            case FLOAT -> Double.longBitsToDouble(HexFormat.fromHexDigitsToLong(word));
            case NUMBER, BYTES_LENGTH, DATE, TIME, TIMESTAMP -> number(word);
            case BOOLEAN, TEXT, BYTES, BYTES_HASH, JSON, LIST, MAP, STRUCT -> word;
        };
    }

    private static Object number(String word) {
        return word.equals("NaN") || word.endsWith(Numerals.INFINITY)
                ? (Object) Double.valueOf(word)
                : new BigDecimal(word);
    }

    private void skip() {
        int depth = 0;
        do {
            at += bytes[at] == Encoder.MISFIT ? 1 : 0;
            byte first = bytes[at];
            if (first == Encoder.NULL || opens(first) || closes(first)) {
                depth += opens(first) ? 1 : closes(first) ? -1 : 0;
                at++;
            } else {
                int length = word();
                at += Math.max(length, 0);
            }
        } while (depth > 0);
    }

    /** Passes the next semicolon and returns -1, or the next colon and returns the length before it. */
    private int word() {
        int length = 0;
        for (byte next = bytes[at++]; next != ':'; next = bytes[at++]) {
            if (next == ';') {
                return -1;
            }
            length = length * 10 + (next - '0');
        }
        return length;
    }

    private static boolean opens(byte first) {
        return first == '[' || first == '{' || first == '(';
    }

    private static boolean closes(byte first) {
        return first == ']' || first == '}' || first == ')';
    }
}
