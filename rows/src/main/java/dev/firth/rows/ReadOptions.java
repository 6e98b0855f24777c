package dev.firth.rows;

import java.time.ZoneId;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * How to open one table.
 *
 * @param at the pin as a user wrote it, or null for the latest
 * @param query SQL to read in place of a database's table
 * @param partitionZone the zone of Delta timestamp partition values that name none
 * @param text options for CSV and JSON, by name
 * @param textFlag the flag that sets those options, for a hint to name
 * @param rejects takes each row of text that cannot be read, from any thread and once for each read of its part, and
 *     the row is left out. Without it, such a row is an error
 */
public record ReadOptions(
        @Nullable String at,
        @Nullable String query,
        @Nullable ZoneId partitionZone,
        Map<String, String> text,
        String textFlag,
        FileChoice files,
        @Nullable Consumer<BadRow> rejects) {
    public static final ReadOptions DEFAULTS = new ReadOptions(null, null, null, Map.of(), "--read");

    public ReadOptions {
        text = Collections.unmodifiableMap(new TreeMap<>(text));
    }

    public ReadOptions(
            @Nullable String at,
            @Nullable String query,
            @Nullable ZoneId partitionZone,
            Map<String, String> text,
            String textFlag) {
        this(at, query, partitionZone, text, textFlag, FileChoice.ALL, null);
    }

    public ReadOptions pinnedAt(@Nullable String pin) {
        return new ReadOptions(pin, query, partitionZone, text, textFlag, files, rejects);
    }

    public ReadOptions choosing(FileChoice choice) {
        return new ReadOptions(at, query, partitionZone, text, textFlag, choice, rejects);
    }

    public ReadOptions rejectingTo(@Nullable Consumer<BadRow> consumer) {
        return new ReadOptions(at, query, partitionZone, text, textFlag, files, consumer);
    }
}
