package dev.firth.rows.lake;

import dev.firth.storage.Location;
import java.util.Set;
import java.util.TreeMap;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * The fields of an Iceberg table by ID, also those that were dropped after a delete named them.
 *
 * @param schema the one that the pin is read with
 */
record IcebergFields(Table table, Schema schema, @Nullable NameMapping names) {
    Types.NestedField field(int id) {
        return holding(id).findField(id);
    }

    /** A primitive field as a column: itself, or the structs that lead to it alone. */
    TableField pathTo(int id) {
        return IcebergTypes.fields(TypeUtil.select(holding(id), Set.of(id)).columns(), names)
                .get(0);
    }

    private Schema holding(int id) {
        if (schema.findField(id) != null) {
            return schema;
        }
        // The newest has the widest type.
        for (Schema other : new TreeMap<>(table.schemas()).descendingMap().values()) {
            if (other.findField(id) != null) {
                return other;
            }
        }
        throw LakeErrors.contradicts(
                Location.parse(table.location()), "a delete names the field " + id + ", which no schema has");
    }
}
