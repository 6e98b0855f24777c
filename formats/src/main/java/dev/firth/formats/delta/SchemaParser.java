package dev.firth.formats.delta;

import dev.firth.formats.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Parses a {@code schemaString}. */
final class SchemaParser {
    private final boolean mapped;
    private final Set<Integer> ids = new HashSet<>();

    private SchemaParser(boolean mapped) {
        this.mapped = mapped;
    }

    /** Physical names and IDs in the schema count only if the table is {@code mapped}. */
    static List<DeltaField> parse(String schemaString, boolean mapped) {
        try {
            return new SchemaParser(mapped).fields(new Fields("schema", Json.parseObject(schemaString)));
        } catch (IOException e) {
            throw new MalformedAction(schemaString.isEmpty() ? "it has no schema" : "its schema is not valid JSON");
        }
    }

    private List<DeltaField> fields(Fields struct) {
        List<DeltaField> fields = new ArrayList<>();
        Set<String> names = new HashSet<>();
        Set<String> physicalNames = new HashSet<>();
        for (Object item : struct.list("fields")) {
            Fields field = Fields.of("a schema field", item);
            String name = field.text("name");
            Fields metadata =
                    new Fields("column " + name, field.object("metadata").values());
            String physicalName = mapped ? metadata.text(SchemaNode.PHYSICAL_NAME) : name;
            if (!names.add(name.toLowerCase(Locale.ROOT)) || !physicalNames.add(physicalName)) {
                throw new MalformedAction("its schema has two columns named " + name);
            }
            Integer id = mapped ? claim(metadata.number(SchemaNode.ID), name) : null;
            fields.add(node(name, physicalName, id, field.get("type"), new Owner(physicalName, metadata), ""));
        }
        return fields;
    }

    /** The nearest struct field, whose metadata also describes the elements, keys and values below it. */
    private record Owner(String physicalName, Fields metadata) {}

    private DeltaField node(
            String name, String physicalName, @Nullable Integer id, @Nullable Object type, Owner owner, String path) {
        String typeName;
        List<DeltaField> children = List.of();
        if (type instanceof String primitive) {
            typeName = primitive;
        } else {
            Fields nested = Fields.of("the type of " + name, type);
            typeName = nested.text("type");
            switch (typeName) {
                case "struct" -> children = fields(nested);
                case "array" -> children = List.of(part("element", nested.get("elementType"), owner, path));
                case "map" ->
                    children = List.of(
                            part("key", nested.get("keyType"), owner, path),
                            part("value", nested.get("valueType"), owner, path));
                case "udt" -> {
                    return node(name, physicalName, id, nested.get("sqlType"), owner, path);
                }
                default -> throw new MalformedAction("column " + name + " has the unknown type " + typeName);
            }
        }
        List<String> formerTypes = new ArrayList<>();
        for (Object item : owner.metadata.list(SchemaNode.TYPE_CHANGES)) {
            Fields change = Fields.of("a type change", item);
            if (change.text("fieldPath", "").equals(path)) {
                formerTypes.add(change.text("fromType"));
            }
        }
        String comment = path.isEmpty() && owner.metadata.get("comment") instanceof String text ? text : null;
        boolean collated = path.isEmpty() && owner.metadata.has("__COLLATIONS");
        String declared = owner.metadata.text(SchemaNode.DECLARED_TYPE, "");
        boolean padded = path.isEmpty() && declared.replace("varchar(", "").contains("char(");
        return new DeltaField(name, physicalName, id, typeName, children, formerTypes, comment, collated, padded);
    }

    private DeltaField part(String name, @Nullable Object type, Owner owner, String above) {
        String path = above.isEmpty() ? name : above + "." + name;
        Fields nestedIds = owner.metadata.object(SchemaNode.NESTED_IDS);
        String key = owner.physicalName + "." + path;
        Integer id = mapped && nestedIds.has(key) ? claim(nestedIds.number(key), key) : null;
        return node(name, name, id, type, owner, path);
    }

    private int claim(long id, String column) {
        if (id < 0 || id > Integer.MAX_VALUE || !ids.add((int) id)) {
            throw new MalformedAction("column " + column + " has the invalid or repeated ID " + id);
        }
        return (int) id;
    }
}
