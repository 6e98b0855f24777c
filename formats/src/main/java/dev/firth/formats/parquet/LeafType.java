package dev.firth.formats.parquet;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;

/** What a leaf's physical type and annotation mean together, and how to read its values. */
public record LeafType(Kind kind, int precision, int scale) {
    private static final int EPOCH_JULIAN_DAY = 2_440_588;
    private static final long MICROS_PER_DAY = 86_400_000_000L;

    /** The meanings. */
    public enum Kind {
        BOOLEAN,
        INT,
        UNSIGNED_INT,
        LONG,
        UNSIGNED_LONG,
        FLOAT,
        DOUBLE,
        DECIMAL,
        /** A decimal in a byte array of varying length. */
        VARYING_DECIMAL,
        DATE,
        MILLIS,
        MICROS,
        NANOS,
        INT96,
        TEXT,
        BYTES,
        FIXED_BYTES,
        /** Parquet's type for a column that is always null. */
        NULL,
        OTHER
    }

    public static LeafType of(FileField leaf) {
        PrimitiveType type = leaf.type().asPrimitiveType();
        LogicalTypeAnnotation annotation = type.getLogicalTypeAnnotation();
        if (annotation instanceof DecimalLogicalTypeAnnotation decimal) {
            boolean varying = type.getPrimitiveTypeName() == PrimitiveType.PrimitiveTypeName.BINARY;
            return new LeafType(
                    varying ? Kind.VARYING_DECIMAL : Kind.DECIMAL, decimal.getPrecision(), decimal.getScale());
        }
        return new LeafType(kind(type), 0, 0);
    }

    public boolean isTimestamp() {
        return kind == Kind.MILLIS || kind == Kind.MICROS || kind == Kind.NANOS || kind == Kind.INT96;
    }

    /** A timestamp as the file counts it, in microseconds since 1970. */
    public long micros(Object stored) {
        return switch (kind) {
            case MILLIS -> Math.multiplyExact((Long) stored, 1000);
            case NANOS -> Math.floorDiv((Long) stored, 1000);
            case INT96 -> {
                ByteBuffer bytes = ((Binary) stored).toByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
                long nanos = bytes.getLong();
                yield (bytes.getInt() - (long) EPOCH_JULIAN_DAY) * MICROS_PER_DAY + nanos / 1000;
            }
            default -> (Long) stored;
        };
    }

    /** An integer or a decimal, exactly. */
    public BigDecimal decimal(Object stored) {
        if (stored instanceof Binary bytes) {
            return new BigDecimal(new BigInteger(bytes.getBytes()), scale);
        }
        return switch (kind) {
            case UNSIGNED_INT -> BigDecimal.valueOf(Integer.toUnsignedLong((Integer) stored));
            case UNSIGNED_LONG -> new BigDecimal(Long.toUnsignedString((Long) stored));
            default -> BigDecimal.valueOf(((Number) stored).longValue(), scale);
        };
    }

    private static Kind kind(PrimitiveType type) {
        LogicalTypeAnnotation annotation = type.getLogicalTypeAnnotation();
        if (annotation instanceof LogicalTypeAnnotation.UnknownLogicalTypeAnnotation) {
            return Kind.NULL;
        } else if (annotation instanceof LogicalTypeAnnotation.DateLogicalTypeAnnotation) {
            return Kind.DATE;
        } else if (annotation instanceof TimestampLogicalTypeAnnotation timestamp) {
            return Kind.valueOf(timestamp.getUnit().name());
        } else if (annotation instanceof IntLogicalTypeAnnotation integer) {
            if (integer.getBitWidth() == 64) {
                return integer.isSigned() ? Kind.LONG : Kind.UNSIGNED_LONG;
            }
            return integer.isSigned() || integer.getBitWidth() < 32 ? Kind.INT : Kind.UNSIGNED_INT;
        }
        return switch (type.getPrimitiveTypeName()) {
            case BOOLEAN -> Kind.BOOLEAN;
            case INT32 -> annotation == null ? Kind.INT : Kind.OTHER;
            case INT64 -> annotation == null ? Kind.LONG : Kind.OTHER;
            case INT96 -> Kind.INT96;
            case FLOAT -> Kind.FLOAT;
            case DOUBLE -> Kind.DOUBLE;
            case BINARY ->
                annotation == null || annotation instanceof LogicalTypeAnnotation.BsonLogicalTypeAnnotation
                        ? Kind.BYTES
                        : Kind.TEXT;
            case FIXED_LEN_BYTE_ARRAY -> Kind.FIXED_BYTES;
        };
    }
}
