package dev.firth.rows.sink;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * How to open a sink. A sink refuses by name whatever does not apply to it.
 *
 * @param format {@code delta}, {@code iceberg}, {@code parquet}, {@code csv} or {@code json}; null to go by what is there
 * @param settings the sink's own, by name, such as {@code compression} or {@code delimiter}
 * @param partitionBy columns, or for Iceberg also transforms such as {@code day(ts)}
 * @param merge whether all rows go to one file, or to one for each partition
 * @param fileBytes the most that a file may hold; 0 for the sink's own choice
 */
public record WriteOptions(
        @Nullable String format,
        Map<String, String> settings,
        List<String> partitionBy,
        boolean merge,
        long fileBytes) {
    public static final WriteOptions DEFAULTS = new WriteOptions(null, Map.of(), List.of(), false, 0);

    public WriteOptions {
        settings = Collections.unmodifiableMap(new TreeMap<>(settings));
        partitionBy = List.copyOf(partitionBy);
    }

    public WriteOptions as(@Nullable String name) {
        return new WriteOptions(name, settings, partitionBy, merge, fileBytes);
    }
}
