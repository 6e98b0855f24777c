package dev.firth.bridge;

import dev.firth.formats.Json;
import dev.firth.formats.delta.TableDefinition;
import dev.firth.formats.delta.TableState;
import dev.firth.storage.Location;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.apache.iceberg.RowLevelOperationMode;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.jspecify.annotations.Nullable;

/**
 * The properties of a tree table's view: where its writers put their files, and those that they have set. The latter are
 * kept in one property of the Delta table, as JSON, since Delta's names know no case and Iceberg's do.
 */
final class ViewProperties {

    private static final long VERSION = 1;
    private static final int LONGEST = 64 << 10;

    /** Those that a mirror sets or that would have no effect, and those under which writers make what Delta cannot take. */
    private static final Pattern RESERVED = Pattern.compile(
            "(?is)(firth|delta|encryption|gc|history\\.expire|write\\.wap|write\\.metadata\\.metrics)\\..*"
                    + "|schema\\.name-mapping\\.default|write\\.location-provider\\.impl|delta-version"
                    + "|write\\.(data|metadata|object-storage|folder-storage)\\.path");

    private ViewProperties() {}

    /** Below the table, where no sweep of a mirror looks. */
    static Location dataFolder(Location table) {
        return table.resolve("data");
    }

    /** Those of a view, to which the mirror adds its own. None for any other mirror. */
    static Map<String, String> of(Layout layout, Location root) {
        Map<String, String> properties = new TreeMap<>();
        if (layout.state().isTree() && layout.formatVersion() == TreeView.FORMAT_VERSION) {
            for (String mode :
                    List.of(TableProperties.DELETE_MODE, TableProperties.UPDATE_MODE, TableProperties.MERGE_MODE)) {
                properties.put(mode, RowLevelOperationMode.MERGE_ON_READ.modeName());
            }
            properties.putAll(stored(layout.state()));
            properties.put(
                    TableProperties.WRITE_DATA_LOCATION,
                    dataFolder(layout.state().table()).toString());
            properties.put(
                    TableProperties.WRITE_METADATA_LOCATION,
                    root.resolve(MirrorFiles.STAGED).toString());
        }
        return properties;
    }

    /** The definition with the changes of properties from one state of the view to the next. */
    static TableDefinition apply(
            TableDefinition definition, TableState state, TableMetadata before, TableMetadata after) {
        Map<String, String> old = stored(state);
        Map<String, String> kept = new TreeMap<>(old);
        Set<String> keys = new TreeSet<>(before.properties().keySet());
        keys.addAll(after.properties().keySet());
        for (String key : keys) {
            String value = after.properties().get(key);
            // Iceberg's library keeps these in step with the schema, and so does the mirror.
            boolean followsSchema = before.currentSchemaId() != after.currentSchemaId()
                    && (key.equals(TableProperties.DEFAULT_NAME_MAPPING)
                            || key.startsWith(TableProperties.METRICS_MODE_COLUMN_CONF_PREFIX));
            if (!followsSchema && !Objects.equals(value, before.properties().get(key))) {
                if (!isHarmless(key, value)) {
                    throw ViewErrors.unsupported(
                            "changes the property " + key,
                            "Leave it as it is. Delta's own properties are set from the Delta side");
                }
                kept.compute(key, (same, earlier) -> value);
            }
        }
        String json = Json.write(Json.object("version", VERSION, "properties", kept));
        if (json.length() > LONGEST) {
            throw ViewErrors.unsupported("leaves more than " + LONGEST + " characters of properties", "Set fewer");
        }
        return kept.equals(old)
                ? definition
                : definition.with(TableState.ICEBERG_PROPERTIES, kept.isEmpty() ? null : json);
    }

    private static boolean isHarmless(String key, @Nullable String value) {
        if (key.equals(TableProperties.DEFAULT_FILE_FORMAT)) {
            return value == null || value.equalsIgnoreCase("parquet");
        }
        return !RESERVED.matcher(key).matches() && !TableProperties.RESERVED_PROPERTIES.contains(key);
    }

    /** Any writer of the Delta table may have set it, so it is sifted again. */
    private static Map<String, String> stored(TableState state) {
        Map<?, ?> stored;
        try {
            stored = Json.parseObject(Objects.requireNonNullElse(state.icebergProperties(), "{}"));
        } catch (IOException e) {
            throw BridgeErrors.invalidLog(
                    state, "its property " + TableState.ICEBERG_PROPERTIES + " is no JSON object");
        }
        if (stored.get("version") instanceof Long version && version > VERSION) {
            throw BridgeErrors.newerRecord(state, TableState.ICEBERG_PROPERTIES, version);
        }
        Map<String, String> properties = new TreeMap<>();
        if (stored.get("properties") instanceof Map<?, ?> all) {
            all.forEach((key, value) -> {
                if (value instanceof String text && isHarmless(String.valueOf(key), text)) {
                    properties.put(String.valueOf(key), text);
                }
            });
        }
        return properties;
    }
}
