package dev.firth.formats.delta;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Maps a Delta schema's columns by the field IDs of the Iceberg schema that it was made from. */
final class IcebergIds {
    private IcebergIds() {}

    static List<SchemaNode> withIds(List<SchemaNode> fields, Types.StructType struct) {
        List<SchemaNode> numbered = new ArrayList<>();
        for (SchemaNode field : fields) {
            Types.NestedField source = Objects.requireNonNull(struct.field(field.name()), field.name());
            String physical =
                    field.metadata().get(SchemaNode.PHYSICAL_NAME) instanceof String name ? name : field.name();
            Map<String, Long> items = new LinkedHashMap<>();
            SchemaNode node = withIdsBelow(field, source.type(), physical, items)
                    .with(SchemaNode.ID, (long) source.fieldId())
                    .with(SchemaNode.PHYSICAL_NAME, physical);
            numbered.add(items.isEmpty() ? node : node.with(SchemaNode.NESTED_IDS, items));
        }
        return numbered;
    }

    private static SchemaNode withIdsBelow(SchemaNode node, Type type, String path, Map<String, Long> items) {
        if (type.isStructType()) {
            return node.withType(node.type(), withIds(node.children(), type.asStructType()));
        }
        List<SchemaNode> children = new ArrayList<>();
        for (SchemaNode child : node.children()) {
            Types.NestedField item = type.asNestedType().fields().get(children.size());
            items.put(path + "." + child.name(), (long) item.fieldId());
            children.add(withIdsBelow(child, item.type(), path + "." + child.name(), items));
        }
        return node.withType(node.type(), children);
    }
}
