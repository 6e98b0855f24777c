package dev.firth.rows.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.rows.Values;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.UUID;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Firth's values in the form that Iceberg has for partitions, bounds and filters. */
final class InternalValues {
    private InternalValues() {}

    /**
     * For a primitive type.
     *
     * @throws ArithmeticException if the type cannot hold the value
     */
    static Object of(Type type, Object value) {
        return switch (type.typeId()) {
            case INTEGER -> Math.toIntExact((Long) value);
            case DECIMAL -> decimal((Types.DecimalType) type, (BigDecimal) value);
            case DATE -> Math.toIntExact(((LocalDate) value).toEpochDay());
            case TIME -> ((LocalTime) value).toNanoOfDay() / 1000;
            case TIMESTAMP -> count(Values.onTimeLine(value), 1000);
            case TIMESTAMP_NANO -> count(Values.onTimeLine(value), 1);
            case STRING -> value instanceof byte[] bytes ? new String(bytes, UTF_8) : value;
            case UUID -> UUID.fromString((String) value);
            case FIXED, BINARY -> ByteBuffer.wrap((byte[]) value);
            default -> value;
        };
    }

    private static BigDecimal decimal(Types.DecimalType type, BigDecimal value) {
        BigDecimal scaled = value.setScale(type.scale(), RoundingMode.UNNECESSARY);
        if (scaled.precision() > type.precision()) {
            throw new ArithmeticException(value + " has too many digits");
        }
        return scaled;
    }

    private static long count(Instant time, int unitNanos) {
        long perSecond = 1_000_000_000 / unitNanos;
        // The earliest second that 64 bits reach into does not fit them whole.
        int borrowed = time.getEpochSecond() < 0 ? 1 : 0;
        return Math.addExact(
                Math.multiplyExact(time.getEpochSecond() + borrowed, perSecond),
                time.getNano() / unitNanos - borrowed * perSecond);
    }
}
