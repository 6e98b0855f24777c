package dev.firth.bridge;

import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.types.Type;

/** The warnings that a table's schema alone calls for. No rewrite of a file would help with these. */
final class ReaderAdvice {
    private ReaderAdvice() {}

    static List<String> of(Layout layout) {
        List<String> warnings = new ArrayList<>(layout.warnings());
        List<String> variants = new ArrayList<>();
        List<String> ofStructs = new ArrayList<>();
        for (Column column : layout.allColumns()) {
            Type type = column.type();
            if (type.isVariantType()) {
                variants.add(column.path());
            } else if ((type.isListType() || type.isMapType())
                    && column.children()
                            .get(column.children().size() - 1)
                            .type()
                            .isStructType()) {
                ofStructs.add(column.path());
            }
        }
        if (!variants.isEmpty()) {
            warnings.add("PyIceberg 0.11 cannot open a table with a variant column: " + some(variants));
        }
        if (!ofStructs.isEmpty()) {
            warnings.add("PyIceberg 0.11 reads a null list or map of structs as an empty one, in any Iceberg table: "
                    + some(ofStructs));
        }
        return warnings;
    }

    private static String some(List<String> names) {
        int shown = Math.min(names.size(), 5);
        return String.join(", ", names.subList(0, shown))
                + (shown < names.size() ? " and " + (names.size() - shown) + " more" : "");
    }
}
