package dev.firth.rows;

import java.time.ZoneId;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * How to open one table.
 *
 * @param at the pin as a user wrote it, or null for the latest
 * @param query SQL to read in place of a database's table
 * @param partitionZone the zone of Delta timestamp partition values that name none
 * @param text options for CSV and JSON, by name
 * @param textFlag the flag that sets those options, for a hint to name
 */
public record ReadOptions(
        @Nullable String at,
        @Nullable String query,
        @Nullable ZoneId partitionZone,
        Map<String, String> text,
        String textFlag) {
    public static final ReadOptions DEFAULTS = new ReadOptions(null, null, null, Map.of(), "--read");

    public ReadOptions {
        text = Collections.unmodifiableMap(new TreeMap<>(text));
    }

    public ReadOptions pinnedAt(@Nullable String pin) {
        return new ReadOptions(pin, query, partitionZone, text, textFlag);
    }
}
