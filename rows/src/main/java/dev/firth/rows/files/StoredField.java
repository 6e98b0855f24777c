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
 * @param length the bytes of each value of the form {@code FIXED}
 */
public record StoredField(
        int id, String name, ColumnType type, boolean required, List<StoredField> children, Form form, int length) {
    /** What the type alone does not tell. */
    public enum Form {
        USUAL,
        /** Binary values of one length. */
        FIXED,
        /** Text that is a UUID, stored as 16 bytes. */
        UUID,
        /** Text that is JSON. */
        JSON
    }

    public StoredField {
        children = List.copyOf(children);
    }

    public StoredField(int id, String name, ColumnType type, boolean required, List<StoredField> children) {
        this(id, name, type, required, children, Form.USUAL, 0);
    }

    /** This binary field, with values of one length. */
    public StoredField fixed(int bytes) {
        return new StoredField(id, name, type, required, children, Form.FIXED, bytes);
    }

    /** This text field, as UUIDs. Its bounds are text too. */
    public StoredField uuid() {
        return new StoredField(id, name, type, required, children, Form.UUID, 16);
    }

    /** This text field, marked as JSON. */
    public StoredField json() {
        return new StoredField(id, name, type, required, children, Form.JSON, 0);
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
