package dev.firth.rows.files;

import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import java.util.ArrayList;
import java.util.List;

/**
 * A column or a nested field, as a Parquet file has it.
 *
 * @param id the field ID, or 0 for none
 * @param children one for each of the type's
 */
public record StoredField(int id, String name, ColumnType type, boolean required, List<StoredField> children) {
    public StoredField {
        children = List.copyOf(children);
    }

    /** With no IDs, and optional except for the keys of maps. */
    public static StoredField of(Column column) {
        return of(column, false);
    }

    private static StoredField of(Column column, boolean required) {
        List<StoredField> children = new ArrayList<>();
        for (Column child : column.type().children()) {
            children.add(of(child, column.type().kind() == ColumnType.Kind.MAP && children.isEmpty()));
        }
        return new StoredField(0, column.name(), column.type(), required, children);
    }
}
