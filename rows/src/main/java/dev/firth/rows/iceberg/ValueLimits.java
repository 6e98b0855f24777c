package dev.firth.rows.iceberg;

import dev.firth.rows.Values;
import dev.firth.rows.Variant;
import dev.firth.rows.Vector;
import dev.firth.rows.files.VariantBytes;
import dev.firth.rows.sink.SinkColumn;
import dev.firth.rows.spool.RowCodec;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** The values that Firth's type of a column allows and Iceberg's does not. */
record ValueLimits(Type type) implements SinkColumn.Limit {
    private static final String PART = "has a part, ";
    private static final Pattern UUID_TEXT = Pattern.compile("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}");

    /** Null where every value fits. */
    static @Nullable ValueLimits of(Type type) {
        return switch (type.typeId()) {
            case BOOLEAN, INTEGER, LONG, FLOAT, DOUBLE, DECIMAL, TIME, BINARY -> null;
            default -> new ValueLimits(type);
        };
    }

    @Override
    public @Nullable String objection(Vector values, int row) {
        if (values instanceof Vector.Coded coded) {
            return objection(coded.dictionary(), coded.codes()[row]);
        }
        return plainlyFits(values, row) ? null : objection(type, Objects.requireNonNull(values.get(row)));
    }

    /** For any value at all, NULL among them. */
    static @Nullable String objection(Types.NestedField field, @Nullable Object value) {
        return value != null
                ? objection(field.type(), value)
                : field.isRequired() ? "is NULL where the table says NOT NULL" : null;
    }

    /** Tells most packed values without making an object. */
    private boolean plainlyFits(Vector values, int row) {
        if (values instanceof Vector.Longs longs) {
            long value = longs.values()[row];
            return type instanceof Types.TimestampType || (type instanceof Types.DateType && value == (int) value);
        } else if (values instanceof Vector.Slices slices && type instanceof Types.StringType) {
            byte[] bytes = slices.bytes();
            int all = 0;
            for (int at = slices.starts()[row], end = at + slices.lengths()[row]; at < end; at++) {
                all |= bytes[at];
            }
            return all >= 0;
        }
        return false;
    }

    private static @Nullable String objection(Type type, Object value) {
        return switch (type.typeId()) {
            case STRING ->
                value instanceof String text && !Values.hasHalfPair(text) ? null : "is text that is not UTF-8";
            case UUID ->
                value instanceof String text && UUID_TEXT.matcher(text).matches()
                        ? null
                        : "is not a UUID in lower case, with its hyphens";
            case FIXED -> {
                int length = ((Types.FixedType) type).length();
                yield ((byte[]) value).length == length ? null : "is not " + length + " bytes long";
            }
            case DATE, TIMESTAMP, TIMESTAMP_NANO ->
                isInfinite(Values.onTimeLine(value))
                        ? "is an infinity, which Iceberg does not have"
                        : rangeObjection(type, value);
            case INTEGER, DECIMAL -> value instanceof Double ? "is not a finite number" : rangeObjection(type, value);
            case VARIANT -> value instanceof Variant variant ? VariantBytes.objection(variant) : null;
            case UNKNOWN -> "is not NULL, which is all that the type unknown holds";
            case STRUCT -> fieldObjection(type.asStructType().fields(), Arrays.asList((Object[]) value));
            case LIST, MAP -> itemObjection(type, (List<?>) value);
            default -> null;
        };
    }

    private static boolean isInfinite(Instant time) {
        return time.equals(Instant.MAX) || time.equals(Instant.MIN);
    }

    private static @Nullable String rangeObjection(Type type, Object value) {
        try {
            InternalValues.of(type, value);
            return null;
        } catch (ArithmeticException e) {
            return "is beyond the range of Iceberg's " + type;
        }
    }

    private static @Nullable String itemObjection(Type type, List<?> items) {
        List<Types.NestedField> fields = type.asNestedType().fields();
        Set<ByteBuffer> keys = new HashSet<>();
        RowCodec codec = type.isMapType() && items.size() > 1 ? new RowCodec() : null;
        for (Object item : items) {
            List<?> parts = type.isMapType() ? Arrays.asList((Object[]) item) : Collections.singletonList(item);
            String objection = fieldObjection(fields, parts);
            if (objection != null) {
                return objection;
            } else if (codec != null
                    && !keys.add(ByteBuffer.wrap(codec.add(parts.get(0)).take()))) {
                return "is a map that has a key twice";
            }
        }
        return null;
    }

    private static @Nullable String fieldObjection(List<Types.NestedField> fields, List<?> values) {
        for (int i = 0; i < fields.size(); i++) {
            Types.NestedField field = fields.get(i);
            String objection = objection(field, values.get(i));
            if (objection != null) {
                return PART
                        + field.name()
                        + (objection.startsWith(PART)
                                ? "." + objection.substring(PART.length())
                                : ", that " + objection);
            }
        }
        return null;
    }
}
