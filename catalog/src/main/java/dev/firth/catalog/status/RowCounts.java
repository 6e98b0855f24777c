package dev.firth.catalog.status;

import dev.firth.formats.iceberg.MirrorKeys;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.jspecify.annotations.Nullable;

/**
 * What a snapshot's summary tells of rows. Only in a mirror is each deleted position known to be one live row, so
 * elsewhere delete files make a count null.
 *
 * @param added with the rows that were copied out of a file that was rewritten, as has {@code removed}
 */
public record RowCounts(
        @Nullable Long added,
        @Nullable Long removed,
        @Nullable Long total) {
    public static RowCounts of(@Nullable Snapshot snapshot) {
        if (snapshot == null) {
            return new RowCounts(null, null, 0L);
        }
        Long records = number(snapshot, SnapshotSummary.TOTAL_RECORDS_PROP);
        long deleteFiles = count(snapshot, SnapshotSummary.TOTAL_DELETE_FILES_PROP)
                + count(snapshot, SnapshotSummary.REMOVED_DELETE_FILES_PROP);
        if (records == null || (deleteFiles > 0 && number(snapshot, MirrorKeys.DELTA_VERSION) == null)) {
            return new RowCounts(null, null, null);
        }
        long total = records - count(snapshot, SnapshotSummary.TOTAL_POS_DELETES_PROP);
        if (DataOperations.REPLACE.equals(snapshot.operation())) {
            return new RowCounts(0L, 0L, total);
        }
        long added = count(snapshot, SnapshotSummary.ADDED_RECORDS_PROP);
        long removed = count(snapshot, SnapshotSummary.DELETED_RECORDS_PROP)
                + count(snapshot, SnapshotSummary.ADDED_POS_DELETES_PROP)
                - count(snapshot, SnapshotSummary.REMOVED_POS_DELETES_PROP);
        // A restore takes deletes back.
        return new RowCounts(added + Math.max(0, -removed), Math.max(0, removed), total);
    }

    /** Null where the summary has no such number. */
    public static @Nullable Long number(Snapshot snapshot, String key) {
        String text = Objects.requireNonNullElse(snapshot.summary(), Map.<String, String>of())
                .get(key);
        return text != null && text.matches("\\d{1,18}") ? Long.valueOf(text) : null;
    }

    private static long count(Snapshot snapshot, String key) {
        return Objects.requireNonNullElse(number(snapshot, key), 0L);
    }
}
