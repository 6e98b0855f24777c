package dev.firth.formats.delta;

import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Delta's primitive types as Iceberg's. */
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
