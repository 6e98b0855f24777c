package dev.firth.rows.lake;

import dev.firth.storage.Location;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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

    /** A field as a column: itself, or the structs that lead to it alone. */
    TableField pathTo(int id) {
        return IcebergTypes.fields(TypeUtil.select(holding(id), Set.of(id)).columns(), names)
                .get(0);
    }

    /** One schema with all these fields, of which some may repeat, or have been dropped and lost their name to another. */
    Schema schemaOf(List<TableField> wanted) {
        return new Schema(union(wanted));
    }

    private List<Types.NestedField> union(List<TableField> wanted) {
        Map<Integer, List<TableField>> childrenById = new LinkedHashMap<>();
        for (TableField field : wanted) {
            childrenById
                    .computeIfAbsent(Objects.requireNonNull(field.id()), first -> new ArrayList<>())
                    .addAll(field.children());
        }
        List<Types.NestedField> union = new ArrayList<>();
        Set<String> taken = new HashSet<>();
        childrenById.forEach((id, children) -> {
            Types.NestedField field = field(id);
            union.add(Types.NestedField.from(field)
                    .asOptional()
                    .withName(taken.add(field.name()) ? field.name() : field.name() + " #" + id)
                    .ofType(field.type().isStructType() ? Types.StructType.of(union(children)) : field.type())
                    .build());
        });
        return union;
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
