package dev.firth.bridge;

import dev.firth.formats.parquet.FileField;
import dev.firth.formats.parquet.LeafType;
import dev.firth.formats.parquet.ParquetFile;
import dev.firth.formats.parquet.WriterCalendar;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/** Where PyIceberg 0.11 departs from the specification in reading partition columns and nested fields. */
final class PyIcebergFaults {
    private PyIcebergFaults() {}

    /** Whether a partition value is worth a look at the footer. An empty string is null in the log, but not in a file. */
    static boolean isSuspect(Column column, @Nullable Object value) {
        return value == null ? column.type().typeId() == Type.TypeID.STRING : ofAbsentPartitionColumn(value) != null;
    }

    /** The fault in filling a column from its partition value, if there is one. */
    static @Nullable Check ofAbsentPartitionColumn(@Nullable Object value) {
        if (value instanceof Number number ? number.doubleValue() == 0 : value instanceof Boolean truth && !truth) {
            return Check.FALSY_PARTITION;
        }
        return value instanceof Double exact && !exact.isNaN() && exact.floatValue() != exact
                ? Check.DOUBLE_PARTITION
                : null;
    }

    /** Whether a partition column that the file stores holds anything but the log's value, which is what Delta reads. */
    static boolean differs(
            ParquetFile file, FileField stored, Column column, @Nullable Object value, WriterCalendar calendar) {
        UnaryOperator<Object> converter = stored.shape() == FileField.Shape.PRIMITIVE
                ? LeafConversions.converter(LeafType.of(stored), column.type(), calendar)
                : null;
        if (converter == null) {
            return false;
        }
        long values = file.statistics(stored).valuesAtMost();
        if (value == null) {
            return values > 0 && file.anyValue(stored, any -> true);
        }
        return values < file.rowCount()
                || file.anyValue(stored, each -> {
                    Object converted = converter.apply(each);
                    return !value.equals(value instanceof String ? converted.toString() : converted);
                });
    }

    /** Whether a list or map is null anywhere that its parent is not. */
    static boolean holdsNull(ParquetFile file, FileField collection) {
        FileField projection = file.root().select(collection.path().subList(0, 1));
        boolean[] found = {false};
        file.forEachRecord(projection, record -> {
            found[0] = holdsNull(record, projection, collection);
            return !found[0];
        });
        return found[0];
    }

    private static boolean holdsNull(@Nullable Object value, FileField field, FileField collection) {
        if (value == null || field.equals(collection)) {
            return value == null && field.equals(collection);
        } else if (value instanceof List<?> items) {
            FileField each = field.isList() ? field.children().get(0) : field;
            return items.stream().anyMatch(item -> holdsNull(item, each, collection));
        } else if (value instanceof Object[] parts && field.shape() != FileField.Shape.VARIANT) {
            for (int i = 0; i < parts.length; i++) {
                if (holdsNull(parts[i], field.children().get(i), collection)) {
                    return true;
                }
            }
        }
        return false;
    }

    /**
     * The IDs of the struct fields that it matches by their names in the file. It rebuilds a list or map whose items are
     * structs, but casts any other whole, and the cast knows no IDs.
     */
    static Set<Integer> fieldsFoundByName(List<Column> columns) {
        Set<Integer> ids = new LinkedHashSet<>();
        for (Column column : columns) {
            collect(column, false, ids);
        }
        return ids;
    }

    private static void collect(Column column, boolean cast, Set<Integer> ids) {
        boolean struct = column.type().isStructType();
        for (Column child : column.children()) {
            if (cast && struct) {
                ids.add(child.id());
            }
            collect(child, cast || (!struct && !column.items().type().isStructType()), ids);
        }
    }
}
