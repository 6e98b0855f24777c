package dev.firth.bridge;

import dev.firth.formats.delta.DeltaField;
import dev.firth.formats.delta.PrimitiveTypes;
import java.util.List;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;

/** Which of Delta's types and changes of type Iceberg's readers follow. */
final class DeltaTypes {
    private DeltaTypes() {}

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
            Type from = PrimitiveTypes.of(former);
            if (from == null || !evolves(from, column.type())) {
                return true;
            }
        }
        return false;
    }
}
