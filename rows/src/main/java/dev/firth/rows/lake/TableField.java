package dev.firth.rows.lake;

import dev.firth.formats.Fingerprint;
import dev.firth.formats.Json;
import dev.firth.formats.parquet.FileField;
import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.JsonValues;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A column, or a part of one, with what identifies it in files.
 *
 * @param storedNames the names that files may give it
 * @param children the fields of a struct, the element of a list, or the key and value of a map
 * @param initial its value in files that were written before it existed
 */
record TableField(
        String name,
        List<String> storedNames,
        @Nullable Integer id,
        ColumnType type,
        List<TableField> children,
        @Nullable Object initial) {

    /** A column that files know by its own name. */
    static TableField named(Column column) {
        List<TableField> children = new ArrayList<>();
        for (Column child : column.type().children()) {
            children.add(named(child));
        }
        return new TableField(column.name(), List.of(column.name()), null, column.type(), children, null);
    }

    static List<Column> columns(List<TableField> fields) {
        List<Column> columns = new ArrayList<>();
        for (TableField field : fields) {
            columns.add(new Column(field.name, field.type));
        }
        return columns;
    }

    /** The fields of the wanted columns, in their order. */
    static List<TableField> select(List<TableField> fields, List<Column> wanted) {
        Map<String, TableField> byName = new HashMap<>();
        for (TableField field : fields) {
            byName.put(field.name, field);
        }
        List<TableField> selected = new ArrayList<>();
        for (Column column : wanted) {
            selected.add(Objects.requireNonNull(byName.get(column.name()), column.name()));
        }
        return selected;
    }

    /** A short text that changes with anything that decides which values the fields get. */
    static String fingerprint(List<TableField> fields) {
        StringBuilder text = new StringBuilder();
        describe(fields, text);
        return Fingerprint.of(text);
    }

    /** This field, with each variant in it left as its bytes, whose dates and floats JSON would not keep. */
    TableField encoded() {
        ColumnType own = type.kind() == ColumnType.Kind.VARIANT ? IcebergTypes.ENCODED_VARIANT : type;
        return new TableField(
                name,
                storedNames,
                id,
                own,
                children.stream().map(TableField::encoded).toList(),
                initial);
    }

    /** Its position among the fields of a struct in a file, or -1. */
    int findById(FileField struct) {
        return id == null ? -1 : struct.indexOfId(id);
    }

    int findByName(FileField struct, boolean anyCase) {
        int position = -1;
        for (int i = 0; position < 0 && i < storedNames.size(); i++) {
            position = anyCase ? struct.indexInAnyCase(storedNames.get(i)) : struct.indexOf(storedNames.get(i));
        }
        return position;
    }

    private static void describe(List<TableField> fields, StringBuilder text) {
        for (TableField field : fields) {
            text.append(Json.write(Arrays.asList(
                    field.name, field.storedNames, field.id, field.type, JsonValues.of(field.type, field.initial))));
            describe(field.children, text);
        }
    }
}
