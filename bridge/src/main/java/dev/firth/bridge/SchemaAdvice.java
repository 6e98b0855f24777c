package dev.firth.bridge;

import dev.firth.formats.iceberg.IdentitySpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.iceberg.types.Type;

/** The warnings that a table's schema alone calls for. No rewrite of a file would help with these. */
final class SchemaAdvice {
    private static final int NAMES_SHOWN = 5;

    private SchemaAdvice() {}

    static List<String> of(Layout layout) {
        List<String> warnings = new ArrayList<>(layout.warnings());
        List<Column> all = layout.allColumns();
        Set<Integer> byName = PyIcebergFaults.fieldsFoundByName(layout.columns());
        add(
                warnings,
                "cannot open a table with a variant column",
                all,
                column -> column.type().isVariantType());
        add(warnings, "reads a null list or map of structs as an empty one", all, Column::isCollectionOfStructs);
        add(
                warnings,
                "can lose rows when it filters on a partition column of type double",
                layout.partitionColumns(),
                column -> column.type().typeId() == Type.TypeID.DOUBLE);
        add(
                warnings,
                "can read null for a field with special characters in its name at this depth",
                all,
                column -> byName.contains(column.id())
                        && !IdentitySpec.avroName(column.delta().name())
                                .equals(column.delta().name()));
        return warnings;
    }

    private static void add(List<String> warnings, String fault, List<Column> columns, Predicate<Column> test) {
        List<String> names = new ArrayList<>();
        for (Column column : columns) {
            if (test.test(column)) {
                names.add(column.path());
            }
        }
        int shown = Math.min(names.size(), NAMES_SHOWN);
        if (shown > 0) {
            warnings.add("PyIceberg 0.11 " + fault + ", whatever wrote the table: "
                    + String.join(", ", names.subList(0, shown))
                    + (shown < names.size() ? " and " + (names.size() - shown) + " more" : ""));
        }
    }
}
