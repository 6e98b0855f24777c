package dev.firth.rows.sink;

import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.ColumnType.Kind;
import dev.firth.rows.files.CellText;
import dev.firth.rows.files.StoredField;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Parquet that any reader takes, whatever the columns. A variant is JSON text, and so that no digit is lost, a decimal
 * with no limit or more than 38 digits is text too.
 */
final class PlainParquet {
    private static final int MAX_DIGITS = 38;

    private PlainParquet() {}

    static StoredField field(Column column) {
        ColumnType type = column.type();
        if (becomesText(type)) {
            StoredField text = StoredField.of(new Column(column.name(), ColumnType.STRING));
            return type.kind() == Kind.VARIANT ? text.json() : text;
        }
        return new StoredField(
                0,
                column.name(),
                type,
                false,
                type.children().stream().map(PlainParquet::field).toList());
    }

    static @Nullable Object value(ColumnType type, @Nullable Object value) {
        if (value == null) {
            return null;
        } else if (value instanceof Object[] fields) {
            @Nullable Object[] converted = new Object[fields.length];
            Arrays.setAll(converted, i -> value(type.child(i), fields[i]));
            return converted;
        } else if (value instanceof List<?> items) {
            List<@Nullable Object> converted = new ArrayList<>();
            // A map's pair has the map's own children.
            items.forEach(item -> converted.add(value(type.kind() == Kind.MAP ? type : type.child(0), item)));
            return converted;
        }
        return becomesText(type) ? CellText.of(type, value) : value;
    }

    private static boolean becomesText(ColumnType type) {
        int digits = type.precision();
        return type.kind() == Kind.VARIANT
                || (type.kind() == Kind.DECIMAL
                        && (digits == 0 || digits > MAX_DIGITS || type.scale() < 0 || type.scale() > digits));
    }
}
