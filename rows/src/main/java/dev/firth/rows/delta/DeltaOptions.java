package dev.firth.rows.delta;

import dev.firth.formats.delta.TableDefinition;
import dev.firth.rows.sink.WriteOptions;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a user asked of a Delta sink.
 *
 * @param zone of the timestamp partition values that name none
 * @param properties for a table that the load defines
 */
record DeltaOptions(
        String compression,
        @Nullable ZoneId zone,
        Map<String, String> properties,
        List<String> partitionBy,
        boolean merge,
        long fileBytes,
        TreeChoice tree) {
    private static final long FILE_BYTES = 128L << 20;
    private static final String PROPERTY = "property.";
    private static final String FLAG = "true|false";
    private static final String INTERVAL = "(interval )?\\d{1,9} (week|day|hour|minute|second|millisecond)s?";

    /** The properties of Delta's own that a new table may be given, each with a pattern of its values. */
    private static final Map<String, String> KNOWN = new TreeMap<>(Map.ofEntries(
            Map.entry("delta.appendOnly", FLAG),
            Map.entry("delta.autoOptimize.autoCompact", FLAG),
            Map.entry("delta.autoOptimize.optimizeWrite", FLAG),
            Map.entry("delta.checkpointInterval", "[1-9]\\d{0,8}"),
            Map.entry("delta.checkpointPolicy", "classic|v2"),
            Map.entry(TableDefinition.MAPPING_MODE, "none|name|id"),
            Map.entry("delta.dataSkippingNumIndexedCols", "-1|\\d{1,9}"),
            Map.entry("delta.dataSkippingStatsColumns", ".+"),
            Map.entry("delta.deletedFileRetentionDuration", INTERVAL),
            Map.entry("delta.enableChangeDataFeed", FLAG),
            Map.entry("delta.enableDeletionVectors", FLAG),
            Map.entry("delta.enableExpiredLogCleanup", FLAG),
            Map.entry("delta.enableInCommitTimestamps", FLAG),
            Map.entry("delta.enableRowTracking", FLAG),
            Map.entry("delta.enableTypeWidening", FLAG),
            Map.entry("delta.logRetentionDuration", INTERVAL)));

    static DeltaOptions of(WriteOptions options) {
        String compression = "snappy";
        ZoneId zone = null;
        Map<String, String> properties = new TreeMap<>();
        for (Map.Entry<String, String> setting : options.settings().entrySet()) {
            String name = setting.getKey();
            if (name.equals("compression")) {
                compression = setting.getValue().toLowerCase(Locale.ROOT);
            } else if (name.equals("partitionZone")) {
                zone = zone(setting.getValue());
            } else if (name.startsWith(PROPERTY) && name.length() > PROPERTY.length()) {
                addProperty(properties, name.substring(PROPERTY.length()), setting.getValue());
            } else if (!TreeChoice.SETTINGS.contains(name)) {
                throw DeltaSinkErrors.usage(
                        "A Delta sink has no setting " + name,
                        "Its settings are compression, partitionZone and property.NAME, and the experimental "
                                + String.join(", ", TreeChoice.SETTINGS));
            }
        }
        if (!compression.matches("none|snappy|gzip|zstd")) {
            throw DeltaSinkErrors.usage(
                    "A Delta sink has no compression " + compression, "Use none, snappy, gzip or zstd");
        }
        return new DeltaOptions(
                compression,
                zone,
                properties,
                options.partitionBy(),
                options.merge(),
                options.fileBytes() > 0 ? options.fileBytes() : FILE_BYTES,
                TreeChoice.of(options.settings(), properties));
    }

    private static ZoneId zone(String name) {
        try {
            return ZoneId.of(name);
        } catch (DateTimeException e) {
            throw DeltaSinkErrors.usage("There is no time zone " + name, "Name one such as UTC or Europe/Oslo");
        }
    }

    private static void addProperty(Map<String, String> properties, String name, String value) {
        String lower = name.toLowerCase(Locale.ROOT);
        if (!lower.startsWith("delta.") || lower.startsWith(RowRules.CONSTRAINT)) {
            properties.put(lower.startsWith("delta.") ? lower : name, value);
            return;
        }
        for (Map.Entry<String, String> known : KNOWN.entrySet()) {
            if (known.getKey().equalsIgnoreCase(name)) {
                if (!value.matches(known.getValue())) {
                    throw DeltaSinkErrors.usage(
                            "The property " + name + " cannot be " + value,
                            known.getValue().equals(INTERVAL)
                                    ? "Give a time such as interval 30 days"
                                    : known.getValue().contains("\\d")
                                            ? "Give a whole number"
                                            : "Give " + known.getValue().replace("|", " or "));
                }
                properties.put(known.getKey(), value);
                return;
            }
        }
        throw DeltaSinkErrors.usage(
                "Firth does not set the property " + name,
                "Set it with the engine that needs it. Firth sets delta.constraints.NAME, "
                        + String.join(", ", KNOWN.keySet()));
    }
}
