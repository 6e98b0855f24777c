package dev.firth.formats.iceberg;

import dev.firth.storage.Location;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One snapshot of a table.
 *
 * @param manifestList for a {@link TreeMirror}, the root manifest
 * @param summary includes {@code operation}
 * @param firstRowId with {@code addedRows}, the range of row IDs that it took; ignored before format version 3
 */
public record Snapshot(
        long id,
        @Nullable Long parentId,
        long sequence,
        long timeMillis,
        int schemaId,
        Location manifestList,
        Map<String, String> summary,
        long firstRowId,
        long addedRows) {
    public Snapshot {
        summary = Collections.unmodifiableMap(new LinkedHashMap<>(summary));
    }

    /** The same snapshot with another time. */
    public Snapshot at(long millis) {
        return new Snapshot(id, parentId, sequence, millis, schemaId, manifestList, summary, firstRowId, addedRows);
    }

    /** A number in the summary, or 0. */
    public long count(String key) {
        return Long.parseLong(summary.getOrDefault(key, "0"));
    }
}
