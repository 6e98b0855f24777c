package dev.firth.rows;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.firth.formats.Json;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Conversions between the plain values of {@link ColumnType.Kind} and their packed forms. */
public final class Values {
    public static final long MICROS_PER_SECOND = 1_000_000L;
    public static final long MICROS_PER_DAY = 86_400 * MICROS_PER_SECOND;

    private Values() {}

    /** The value that a {@link Vector.Longs} holds. */
    public static Object ofLong(ColumnType type, long value) {
        return switch (type.kind()) {
            case BOOLEAN -> value != 0;
            case INTEGER -> value;
            case DECIMAL -> BigDecimal.valueOf(value, type.scale());
            case FLOAT -> (float) Double.longBitsToDouble(value);
            case DOUBLE -> Double.longBitsToDouble(value);
            case DATE -> LocalDate.ofEpochDay(value);
            case TIME -> LocalTime.ofNanoOfDay(value * 1000);
            case TIMESTAMP -> LocalDateTime.ofInstant(instant(value), ZoneOffset.UTC);
            case INSTANT -> instant(value);
            case NULL, STRING, BINARY, VARIANT, LIST, MAP, STRUCT, OTHER ->
                throw new IllegalArgumentException(type + " does not fit 64 bits");
        };
    }

    /** A time or timestamp from a count of nanoseconds. */
    public static Object ofNanos(ColumnType type, long nanos) {
        return ofNanos(type, Math.floorDiv(nanos, 1000), Math.floorMod(nanos, 1000));
    }

    /** A time or timestamp from a count of microseconds, and the nanoseconds beyond them. */
    public static Object ofNanos(ColumnType type, long micros, int nanos) {
        return ((Temporal) ofLong(type, micros)).plus(nanos, ChronoUnit.NANOS);
    }

    /** The value that a {@link Vector.Slices} holds. */
    public static Object ofBytes(ColumnType type, byte[] bytes, int start, int length) {
        if (type.kind() == ColumnType.Kind.STRING) {
            String text = new String(bytes, start, length, UTF_8);
            // Decoding turns every broken sequence into the same character, which would make different values equal.
            if (text.indexOf('\uFFFD') < 0 || matches(text.getBytes(UTF_8), bytes, start, length)) {
                return text;
            }
        }
        return Arrays.copyOfRange(bytes, start, start + length);
    }

    /** Half of a surrogate pair has no UTF-8, and would be written as a question mark. */
    public static boolean hasHalfPair(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i)) && Character.isBmpCodePoint(text.codePointAt(i++))) {
                return true;
            }
        }
        return false;
    }

    /** The bytes of a text or binary value. */
    public static byte[] bytes(Object value) {
        return value instanceof String text ? text.getBytes(UTF_8) : (byte[]) value;
    }

    /** A value of an exact numeric kind. */
    public static BigDecimal decimal(Object value) {
        return value instanceof Long whole ? BigDecimal.valueOf(whole) : (BigDecimal) value;
    }

    /** The value with each decimal in it at its type's scale, where that only adds zeros. */
    public static @Nullable Object rescaled(ColumnType type, @Nullable Object value) {
        if (value instanceof BigDecimal decimal) {
            return decimal.scale() < type.scale() ? decimal.setScale(type.scale()) : decimal;
        } else if (value instanceof Object[] fields) {
            @Nullable Object[] scaled = new Object[fields.length];
            for (int i = 0; i < fields.length; i++) {
                scaled[i] = rescaled(type.child(i), fields[i]);
            }
            return scaled;
        } else if (value instanceof List<?> items) {
            List<@Nullable Object> scaled = new ArrayList<>(items.size());
            for (Object item : items) {
                // A map's pair has the map's own children.
                scaled.add(rescaled(type.kind() == ColumnType.Kind.MAP ? type : type.child(0), item));
            }
            return scaled;
        }
        return value;
    }

    /** Values with their columns' names, as a JSON object. */
    public static String show(List<Column> columns, List<@Nullable Object> values) {
        Map<String, @Nullable Object> object = new LinkedHashMap<>();
        for (int i = 0; i < columns.size(); i++) {
            ColumnType type = columns.get(i).type();
            object.put(columns.get(i).name(), JsonValues.of(type, rescaled(type, values.get(i))));
        }
        return Json.write(object);
    }

    /** The shortest decimal that reads back as the same finite double. */
    public static BigDecimal shortest(double value) {
        // Double.toString is not always the shortest before Java 19.
        return new BigDecimal(NumberOutput.toString(value, true));
    }

    /** A date or a timestamp of either kind on one time line, where a value with no zone counts as UTC. */
    public static Instant onTimeLine(Object value) {
        if (value instanceof LocalDate date) {
            return date.equals(LocalDate.MAX)
                    ? Instant.MAX
                    : date.equals(LocalDate.MIN)
                            ? Instant.MIN
                            : date.atStartOfDay().toInstant(ZoneOffset.UTC);
        } else if (value instanceof LocalDateTime time) {
            return time.equals(LocalDateTime.MAX)
                    ? Instant.MAX
                    : time.equals(LocalDateTime.MIN) ? Instant.MIN : time.toInstant(ZoneOffset.UTC);
        }
        return (Instant) value;
    }

    public static Instant instant(long micros) {
        return Instant.ofEpochSecond(
                Math.floorDiv(micros, MICROS_PER_SECOND), Math.floorMod(micros, MICROS_PER_SECOND) * 1000);
    }

    private static boolean matches(byte[] encoded, byte[] bytes, int start, int length) {
        return Arrays.equals(encoded, 0, encoded.length, bytes, start, start + length);
    }
}
