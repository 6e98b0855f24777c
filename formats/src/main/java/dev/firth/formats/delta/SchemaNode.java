package dev.firth.formats.delta;

import dev.firth.formats.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.LongSupplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A node of a schema with all that its JSON says, so that a writer can change one part and keep the rest. Its shape is
 * that of a {@link DeltaField}.
 *
 * @param metadata a field's; elements, keys and values have none
 * @param userType the JSON of a user-defined type, for which {@code type} and {@code children} give the stored form
 */
public record SchemaNode(
        String name,
        String type,
        boolean nullable,
        Map<String, @Nullable Object> metadata,
        List<SchemaNode> children,
        @Nullable Map<?, ?> userType) {
    public static final String ID = "delta.columnMapping.id";
    public static final String PHYSICAL_NAME = "delta.columnMapping.physicalName";
    public static final String NESTED_IDS = "delta.columnMapping.nested.ids";
    public static final String TYPE_CHANGES = "delta.typeChanges";
    /** Spark's spelling of a field's whole type, where it has a {@code CHAR} or a {@code VARCHAR} in it. */
    public static final String DECLARED_TYPE = "__CHAR_VARCHAR_TYPE_STRING";

    public SchemaNode {
        children = List.copyOf(children);
    }

    public static SchemaNode of(String name, String type, boolean nullable, List<SchemaNode> children) {
        return new SchemaNode(name, type, nullable, Map.of(), children, null);
    }

    static List<SchemaNode> parse(String schemaString) {
        try {
            return node("", Json.parseObject(schemaString), false, Map.of()).children;
        } catch (IOException e) {
            throw new MalformedAction("its schema is not valid JSON");
        }
    }

    /** The {@code schemaString} of these columns. */
    public static String toJson(List<SchemaNode> columns) {
        return Json.write(of("", "struct", false, columns).typeJson());
    }

    public SchemaNode with(String key, Object value) {
        Map<String, @Nullable Object> more = new LinkedHashMap<>(metadata);
        more.put(key, value);
        return new SchemaNode(name, type, nullable, more, children, userType);
    }

    public SchemaNode withType(String other, List<SchemaNode> otherChildren) {
        return new SchemaNode(name, other, nullable, metadata, otherChildren, userType);
    }

    public boolean isStruct() {
        return type.equals("struct");
    }

    /** This node and all below it, parents first. */
    public Stream<SchemaNode> all() {
        return Stream.concat(Stream.of(this), children.stream().flatMap(SchemaNode::all));
    }

    /**
     * This field with an ID and a physical name for each field in it that has none. The elements, keys and values
     * of a new field get IDs too, without which Iceberg's readers cannot read its files.
     */
    public SchemaNode mapped(LongSupplier ids, UnaryOperator<String> naming) {
        if (metadata.containsKey(ID)) {
            return mappedBelow("", null, ids, naming);
        }
        String physical = naming.apply(name);
        Map<String, Long> nested = new LinkedHashMap<>();
        SchemaNode field =
                with(ID, ids.getAsLong()).with(PHYSICAL_NAME, physical).mappedBelow(physical, nested, ids, naming);
        return nested.isEmpty() ? field : field.with(NESTED_IDS, nested);
    }

    /** As above, with physical names that no field has ever had. */
    public SchemaNode mapped(LongSupplier ids) {
        return mapped(ids, logical -> freshName());
    }

    public static String freshName() {
        return "col-" + UUID.randomUUID();
    }

    /** Without the IDs and physical names that a table may have kept from a time when it mapped its columns. */
    SchemaNode unmapped() {
        Map<String, @Nullable Object> rest = new LinkedHashMap<>(metadata);
        rest.keySet().removeAll(List.of(ID, PHYSICAL_NAME, NESTED_IDS));
        return new SchemaNode(
                name,
                type,
                nullable,
                rest,
                children.stream().map(SchemaNode::unmapped).toList(),
                userType);
    }

    private SchemaNode mappedBelow(
            String path, @Nullable Map<String, Long> nested, LongSupplier ids, UnaryOperator<String> naming) {
        List<SchemaNode> mapped = new ArrayList<>();
        for (SchemaNode child : children) {
            if (isStruct()) {
                mapped.add(child.mapped(ids, naming));
            } else {
                if (nested != null) {
                    nested.put(path + "." + child.name, ids.getAsLong());
                }
                mapped.add(child.mappedBelow(path + "." + child.name, nested, ids, naming));
            }
        }
        return withType(type, mapped);
    }

    private Object typeJson() {
        if (userType != null) {
            return userType;
        }
        return switch (type) {
            case "struct" ->
                Json.object(
                        "type",
                        type,
                        "fields",
                        children.stream()
                                .map(field -> Json.object(
                                        "name",
                                        field.name,
                                        "type",
                                        field.typeJson(),
                                        "nullable",
                                        field.nullable,
                                        "metadata",
                                        field.metadata))
                                .toList());
            case "array" ->
                Json.object(
                        "type",
                        type,
                        "elementType",
                        children.get(0).typeJson(),
                        "containsNull",
                        children.get(0).nullable);
            case "map" ->
                Json.object(
                        "type",
                        type,
                        "keyType",
                        children.get(0).typeJson(),
                        "valueType",
                        children.get(1).typeJson(),
                        "valueContainsNull",
                        children.get(1).nullable);
            default -> type;
        };
    }

    private static SchemaNode node(
            String name, @Nullable Object type, boolean nullable, Map<String, @Nullable Object> metadata) {
        if (type instanceof String primitive) {
            return new SchemaNode(name, primitive, nullable, metadata, List.of(), null);
        }
        Fields nested = Fields.of("the type of " + name, type);
        List<SchemaNode> children = new ArrayList<>();
        switch (nested.text("type")) {
            case "udt" -> {
                SchemaNode stored = node(name, nested.get("sqlType"), nullable, metadata);
                return new SchemaNode(name, stored.type, nullable, metadata, stored.children, nested.values());
            }
            case "array" ->
                children.add(node("element", nested.get("elementType"), nested.flag("containsNull", true), Map.of()));
            case "map" -> {
                children.add(node("key", nested.get("keyType"), false, Map.of()));
                children.add(node("value", nested.get("valueType"), nested.flag("valueContainsNull", true), Map.of()));
            }
            default -> {
                for (Object item : nested.list("fields")) {
                    Fields field = Fields.of("a schema field", item);
                    Map<String, @Nullable Object> own = new LinkedHashMap<>();
                    field.object("metadata").values().forEach((key, value) -> own.put(String.valueOf(key), value));
                    children.add(node(field.text("name"), field.get("type"), field.flag("nullable", true), own));
                }
            }
        }
        return new SchemaNode(name, nested.text("type"), nullable, metadata, children, null);
    }
}
