package dev.firth.formats.delta;

import dev.firth.formats.Json;
import dev.firth.storage.Location;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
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

    /**
     * With an ID and a physical name for each field that has none. IDs only ever grow, so that no new column finds the
     * values of a dropped one.
     */
    public TableDefinition mapped(UnaryOperator<String> naming) {
        AtomicLong highest = new AtomicLong(number(MAX_COLUMN_ID, 0));
        columns.stream().flatMap(SchemaNode::all).forEach(node -> {
            if (node.metadata().get(SchemaNode.ID) instanceof Long own) {
                highest.accumulateAndGet(own, Math::max);
            }
        });
        List<SchemaNode> mapped = new ArrayList<>();
        columns.forEach(column -> mapped.add(column.mapped(highest::incrementAndGet, naming)));
        return withColumns(mapped, partitionColumns).with(MAX_COLUMN_ID, highest.toString());
    }

    /** With names for the hidden columns of row tracking, unless it has them. */
    public TableDefinition withRowTrackingColumns() {
        return named("delta.rowTracking.materializedRowIdColumnName", "_row-id-col-")
                .named("delta.rowTracking.materializedRowCommitVersionColumnName", "_row-commit-version-col-");
    }

    private TableDefinition named(String property, String prefix) {
        return property(property).isEmpty() ? with(property, prefix + UUID.randomUUID()) : this;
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
