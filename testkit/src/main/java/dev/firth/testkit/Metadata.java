package dev.firth.testkit;

import static java.util.Objects.requireNonNull;

import dev.firth.testkit.DeltaType.Struct;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A {@code metaData} action, and how rows read under it. */
record Metadata(String id, Struct schema, List<String> partitionColumns, Map<String, String> properties, long created) {
    static final String MAPPING = "delta.columnMapping.mode";
    static final String MAX_COLUMN_ID = "delta.columnMapping.maxColumnId";
    static final String ROW_TRACKING = "delta.enableRowTracking";
    static final String ROW_ID_COLUMN = "delta.rowTracking.materializedRowIdColumnName";
    static final String ROW_VERSION_COLUMN = "delta.rowTracking.materializedRowCommitVersionColumnName";
    static final String CHANGE_FEED = "delta.enableChangeDataFeed";
    static final String COMMIT_TIMESTAMPS = "delta.enableInCommitTimestamps";

    Metadata {
        partitionColumns = List.copyOf(partitionColumns);
        partitionColumns.forEach(schema::field);
        properties = Collections.unmodifiableMap(new TreeMap<>(properties));
    }

    boolean enabled(String property) {
        return "true".equals(properties.get(property));
    }

    boolean mapped() {
        return !properties.getOrDefault(MAPPING, "none").equals("none");
    }

    String property(String name) {
        return requireNonNull(properties.get(name), name);
    }

    Metadata withProperty(String name, String value) {
        Map<String, String> changed = new TreeMap<>(properties);
        changed.put(name, value);
        return new Metadata(id, schema, partitionColumns, changed, created);
    }

    /** Under column mapping, fields that have no ID get the next one and a random physical name. */
    Metadata withSchema(Struct newSchema, List<String> newPartitionColumns) {
        Metadata changed = new Metadata(id, newSchema, newPartitionColumns, properties, created);
        return mapped() ? changed.assignIds(field -> "col-" + UUID.randomUUID()) : changed;
    }

    Metadata assignIds(Function<Field, String> physicalName) {
        int[] last = {Integer.parseInt(properties.getOrDefault(MAX_COLUMN_ID, "0"))};
        Struct numbered = (Struct) Schemas.mapFields(
                schema,
                field -> field.id() != 0
                        ? field
                        : new Field(
                                field.name(),
                                field.type(),
                                field.nullable(),
                                ++last[0],
                                physicalName.apply(field),
                                field.changes()));
        return new Metadata(id, numbered, partitionColumns, properties, created)
                .withProperty(MAX_COLUMN_ID, Integer.toString(last[0]));
    }

    /** The columns that are not partition columns. */
    Struct dataSchema() {
        return new Struct(schema.fields().stream()
                .filter(field -> !partitionColumns.contains(field.name()))
                .toList());
    }

    /** A file's row as a reader sees it. Partition values come from the log's text, parsed at the present type. */
    Row read(AddFile file, int position) {
        Row stored = file.rows().get(position);
        for (Map.Entry<String, @Nullable String> partition :
                file.partitionValues().entrySet()) {
            stored = stored.with(partition.getKey(), partition.getValue());
        }
        return Values.toLogical(schema, stored);
    }

    /** Adds the row's ID and commit version, if rows are tracked. */
    Row readWithLineage(AddFile file, int position) {
        Row row = read(file, position);
        if (!enabled(ROW_TRACKING)) {
            return row;
        }
        AddFile.Lineage lineage = requireNonNull(file.lineage());
        Row stored = file.rows().get(position);
        return row.with(
                        Row.ROW_ID,
                        Objects.requireNonNullElse(stored.get(property(ROW_ID_COLUMN)), lineage.baseRowId() + position))
                .with(
                        Row.LAST_UPDATED,
                        Objects.requireNonNullElse(stored.get(property(ROW_VERSION_COLUMN)), lineage.commitVersion()));
    }

    Map<String, Object> action() {
        return Json.object(
                "id",
                id,
                "format",
                Json.object("provider", "parquet", "options", Map.of()),
                "schemaString",
                Json.text(Schemas.json(schema)),
                "partitionColumns",
                partitionColumns,
                "configuration",
                properties,
                "createdTime",
                created);
    }
}
