package dev.firth.rows.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.firth.formats.Json;
import dev.firth.rows.ColumnType;
import dev.firth.rows.JsonValues;
import dev.firth.rows.Values;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.time.Instant;
import java.util.HexFormat;

/** Values as text, with every digit that they have. */
public final class CellText {
    /** Beyond this, the zeros of a number such as 1e999999999 are left to its exponent. */
    private static final int MAX_PLAIN_SCALE = 1000;

    private CellText() {}

    public static String of(ColumnType type, Object value) {
        return switch (type.kind()) {
            case LIST, MAP, STRUCT, VARIANT -> Json.write(JsonValues.of(type, value));
            case STRING -> value instanceof byte[] bytes ? escaped(bytes) : value.toString();
            case INTEGER, DECIMAL, FLOAT, DOUBLE -> number(value);
            case DATE, TIMESTAMP, INSTANT -> {
                int sign = infinity(value);
                yield sign == 0 ? String.valueOf(JsonValues.scalar(value)) : sign > 0 ? "infinity" : "-infinity";
            }
            case NULL, BOOLEAN, BINARY, TIME, OTHER -> String.valueOf(JsonValues.scalar(value));
        };
    }

    /** The sign of an infinite date or timestamp, and 0 for any other. */
    public static int infinity(Object time) {
        Instant instant = Values.onTimeLine(time);
        return instant.equals(Instant.MAX) ? 1 : instant.equals(Instant.MIN) ? -1 : 0;
    }

    private static String number(Object value) {
        if (value instanceof Double number) {
            return NumberOutput.toString(number, true);
        } else if (value instanceof Float number) {
            return NumberOutput.toString(number, true);
        }
        return value instanceof BigDecimal number && Math.abs((long) number.scale()) <= MAX_PLAIN_SCALE
                ? number.toPlainString()
                : value.toString();
    }

    /** Spells each byte that is not UTF-8 as {@code \xNN}, since one replacement character would hide a difference. */
    private static String escaped(byte[] bytes) {
        CharsetDecoder decoder = UTF_8.newDecoder();
        ByteBuffer in = ByteBuffer.wrap(bytes);
        CharBuffer out = CharBuffer.allocate(Math.multiplyExact(bytes.length, 4));
        while (decoder.decode(in, out, true).isError()) {
            out.put("\\x").put(HexFormat.of().toHexDigits(in.get()));
        }
        return out.flip().toString();
    }
}
