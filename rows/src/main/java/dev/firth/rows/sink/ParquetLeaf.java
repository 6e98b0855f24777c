package dev.firth.rows.sink;

import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.BINARY;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.BOOLEAN;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.DOUBLE;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.FLOAT;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT32;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT64;

import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.Values;
import dev.firth.rows.files.CellText;
import dev.firth.storage.FirthException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.function.BiConsumer;
import java.util.function.ToLongFunction;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type.Repetition;
import org.apache.parquet.schema.Types;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the Parquet type of a column that is not nested.
 *
 * <p>A variant is JSON text. A decimal with no limit, or with more than the 38 digits that readers take, is text. Times
 * are microseconds, or nanoseconds where the type has more than six digits. An infinite date or timestamp is the
 * largest integer or its negative, as DuckDB has it.
 */
final class ParquetLeaf {
    private static final int MAX_DIGITS = 38;
    private static final long NANOS_PER_SECOND = 1_000_000_000;

    private final String path;
    private final String name;
    private final ColumnType type;
    private final Repetition repetition;
    private final TimeUnit unit;

    ParquetLeaf(String path, Column column, Repetition repetition) {
        this.path = path;
        this.name = column.name();
        this.type = column.type();
        this.repetition = repetition;
        this.unit = type.precision() > 6 ? TimeUnit.NANOS : TimeUnit.MICROS;
    }

    ParquetField field() {
        return switch (type.kind()) {
            case NULL ->
                field(INT32, LogicalTypeAnnotation.unknownType(), (out, value) -> {
                    throw misfit(value);
                });
            case BOOLEAN -> field(BOOLEAN, null, (out, value) -> out.addBoolean((Boolean) value));
            case INTEGER -> integer();
            case DECIMAL -> decimal();
            case FLOAT -> field(FLOAT, null, (out, value) -> out.addFloat((Float) value));
            case DOUBLE -> field(DOUBLE, null, (out, value) -> out.addDouble((Double) value));
            case STRING -> field(BINARY, LogicalTypeAnnotation.stringType(), ParquetLeaf::addBytes);
            case BINARY -> field(BINARY, null, ParquetLeaf::addBytes);
            case VARIANT -> text(LogicalTypeAnnotation.jsonType());
            case DATE -> whole(32, LogicalTypeAnnotation.dateType(), this::days);
            case TIME ->
                whole(
                        64,
                        LogicalTypeAnnotation.timeType(false, unit),
                        value -> ticks(((LocalTime) value).toNanoOfDay()));
            case TIMESTAMP, INSTANT ->
                whole(
                        64,
                        LogicalTypeAnnotation.timestampType(type.kind() == ColumnType.Kind.INSTANT, unit),
                        this::sinceEpoch);
            case LIST, MAP, STRUCT, OTHER -> throw new IllegalArgumentException(type + " is no leaf");
        };
    }

    private ParquetField integer() {
        int digits = type.precision();
        int bits = digits == 0 || digits > 32 ? 64 : digits > 16 ? 32 : digits > 8 ? 16 : 8;
        return whole(
                bits,
                bits < 32 ? LogicalTypeAnnotation.intType(bits, true) : null,
                value -> value instanceof Long whole
                        ? whole
                        : unscaled(value, 19, 0).longValueExact());
    }

    private ParquetField decimal() {
        int digits = type.precision();
        int scale = type.scale();
        if (digits == 0 || digits > MAX_DIGITS || scale < 0 || scale > digits) {
            return text(LogicalTypeAnnotation.stringType());
        }
        LogicalTypeAnnotation annotation = LogicalTypeAnnotation.decimalType(scale, digits);
        if (digits <= 18) {
            return whole(
                    digits <= 9 ? 32 : 64,
                    annotation,
                    value -> unscaled(value, digits, scale).longValueExact());
        }
        int length = BigInteger.TEN.pow(digits).bitLength() / 8 + 1;
        return new ParquetField(
                Types.primitive(FIXED_LEN_BYTE_ARRAY, repetition)
                        .length(length)
                        .as(annotation)
                        .named(name),
                (out, value) -> {
                    byte[] least = unscaled(value, digits, scale).toByteArray();
                    byte[] padded = new byte[length];
                    Arrays.fill(padded, (byte) (least[0] >> 7));
                    System.arraycopy(least, 0, padded, length - least.length, least.length);
                    out.addBinary(Binary.fromConstantByteArray(padded));
                });
    }

    private BigInteger unscaled(Object value, int digits, int scale) {
        if (value instanceof Double) {
            throw misfit(value);
        }
        BigDecimal number = Values.decimal(value);
        if (number.signum() == 0) {
            return BigInteger.ZERO;
        }
        number = number.scale() > scale ? number.stripTrailingZeros() : number;
        if (number.scale() > scale || (long) number.precision() - number.scale() > digits - scale) {
            throw misfit(value);
        }
        return number.setScale(scale).unscaledValue();
    }

    private long days(Object value) {
        int sign = CellText.infinity(value);
        return sign == 0 ? ((LocalDate) value).toEpochDay() : sign * (long) Integer.MAX_VALUE;
    }

    private long sinceEpoch(Object value) {
        int sign = CellText.infinity(value);
        if (sign != 0) {
            return sign * Long.MAX_VALUE;
        }
        Instant instant = Values.onTimeLine(value);
        // Before the epoch, the whole second below a time may overflow where the time itself does not.
        int borrowed = instant.getEpochSecond() < 0 ? 1 : 0;
        return Math.addExact(
                Math.multiplyExact(instant.getEpochSecond() + borrowed, ticks(NANOS_PER_SECOND)),
                ticks(instant.getNano() - borrowed * NANOS_PER_SECOND));
    }

    private long ticks(long nanos) {
        if (unit == TimeUnit.MICROS && nanos % 1000 != 0) {
            throw new ArithmeticException("Finer than a microsecond");
        }
        return unit == TimeUnit.MICROS ? nanos / 1000 : nanos;
    }

    /** A type that is stored as an integer. The conversion throws {@link ArithmeticException} where it is not exact. */
    private ParquetField whole(int bits, @Nullable LogicalTypeAnnotation annotation, ToLongFunction<Object> convert) {
        return field(bits == 64 ? INT64 : INT32, annotation, (out, value) -> {
            long number;
            try {
                number = convert.applyAsLong(value);
            } catch (ArithmeticException e) {
                throw misfit(value);
            }
            if (bits == 64) {
                out.addLong(number);
            } else if (number >> (bits - 1) == number >> 63) {
                out.addInteger((int) number);
            } else {
                throw misfit(value);
            }
        });
    }

    private ParquetField text(LogicalTypeAnnotation annotation) {
        return field(BINARY, annotation, (out, value) -> addBytes(out, CellText.of(type, value)));
    }

    /** A caller's array is marked as reused, so that dictionaries and statistics copy it. */
    private static void addBytes(RecordConsumer out, Object value) {
        out.addBinary(
                value instanceof byte[] bytes
                        ? Binary.fromReusedByteArray(bytes)
                        : Binary.fromConstantByteArray(Values.bytes(value)));
    }

    private ParquetField field(
            PrimitiveTypeName stored,
            @Nullable LogicalTypeAnnotation annotation,
            BiConsumer<RecordConsumer, Object> writer) {
        return new ParquetField(
                Types.primitive(stored, repetition).as(annotation).named(name), writer);
    }

    private FirthException misfit(Object value) {
        String text = value.toString();
        return SinkErrors.misfit(
                path, type, "the value " + (text.length() > 60 ? text.substring(0, 60) + "..." : text));
    }
}
