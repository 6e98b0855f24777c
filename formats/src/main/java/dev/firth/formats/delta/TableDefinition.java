package dev.firth.formats.delta;

import dev.firth.formats.Json;
import dev.firth.storage.Location;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A whole {@code metaData} action. Its properties may hold secrets, so it belongs in no message.
 *
 * @param partitionColumns logical names
 * @param rest the fields that no writer looks into, such as the name and the description
 */
public record TableDefinition(
        String id,
        List<SchemaNode> columns,
        List<String> partitionColumns,
        Map<String, String> properties,
        Map<String, @Nullable Object> rest) {
    public static final String MAPPING_MODE = "delta.columnMapping.mode";
    public static final String MAX_COLUMN_ID = "delta.columnMapping.maxColumnId";

    public TableDefinition {
        columns = List.copyOf(columns);
        partitionColumns = List.copyOf(partitionColumns);
        properties = Collections.unmodifiableMap(new TreeMap<>(properties));
    }

    /** A new table that has no columns yet. */
    public static TableDefinition empty(long now) {
        return new TableDefinition(
                UUID.randomUUID().toString(),
                List.of(),
                List.of(),
                Map.of(),
                Json.object("format", Json.object("provider", "parquet", "options", Map.of()), "createdTime", now));
    }

    static TableDefinition parse(Fields action) {
        Map<String, String> properties = new TreeMap<>();
        action.object("configuration").values().forEach((name, value) -> {
            if (value != null) {
                properties.put(String.valueOf(name), value.toString());
            }
        });
        Map<String, @Nullable Object> rest = new LinkedHashMap<>();
        for (String name : List.of("name", "description", "format", "createdTime")) {
            rest.put(name, action.get(name));
        }
        return new TableDefinition(
                action.text("id"),
                SchemaNode.parse(action.text("schemaString")),
                action.texts("partitionColumns"),
                properties,
                rest);
    }

    /** A property by its name in any case, or an empty text. */
    public String property(String name) {
        for (Map.Entry<String, String> property : properties.entrySet()) {
            if (property.getKey().equalsIgnoreCase(name)) {
                return property.getValue();
            }
        }
        return "";
    }

    public boolean isOn(String property) {
        return property(property).equalsIgnoreCase("true");
    }

    public boolean mapsColumns() {
        return property(MAPPING_MODE).matches("(?i)name|id");
    }

    /** A whole number, or {@code absent} if the property is none. */
    public long number(String property, long absent) {
        String text = property(property).strip();
        return text.matches("-?\\d{1,18}") ? Long.parseLong(text) : absent;
    }

    public TableDefinition withColumns(List<SchemaNode> others, List<String> partitionedBy) {
        return new TableDefinition(id, others, partitionedBy, properties, rest);
    }

    /** With a property set, or removed by null. */
    public TableDefinition with(String property, @Nullable String value) {
        Map<String, String> others = new TreeMap<>(properties);
        others.keySet().removeIf(property::equalsIgnoreCase);
        if (value != null) {
            others.put(property, value);
        }
        return new TableDefinition(id, columns, partitionColumns, others, rest);
    }

    /** What a reader would make of a version with this definition. */
    public TableState toState(Location table, long version, Protocol protocol) {
        return new TableState(table, version, protocol, TableMetadata.parse(new Fields("metaData", toAction())), -1);
    }

    public Map<String, @Nullable Object> toAction() {
        Map<String, @Nullable Object> action = Json.object(
                "id", id,
                "schemaString", SchemaNode.toJson(columns),
                "partitionColumns", partitionColumns,
                "configuration", properties);
        action.putAll(rest);
        return action;
    }
}
