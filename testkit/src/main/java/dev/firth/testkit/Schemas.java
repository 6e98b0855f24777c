package dev.firth.testkit;

import dev.firth.testkit.DeltaType.ArrayOf;
import dev.firth.testkit.DeltaType.Decimal;
import dev.firth.testkit.DeltaType.MapOf;
import dev.firth.testkit.DeltaType.Primitive;
import dev.firth.testkit.DeltaType.Struct;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Walks, edits and serialises schemas. A path is dotted, and names collections' parts element, key and value. */
final class Schemas {
    private Schemas() {}

    /** The type and all types within it, by path, parents first. */
    static Map<String, DeltaType> paths(DeltaType type) {
        Map<String, DeltaType> found = new LinkedHashMap<>();
        collect("", type, found);
        return found;
    }

    private static void collect(String path, DeltaType type, Map<String, DeltaType> found) {
        found.put(path, type);
        if (type instanceof Struct struct) {
            struct.fields().forEach(field -> collect(join(path, field.name()), field.type(), found));
        } else if (type instanceof ArrayOf array) {
            collect(join(path, "element"), array.element(), found);
        } else if (type instanceof MapOf map) {
            collect(join(path, "key"), map.key(), found);
            collect(join(path, "value"), map.value(), found);
        }
    }

    static boolean holds(DeltaType type, Primitive leaf) {
        return paths(type).containsValue(leaf);
    }

    static DeltaType typeAt(Struct schema, String path) {
        DeltaType type = paths(schema).get(path);
        if (type == null) {
            throw new IllegalArgumentException("No column " + path + " in " + schema);
        }
        return type;
    }

    static String join(String parent, String name) {
        return parent.isEmpty() ? name : parent + "." + name;
    }

    static String parent(String path) {
        return path.substring(0, Math.max(0, path.lastIndexOf('.')));
    }

    static String lastName(String path) {
        return path.substring(path.lastIndexOf('.') + 1);
    }

    /** Changes the fields of the struct at a path; the empty path is the schema itself. */
    static Struct editStruct(Struct schema, String path, Consumer<List<Field>> edit) {
        List<Field> fields = new ArrayList<>(((Struct) typeAt(schema, path)).fields());
        edit.accept(fields);
        return (Struct) replace(schema, path, new Struct(fields));
    }

    static Struct editField(Struct schema, String path, UnaryOperator<Field> edit) {
        Field old = fieldAt(schema, path);
        return editStruct(schema, parent(path), fields -> fields.set(fields.indexOf(old), edit.apply(old)));
    }

    static Field fieldAt(Struct schema, String path) {
        return ((Struct) typeAt(schema, parent(path))).field(lastName(path));
    }

    /** Changes a leaf's type, and records the change on the nearest struct field above it. */
    static Struct widen(Struct schema, String path, DeltaType to) {
        String owner = path;
        while (!(typeAt(schema, parent(owner)) instanceof Struct)) {
            owner = parent(owner);
        }
        String within = owner.equals(path) ? "" : path.substring(owner.length() + 1);
        Field.TypeChange change = new Field.TypeChange(typeAt(schema, path), to, within);
        return editField(
                schema,
                owner,
                field -> new Field(
                        field.name(),
                        replace(field.type(), within, to),
                        field.nullable(),
                        field.id(),
                        field.physicalName(),
                        Stream.concat(field.changes().stream(), Stream.of(change))
                                .toList()));
    }

    /** Whether Iceberg readers promote old files by themselves. */
    static boolean promotable(DeltaType from, DeltaType to) {
        if (from instanceof Decimal narrow && to instanceof Decimal wide) {
            return narrow.scale() == wide.scale();
        }
        return to == Primitive.SHORT || to == Primitive.INTEGER || to == Primitive.LONG || from == Primitive.FLOAT;
    }

    private static DeltaType replace(DeltaType type, String path, DeltaType replacement) {
        if (path.isEmpty()) {
            return replacement;
        }
        int dot = path.indexOf('.');
        String head = dot < 0 ? path : path.substring(0, dot);
        String rest = dot < 0 ? "" : path.substring(dot + 1);
        if (type instanceof ArrayOf array) {
            return new ArrayOf(replace(array.element(), rest, replacement), array.containsNull());
        } else if (type instanceof MapOf map) {
            return head.equals("key")
                    ? new MapOf(replace(map.key(), rest, replacement), map.value(), map.valueContainsNull())
                    : new MapOf(map.key(), replace(map.value(), rest, replacement), map.valueContainsNull());
        }
        return new Struct(((Struct) type)
                .fields().stream()
                        .map(field -> field.name().equals(head)
                                ? field.withType(replace(field.type(), rest, replacement))
                                : field)
                        .toList());
    }

    /** Applies a change to every struct field at any depth, parents first. */
    static DeltaType mapFields(DeltaType type, UnaryOperator<Field> change) {
        if (type instanceof Struct struct) {
            List<Field> fields = new ArrayList<>();
            for (Field field : struct.fields()) {
                fields.add(change.apply(field).withType(mapFields(field.type(), change)));
            }
            return new Struct(fields);
        } else if (type instanceof ArrayOf array) {
            return new ArrayOf(mapFields(array.element(), change), array.containsNull());
        } else if (type instanceof MapOf map) {
            return new MapOf(mapFields(map.key(), change), mapFields(map.value(), change), map.valueContainsNull());
        }
        return type;
    }

    /** The type as the log's {@code schemaString} spells it, ready for {@link Json}. */
    static Object json(DeltaType type) {
        if (type instanceof Struct struct) {
            return Json.object(
                    "type",
                    "struct",
                    "fields",
                    struct.fields().stream().map(Schemas::fieldJson).toList());
        } else if (type instanceof ArrayOf array) {
            return Json.object(
                    "type", "array", "elementType", json(array.element()), "containsNull", array.containsNull());
        } else if (type instanceof MapOf map) {
            return Json.object(
                    "type",
                    "map",
                    "keyType",
                    json(map.key()),
                    "valueType",
                    json(map.value()),
                    "valueContainsNull",
                    map.valueContainsNull());
        }
        return type.toString();
    }

    private static Object fieldJson(Field field) {
        Map<String, Object> metadata = new LinkedHashMap<>();
        if (field.id() != 0) {
            metadata.put("delta.columnMapping.id", field.id());
            metadata.put("delta.columnMapping.physicalName", field.physicalName());
        }
        if (!field.changes().isEmpty()) {
            metadata.put(
                    "delta.typeChanges",
                    field.changes().stream()
                            .map(change -> Json.object(
                                    "toType",
                                    json(change.to()),
                                    "fromType",
                                    json(change.from()),
                                    "fieldPath",
                                    change.fieldPath().isEmpty() ? null : change.fieldPath()))
                            .toList());
        }
        return Json.object(
                "name", field.name(), "type", json(field.type()), "nullable", field.nullable(), "metadata", metadata);
    }
}
