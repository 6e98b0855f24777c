package dev.firth.formats.delta;

import dev.firth.formats.Json;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A {@code metaData} action.
 *
 * @param settings only the properties that reading depends on, by lower-case name; the rest may hold secrets
 */
record TableMetadata(
        String id, String provider, String schemaString, List<String> partitionColumns, Map<String, String> settings) {
    static final String MAPPING_MODE = "delta.columnmapping.mode";
    static final String MAX_COLUMN_ID = "delta.columnmapping.maxcolumnid";
    static final String ROW_TRACKING = "delta.enablerowtracking";
    static final String ROW_ID_COLUMN = "delta.rowtracking.materializedrowidcolumnname";
    static final String ROW_VERSION_COLUMN = "delta.rowtracking.materializedrowcommitversioncolumnname";
    static final String COMMIT_TIMESTAMPS = "delta.enableincommittimestamps";
    static final String CHANGE_FEED = "delta.enablechangedatafeed";
    static final String FILE_RETENTION = "delta.deletedfileretentionduration";

    private static final Set<String> KEPT = Set.of(
            MAPPING_MODE,
            MAX_COLUMN_ID,
            ROW_TRACKING,
            ROW_ID_COLUMN,
            ROW_VERSION_COLUMN,
            COMMIT_TIMESTAMPS,
            CHANGE_FEED,
            FILE_RETENTION,
            TableState.ICEBERG_PROPERTIES,
            TreeSettings.MODE,
            TreeSettings.DIALECT,
            TreeSettings.REVISION);

    static TableMetadata parse(Fields action) {
        Map<String, String> settings = new TreeMap<>();
        for (Map.Entry<?, ?> setting : action.object("configuration").values().entrySet()) {
            String name = String.valueOf(setting.getKey()).toLowerCase(Locale.ROOT);
            if (KEPT.contains(name) && setting.getValue() != null) {
                settings.put(name, setting.getValue().toString());
            }
        }
        return new TableMetadata(
                action.text("id"),
                action.object("format").text("provider", "parquet"),
                action.text("schemaString", ""),
                List.copyOf(action.texts("partitionColumns")),
                Collections.unmodifiableMap(settings));
    }

    boolean isOn(String setting) {
        return "true".equalsIgnoreCase(settings.get(setting));
    }

    Map<String, @Nullable Object> toAction() {
        return Json.object(
                "id", id,
                "schemaString", schemaString,
                "partitionColumns", partitionColumns,
                "configuration", settings);
    }
}
