package dev.firth.rows.files;

import dev.firth.rows.ColumnType;
import java.math.BigInteger;
import java.util.UUID;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DateType;
import org.apache.parquet.format.DecimalType;
import org.apache.parquet.format.IntType;
import org.apache.parquet.format.JsonType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.MicroSeconds;
import org.apache.parquet.format.NanoSeconds;
import org.apache.parquet.format.NullType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.StringType;
import org.apache.parquet.format.TimeType;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.TimestampType;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.UUIDType;

/** Chooses the Parquet type of a field that is not nested. */
final class ParquetTypes {
    static final int MAX_DIGITS = 38;

    private ParquetTypes() {}

    static boolean holdsDecimal(ColumnType type) {
        return type.precision() > 0
                && type.precision() <= MAX_DIGITS
                && type.scale() >= 0
                && type.scale() <= type.precision();
    }

    static SchemaElement describe(SchemaElement element, StoredField field, String label, int bits) {
        ColumnType type = field.type();
        boolean nanos = StoredNumbers.inNanos(type);
        TimeUnit unit = nanos ? TimeUnit.NANOS(new NanoSeconds()) : TimeUnit.MICROS(new MicroSeconds());
        element.setType(bits == 64 ? Type.INT64 : Type.INT32);
        return switch (type.kind()) {
            case NULL -> element.setLogicalType(LogicalType.UNKNOWN(new NullType()));
            case BOOLEAN -> element.setType(Type.BOOLEAN);
            case INTEGER ->
                bits >= 32
                        ? element
                        : element.setLogicalType(LogicalType.INTEGER(new IntType((byte) bits, true)))
                                .setConverted_type(bits == 8 ? ConvertedType.INT_8 : ConvertedType.INT_16);
            case DECIMAL -> decimal(element, type, label);
            case FLOAT -> element.setType(Type.FLOAT);
            case DOUBLE -> element.setType(Type.DOUBLE);
            case STRING, BINARY -> bytes(element, field);
            case DATE ->
                element.setLogicalType(LogicalType.DATE(new DateType())).setConverted_type(ConvertedType.DATE);
            case TIME -> element.setLogicalType(LogicalType.TIME(new TimeType(false, unit)));
            case TIMESTAMP -> element.setLogicalType(LogicalType.TIMESTAMP(new TimestampType(false, unit)));
            case INSTANT -> {
                element.setLogicalType(LogicalType.TIMESTAMP(new TimestampType(true, unit)));
                yield nanos ? element : element.setConverted_type(ConvertedType.TIMESTAMP_MICROS);
            }
            case VARIANT, LIST, MAP, STRUCT, OTHER ->
                throw FileErrors.unwritable(label, "has the type " + type + ", which Firth cannot read");
        };
    }

    static int width(SchemaElement element) {
        return switch (element.getType()) {
            case BOOLEAN -> 1;
            case INT32, FLOAT -> 4;
            case INT64, DOUBLE -> 8;
            case INT96, BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> element.getType_length();
        };
    }

    private static SchemaElement bytes(SchemaElement element, StoredField field) {
        element.setType(Type.BYTE_ARRAY);
        return switch (field.form()) {
            case FIXED -> element.setType(Type.FIXED_LEN_BYTE_ARRAY).setType_length(field.length());
            case UUID ->
                element.setType(Type.FIXED_LEN_BYTE_ARRAY)
                        .setType_length(16)
                        .setLogicalType(LogicalType.UUID(new UUIDType()));
            case JSON ->
                element.setLogicalType(LogicalType.JSON(new JsonType())).setConverted_type(ConvertedType.JSON);
            case USUAL ->
                field.type().kind() == ColumnType.Kind.BINARY
                        ? element
                        : element.setLogicalType(LogicalType.STRING(new StringType()))
                                .setConverted_type(ConvertedType.UTF8);
        };
    }

    private static SchemaElement decimal(SchemaElement element, ColumnType type, String label) {
        if (!holdsDecimal(type)) {
            throw FileErrors.unwritable(label, "has the type " + type + ", and Parquet's decimals have 1 to 38 digits");
        } else if (type.precision() > 18) {
            element.setType(Type.FIXED_LEN_BYTE_ARRAY)
                    .setType_length(BigInteger.TEN.pow(type.precision()).bitLength() / 8 + 1);
        }
        return element.setLogicalType(LogicalType.DECIMAL(new DecimalType(type.scale(), type.precision())))
                .setConverted_type(ConvertedType.DECIMAL)
                .setPrecision(type.precision())
                .setScale(type.scale());
    }
}
