package dev.firth.bridge;

import dev.firth.formats.delta.TimeText;
import dev.firth.formats.parquet.LeafType;
import dev.firth.formats.parquet.LeafType.Kind;
import dev.firth.formats.parquet.WriterCalendar;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.function.UnaryOperator;
import org.apache.avro.util.Utf8;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.parquet.io.api.Binary;
import org.jspecify.annotations.Nullable;

/** Which stored types Iceberg readers take as a column's type, and how Delta reads those that they do not. */
final class LeafConversions {
    private LeafConversions() {}

    static boolean readsAsItIs(LeafType stored, Type type) {
        Kind kind = stored.kind();
        return switch (type.typeId()) {
            case BOOLEAN -> kind == Kind.BOOLEAN;
            case INTEGER -> kind == Kind.INT;
            case LONG -> kind == Kind.LONG || kind == Kind.INT;
            case FLOAT -> kind == Kind.FLOAT;
            case DOUBLE -> kind == Kind.DOUBLE || kind == Kind.FLOAT;
            case DECIMAL ->
                kind == Kind.DECIMAL
                        && stored.scale() == ((Types.DecimalType) type).scale()
                        && stored.precision() <= ((Types.DecimalType) type).precision();
            case DATE -> kind == Kind.DATE;
            case TIMESTAMP -> kind == Kind.MICROS || (kind == Kind.INT96 && hasZone(type));
            case STRING -> kind == Kind.TEXT;
            case BINARY -> kind == Kind.BYTES;
            default -> false;
        };
    }

    /**
     * From a stored value to Iceberg's internal form of the column's type, or null if the types contradict each other.
     * A value that does not fit throws {@link ArithmeticException}.
     */
    static @Nullable UnaryOperator<Object> converter(LeafType stored, Type type, WriterCalendar calendar) {
        Kind kind = stored.kind();
        if (kind == Kind.NULL) {
            return value -> value;
        }
        return switch (type.typeId()) {
            case BOOLEAN, INTEGER, FLOAT -> readsAsItIs(stored, type) ? value -> value : null;
            case LONG ->
                kind == Kind.UNSIGNED_INT
                        ? value -> Integer.toUnsignedLong((Integer) value)
                        : readsAsItIs(stored, type) ? value -> ((Number) value).longValue() : null;
            case DOUBLE ->
                kind == Kind.INT || readsAsItIs(stored, type) ? value -> ((Number) value).doubleValue() : null;
            case DECIMAL -> decimal(stored, (Types.DecimalType) type);
            case DATE -> kind == Kind.DATE || kind == Kind.INT ? value -> calendar.day((Integer) value) : null;
            case TIMESTAMP -> timestamp(stored, type, calendar);
            // Bytes that are not valid UTF-8 pass through a Utf8 unchanged.
            case STRING ->
                kind == Kind.TEXT || kind == Kind.BYTES ? value -> new Utf8(((Binary) value).getBytes()) : null;
            case BINARY ->
                kind == Kind.TEXT || kind == Kind.BYTES || kind == Kind.FIXED_BYTES
                        ? value -> ByteBuffer.wrap(((Binary) value).getBytes())
                        : null;
            default -> null;
        };
    }

    static boolean hasZone(Type type) {
        return type instanceof Types.TimestampType timestamp && timestamp.shouldAdjustToUTC();
    }

    private static @Nullable UnaryOperator<Object> decimal(LeafType stored, Types.DecimalType type) {
        return switch (stored.kind()) {
            case INT, LONG, UNSIGNED_INT, UNSIGNED_LONG, DECIMAL, VARYING_DECIMAL ->
                value -> {
                    BigDecimal scaled = stored.decimal(value).setScale(type.scale());
                    if (scaled.precision() > type.precision()) {
                        throw new ArithmeticException("A value has more digits than " + type);
                    }
                    return scaled;
                };
            default -> null;
        };
    }

    private static @Nullable UnaryOperator<Object> timestamp(LeafType stored, Type type, WriterCalendar calendar) {
        if (stored.kind() == Kind.DATE && !hasZone(type)) {
            return value -> Math.multiplyExact(TimeText.MICROS_PER_DAY, calendar.day((Integer) value));
        } else if (!stored.isTimestamp()) {
            return null;
        }
        // Timestamps with no zone came after the change of calendar, and Spark never recounts them.
        return hasZone(type)
                ? value -> calendar.micros(stored.micros(value), stored.kind() == Kind.INT96)
                : stored::micros;
    }
}
