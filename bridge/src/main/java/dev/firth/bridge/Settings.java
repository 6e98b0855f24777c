package dev.firth.bridge;

import dev.firth.formats.iceberg.MirrorKeys;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The options that a mirror remembers, in its table properties.
 *
 * @param shape a tree's thresholds, where they are not the usual; for one run only
 */
record Settings(
        boolean mend,
        Reader reader,
        @Nullable ZoneId partitionZone,
        boolean checkFooters,
        int keepSnapshots,
        Duration grace,
        boolean columnUpdates,
        TreeList.@Nullable Shape shape) {
    static final Settings DEFAULTS =
            new Settings(false, Reader.NONE, null, false, 100, Duration.ofHours(1), false, null);

    private static final String MEND = "firth.mend";
    private static final String READER = "firth.reader";
    private static final String CHECK_FOOTERS = "firth.check-footers";
    private static final String KEEP_SNAPSHOTS = "firth.keep-snapshots";
    private static final String COLUMN_UPDATES = "firth.column-updates";
    private static final String GRACE = "firth.grace-ms";

    static Settings parse(Map<String, String> properties) {
        String zone = properties.get(MirrorKeys.PARTITION_ZONE);
        return new Settings(
                Boolean.parseBoolean(properties.get(MEND)),
                Reader.valueOf(properties.getOrDefault(READER, "").toUpperCase(Locale.ROOT)),
                zone == null ? null : ZoneId.of(zone),
                Boolean.parseBoolean(properties.get(CHECK_FOOTERS)),
                Integer.parseInt(properties.getOrDefault(KEEP_SNAPSHOTS, "")),
                Duration.ofMillis(Long.parseLong(properties.getOrDefault(GRACE, ""))),
                Boolean.parseBoolean(properties.get(COLUMN_UPDATES)),
                null);
    }

    Settings with(SyncOptions options) {
        return new Settings(
                Objects.requireNonNullElse(options.mend, mend),
                Objects.requireNonNullElse(options.reader, reader),
                options.partitionZone == null ? partitionZone : options.partitionZone,
                Objects.requireNonNullElse(options.checkFooters, checkFooters),
                Objects.requireNonNullElse(options.keepSnapshots, keepSnapshots),
                Objects.requireNonNullElse(options.grace, grace),
                Objects.requireNonNullElse(options.columnUpdates, columnUpdates),
                options.shape);
    }

    ZoneId zoneOrUtc() {
        return partitionZone == null ? ZoneOffset.UTC : partitionZone.normalized();
    }

    /** Whether files that passed under the other settings might not pass under these. */
    boolean isStricterThan(Settings other) {
        return (checkFooters && !other.checkFooters) || (reader != Reader.NONE && reader != other.reader);
    }

    Map<String, String> toProperties() {
        Map<String, String> properties = new TreeMap<>();
        properties.put(MEND, Boolean.toString(mend));
        properties.put(READER, reader.name().toLowerCase(Locale.ROOT));
        if (partitionZone != null) {
            properties.put(MirrorKeys.PARTITION_ZONE, partitionZone.getId());
        }
        properties.put(CHECK_FOOTERS, Boolean.toString(checkFooters));
        properties.put(KEEP_SNAPSHOTS, Integer.toString(keepSnapshots));
        properties.put(GRACE, Long.toString(grace.toMillis()));
        if (columnUpdates) {
            properties.put(COLUMN_UPDATES, "true");
        }
        return properties;
    }
}
