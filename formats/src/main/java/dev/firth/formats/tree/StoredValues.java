package dev.firth.formats.tree;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.formats.parquet.LeafType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types.DecimalType;
import org.apache.iceberg.types.Types.TimestampType;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Types;
import org.jspecify.annotations.Nullable;

/** Iceberg's primitive values as Parquet stores them. */
final class StoredValues {
    private static final long MICROS_PER_DAY = 86_400_000_000L;

    private StoredValues() {}

    /** An optional field, or null for a type that Delta lacks. */
    static Types.@Nullable PrimitiveBuilder<PrimitiveType> typeOf(Type.PrimitiveType type) {
        return switch (type.typeId()) {
            case BOOLEAN -> Types.optional(PrimitiveTypeName.BOOLEAN);
            case INTEGER -> Types.optional(PrimitiveTypeName.INT32);
            case LONG -> Types.optional(PrimitiveTypeName.INT64);
            case FLOAT -> Types.optional(PrimitiveTypeName.FLOAT);
            case DOUBLE -> Types.optional(PrimitiveTypeName.DOUBLE);
            case DATE -> Types.optional(PrimitiveTypeName.INT32).as(LogicalTypeAnnotation.dateType());
            case TIMESTAMP ->
                Types.optional(PrimitiveTypeName.INT64)
                        .as(LogicalTypeAnnotation.timestampType(
                                ((TimestampType) type).shouldAdjustToUTC(), LogicalTypeAnnotation.TimeUnit.MICROS));
            case STRING -> Types.optional(PrimitiveTypeName.BINARY).as(LogicalTypeAnnotation.stringType());
            case BINARY -> Types.optional(PrimitiveTypeName.BINARY);
            case DECIMAL -> {
                DecimalType decimal = (DecimalType) type;
                int digits = decimal.precision();
                yield (digits > 18
                                ? Types.optional(PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY)
                                        .length(TypeUtil.decimalRequiredBytes(digits))
                                : Types.optional(digits > 9 ? PrimitiveTypeName.INT64 : PrimitiveTypeName.INT32))
                        .as(LogicalTypeAnnotation.decimalType(decimal.scale(), digits));
            }
            default -> null;
        };
    }

    static void write(PrimitiveType stored, Object value, RecordConsumer out) {
        Object plain = value instanceof BigDecimal decimal ? decimal.unscaledValue() : value;
        switch (stored.getPrimitiveTypeName()) {
            case BOOLEAN -> out.addBoolean((Boolean) plain);
            case INT32 -> out.addInteger(((Number) plain).intValue());
            case INT64 -> out.addLong(((Number) plain).longValue());
            case FLOAT -> out.addFloat((Float) plain);
            case DOUBLE -> out.addDouble((Double) plain);
            case BINARY ->
                out.addBinary(
                        plain instanceof ByteBuffer bytes
                                ? Binary.fromReusedByteBuffer(bytes.duplicate())
                                : Binary.fromConstantByteArray(
                                        plain instanceof byte[] bytes
                                                ? bytes
                                                : plain.toString().getBytes(UTF_8)));
            case FIXED_LEN_BYTE_ARRAY, INT96 -> {
                byte[] digits = ((BigInteger) plain).toByteArray();
                byte[] padded = new byte[stored.getTypeLength()];
                Arrays.fill(padded, (byte) (digits[0] >> 7));
                System.arraycopy(digits, 0, padded, padded.length - digits.length, digits.length);
                out.addBinary(Binary.fromConstantByteArray(padded));
            }
        }
    }

    /**
     * A stored value in the column's present type, which may be wider.
     *
     * @param number an integer, or the bits of a double; unused where there are {@code bytes}
     * @return null if the stored type does not widen to it
     */
    static @Nullable Object read(LeafType stored, long number, byte @Nullable [] bytes, Type.PrimitiveType to) {
        LeafType.Kind kind = stored.kind();
        boolean whole = kind == LeafType.Kind.INT || kind == LeafType.Kind.LONG;
        boolean floating = kind == LeafType.Kind.FLOAT || kind == LeafType.Kind.DOUBLE;
        return switch (to.typeId()) {
            case BOOLEAN -> kind == LeafType.Kind.BOOLEAN ? (Object) (number != 0) : null;
            case INTEGER -> kind == LeafType.Kind.INT ? (Object) (int) number : null;
            case DATE -> kind == LeafType.Kind.DATE ? (Object) (int) number : null;
            case LONG -> whole ? (Object) number : null;
            case FLOAT -> kind == LeafType.Kind.FLOAT ? (Object) (float) Double.longBitsToDouble(number) : null;
            case DOUBLE ->
                floating
                        ? (Object) Double.longBitsToDouble(number)
                        : kind == LeafType.Kind.INT ? (Object) (double) number : null;
            case TIMESTAMP ->
                kind == LeafType.Kind.DATE
                        ? (Object) (number * MICROS_PER_DAY)
                        : stored.isTimestamp()
                                ? (Object) stored.micros(
                                        bytes == null ? (Object) number : Binary.fromConstantByteArray(bytes))
                                : null;
            case STRING -> bytes == null ? null : new String(bytes, UTF_8);
            case BINARY -> bytes == null ? null : ByteBuffer.wrap(bytes);
            case DECIMAL -> {
                int scale = ((DecimalType) to).scale();
                boolean exact = whole || kind == LeafType.Kind.DECIMAL || kind == LeafType.Kind.VARYING_DECIMAL;
                yield exact && stored.scale() <= scale
                        ? stored.decimal(bytes == null ? (Object) number : Binary.fromConstantByteArray(bytes))
                                .setScale(scale)
                        : null;
            }
            default -> null;
        };
    }
}
