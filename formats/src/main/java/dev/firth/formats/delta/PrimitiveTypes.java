package dev.firth.formats.delta;

import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.util.Locale;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.iceberg.util.DateTimeUtil;
import org.jspecify.annotations.Nullable;

/** Delta's primitive types as Iceberg's, and back. */
public final class PrimitiveTypes {
    private static final int MAX_PRECISION = 38;

    private PrimitiveTypes() {}

    /** Null if Iceberg has no such type. */
    public static @Nullable Type of(String name) {
        return switch (name) {
            case "boolean" -> Types.BooleanType.get();
            case "byte", "short", "integer" -> Types.IntegerType.get();
            case "long" -> Types.LongType.get();
            case "float" -> Types.FloatType.get();
            case "double" -> Types.DoubleType.get();
            case "date" -> Types.DateType.get();
            case "timestamp" -> Types.TimestampType.withZone();
            case "timestamp_ntz" -> Types.TimestampType.withoutZone();
            case "string" -> Types.StringType.get();
            case "binary" -> Types.BinaryType.get();
            case "variant" -> Types.VariantType.get();
            case "void" -> Types.UnknownType.get();
            case "decimal" -> Types.DecimalType.of(10, 0);
            default -> name.startsWith("char(") || name.startsWith("varchar(") ? Types.StringType.get() : decimal(name);
        };
    }

    /** Delta's name for the same type, without the children of a nested one. Null if Delta has no such type. */
    public static @Nullable String nameOf(Type type) {
        return switch (type.typeId()) {
            case BOOLEAN, INTEGER, LONG, FLOAT, DOUBLE, DATE, STRING, BINARY, VARIANT, STRUCT, MAP ->
                type.typeId().name().toLowerCase(Locale.ROOT);
            case LIST -> "array";
            case TIMESTAMP -> ((Types.TimestampType) type).shouldAdjustToUTC() ? "timestamp" : "timestamp_ntz";
            case DECIMAL -> type.toString().replace(" ", "");
            case TIME, TIMESTAMP_NANO, UUID, FIXED, GEOMETRY, GEOGRAPHY, UNKNOWN -> null;
        };
    }

    /** From Iceberg's internal form to the one that {@link FileStats} and {@link PartitionValues} spell. */
    public static @Nullable Object plain(Type type, @Nullable Object value) {
        if (value instanceof ByteBuffer bytes) {
            return ByteBuffers.toByteArray(bytes);
        } else if (value instanceof Integer day && type.typeId() == Type.TypeID.DATE) {
            return LocalDate.ofEpochDay(day);
        } else if (value instanceof Long micros && type instanceof Types.TimestampType timestamp) {
            return timestamp.shouldAdjustToUTC()
                    ? DateTimeUtil.timestamptzFromMicros(micros).toInstant()
                    : DateTimeUtil.timestampFromMicros(micros);
        }
        return value;
    }

    private static @Nullable Type decimal(String name) {
        int comma = name.indexOf(',');
        if (!name.startsWith("decimal(") || !name.endsWith(")") || comma < 0) {
            return null;
        }
        try {
            int precision =
                    Integer.parseInt(name.substring("decimal(".length(), comma).strip());
            int scale = Integer.parseInt(
                    name.substring(comma + 1, name.length() - 1).strip());
            return precision < 1 || precision > MAX_PRECISION || scale < 0 || scale > precision
                    ? null
                    : Types.DecimalType.of(precision, scale);
        } catch (NumberFormatException e) {
            return null;
        }
    }
}
