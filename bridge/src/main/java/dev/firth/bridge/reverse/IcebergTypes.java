package dev.firth.bridge.reverse;

import dev.firth.formats.delta.PrimitiveTypes;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;

/** Iceberg's types as Delta's. */
final class IcebergTypes {
    private static final String LEAVE_OUT = "Drop the column, or use firth copy to write a Delta table with a cast";

    private IcebergTypes() {}

    /** Refuses a field that no Delta table can have, whatever its files hold. */
    static void requireExpressible(String path, Type type) {
        name(path, type);
        if (type.isNestedType()) {
            Map<String, String> siblings = new HashMap<>();
            if (type.asNestedType().fields().isEmpty()) {
                throw ReverseErrors.column(path, "is a struct with no fields", "Add a field, or drop the column");
            }
            for (Types.NestedField field : type.asNestedType().fields()) {
                String below = path.isEmpty() ? field.name() : path + "." + field.name();
                String other = siblings.put(field.name().toLowerCase(Locale.ROOT), below);
                if (other != null) {
                    throw ReverseErrors.column(
                            below,
                            "differs from " + other + " only in case, which Delta ignores",
                            "Rename one of them");
                }
                requireExpressible(below, field.type());
            }
        }
    }

    static String name(String path, Type type) {
        String name = type.typeId() == Type.TypeID.FIXED || type.typeId() == Type.TypeID.UUID
                ? "binary"
                : PrimitiveTypes.nameOf(type);
        if (type.typeId() == Type.TypeID.UNKNOWN) {
            throw ReverseErrors.column(
                    path,
                    "has the type unknown, which Delta's readers leave out or fail on",
                    "Drop it or give it a type");
        } else if (name == null) {
            throw ReverseErrors.column(path, "has the type " + type + ", which Delta lacks", LEAVE_OUT);
        }
        return name;
    }

    /** Whether Delta's readers take a stored type for this one with no feature. */
    static boolean readsAs(String stored, String type) {
        return stored.equals(type)
                || stored.equals(Footer.NULLS)
                || switch (type) {
                    case "timestamp" -> stored.equals(Footer.MILLIS) || stored.equals(Footer.INT96);
                    case "timestamp_ntz" -> stored.equals(Footer.MILLIS) || stored.equals("timestamp");
                    case "string" -> stored.equals("binary");
                    case "binary" -> stored.equals("string");
                    default -> false;
                };
    }

    /** The promotions that both formats have. */
    static boolean widensTo(String stored, Type type) {
        return PrimitiveTypes.of(stored) instanceof Type.PrimitiveType narrow
                && type.isPrimitiveType()
                && narrow.typeId() != Type.TypeID.DATE
                && TypeUtil.isPromotionAllowed(narrow, type.asPrimitiveType());
    }
}
