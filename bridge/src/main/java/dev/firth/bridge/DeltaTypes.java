package dev.firth.bridge;

import dev.firth.formats.delta.DeltaField;
import java.util.List;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Delta's primitive types as Iceberg's, and the changes of type that Iceberg's readers follow. */
final class DeltaTypes {
    private static final int MAX_PRECISION = 38;

    private DeltaTypes() {}

    /** Null if Iceberg has no such type. */
    static @Nullable Type primitive(String name) {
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

    /** Whether some field has a type that format version 2 lacks. */
    static boolean needVersionThree(List<DeltaField> fields) {
        for (DeltaField field : fields) {
            if (field.type().equals("variant") || field.type().equals("void") || needVersionThree(field.children())) {
                return true;
            }
        }
        return false;
    }

    /** Whether a field may go from one type to the other while its old files and bounds stay as they are. */
    static boolean evolves(Type from, Type to) {
        if (from.typeId() == Type.TypeID.UNKNOWN) {
            return true;
        } else if (!from.isPrimitiveType() || !to.isPrimitiveType()) {
            return from.typeId() == to.typeId();
        }
        return TypeUtil.isPromotionAllowed(from, to.asPrimitiveType());
    }

    /** Whether old files may hold the column in a type that readers do not promote. */
    static boolean hasAwkwardPast(Column column) {
        for (String former : column.delta().formerTypes()) {
            Type from = primitive(former);
            if (from == null || !evolves(from, column.type())) {
                return true;
            }
        }
        return false;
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
