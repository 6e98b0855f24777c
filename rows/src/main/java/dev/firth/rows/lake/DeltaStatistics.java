package dev.firth.rows.lake;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.formats.Json;
import dev.firth.rows.ColumnType;
import dev.firth.rows.Values;
import dev.firth.rows.filter.Literals;
import dev.firth.rows.filter.Range;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Arrays;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads ranges from the statistics of a Delta file, each widened by as much as any writer may have cut from it. */
final class DeltaStatistics {
    /** Some writers pass a decimal through a double. */
    private static final int SAFE_DIGITS = 15;
    /** Before it, calendars differ and zones have offsets with seconds, which writers leave out. */
    private static final Instant SAFE_TIMES = Instant.parse("1973-01-01T00:00:00Z");

    private final Map<?, ?> statistics;

    DeltaStatistics(@Nullable ByteBuffer json) {
        statistics =
                json == null ? Map.of() : parse(UTF_8.decode(json.duplicate()).toString());
    }

    /** -1 if they do not tell. */
    long rows() {
        return statistics.get("numRecords") instanceof Long rows ? rows : -1;
    }

    Range range(TableField field) {
        if (field.type().isNested() || field.type().kind() == ColumnType.Kind.VARIANT) {
            return Range.ANY;
        }
        Object nulls = cell("nullCount", field);
        return new Range(
                bound(field.type(), cell("minValues", field), false),
                bound(field.type(), cell("maxValues", field), true),
                !(nulls instanceof Long count && count == 0),
                nulls == null || !nulls.equals(statistics.get("numRecords")));
    }

    private @Nullable Object cell(String kind, TableField field) {
        return statistics.get(kind) instanceof Map<?, ?> cells
                ? cells.get(field.storedNames().get(0))
                : null;
    }

    private static Map<?, ?> parse(String json) {
        try {
            return Json.parseObject(json);
        } catch (IOException | NumberFormatException unreadable) {
            return Map.of();
        }
    }

    private static @Nullable Object bound(ColumnType type, @Nullable Object cell, boolean upper) {
        return switch (type.kind()) {
            case INTEGER -> cell instanceof Long ? cell : null;
            case DECIMAL ->
                cell instanceof Number && Values.decimal(cell).abs().compareTo(limit(type)) < 0 ? cell : null;
            case STRING -> cell instanceof String text ? text(text, upper) : null;
            case DATE, TIMESTAMP, INSTANT -> cell instanceof String text ? time(type, text, upper) : null;
            case NULL, BOOLEAN, FLOAT, DOUBLE, BINARY, TIME, VARIANT, LIST, MAP, STRUCT, OTHER -> null;
        };
    }

    private static BigDecimal limit(ColumnType type) {
        return BigDecimal.ONE.scaleByPowerOfTen(SAFE_DIGITS - type.scale());
    }

    /** Either bound may be a bare prefix, and from the surrogates on writers differ in their order. */
    private static byte[] text(String text, boolean upper) {
        int end = 0;
        while (end < text.length() && text.charAt(end) < Character.MIN_SURROGATE && text.charAt(end) != 0x7F) {
            end++;
        }
        byte[] prefix = text.substring(0, end).getBytes(UTF_8);
        if (upper) {
            prefix = Arrays.copyOf(prefix, prefix.length + 1);
            prefix[prefix.length - 1] = (byte) 0xFF;
        }
        return prefix;
    }

    private static @Nullable Object time(ColumnType type, String text, boolean upper) {
        Object value = Literals.parse(type, text);
        boolean zoned = text.matches(".*:.*(Z|[-+]\\d\\d:\\d\\d)");
        if (value == null || Values.onTimeLine(value).isBefore(SAFE_TIMES)) {
            return null;
        } else if (type.kind() == ColumnType.Kind.DATE) {
            return value;
        } else if (type.kind() == ColumnType.Kind.INSTANT ? !zoned : zoned && !text.endsWith("Z")) {
            return null;
        }
        // Writers cut timestamps to milliseconds.
        return Values.onTimeLine(value).plusMillis(upper ? 1 : 0);
    }
}
