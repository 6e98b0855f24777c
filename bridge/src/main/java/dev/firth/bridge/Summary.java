package dev.firth.bridge;

import dev.firth.formats.iceberg.Content;
import dev.firth.formats.iceberg.MirrorKeys;
import dev.firth.formats.iceberg.Snapshot;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Counts what one snapshot adds and removes, from many threads, and spells it as the snapshot's summary. */
final class Summary {
    static final String MENDED_FILES = "firth.mended-files";
    static final String DATA_FILES = "total-data-files";
    static final String DELETE_FILES = "total-delete-files";
    static final String DELETED_FILES = "deleted-data-files";
    static final String ADDED_DELETE_FILES = "added-delete-files";
    static final String ADDED_MENDED_FILES = "firth.added-mended-files";
    static final String ROWS = "total-records";
    static final String DELETED_ROWS = "total-position-deletes";

    /** One Delta file that the snapshot removed. Once VACUUM has taken it, the snapshots before are broken. */
    static final String REMOVED_FILE = "firth.removed-file";

    static final String SIZE = "total-files-size";

    /** Files of one kind. */
    static final class Tally {
        long files;
        long rows;
        long bytes;
        long copies;

        static Tally of(long files, long rows) {
            Tally tally = new Tally();
            tally.files = files;
            tally.rows = rows;
            return tally;
        }

        void add(long fileRows, long fileBytes, boolean copy) {
            files++;
            rows += fileRows;
            bytes += fileBytes;
            copies += copy ? 1 : 0;
        }

        private void add(Tally other) {
            files += other.files;
            rows += other.rows;
            bytes += other.bytes;
            copies += other.copies;
        }
    }

    private final Tally addedData = new Tally();
    private final Tally addedDeletes = new Tally();
    private final Tally removedData = new Tally();
    private final Tally removedDeletes = new Tally();
    private @Nullable String removedFile;
    private boolean removedIsData;

    synchronized void added(Content content, Tally tally) {
        (content == Content.DATA ? addedData : addedDeletes).add(tally);
    }

    synchronized void removed(Content content, Tally tally, @Nullable String leftForGood) {
        (content == Content.DATA ? removedData : removedDeletes).add(tally);
        // A vector file may serve other files too, and so stay. A data file is the better witness.
        if (leftForGood != null && (removedFile == null || (content == Content.DATA && !removedIsData))) {
            removedFile = leftForGood;
            removedIsData = content == Content.DATA;
        }
    }

    /** The files and rows that are live once this snapshot has changed these. */
    synchronized Tally after(Content content, Tally before) {
        Tally added = content == Content.DATA ? addedData : addedDeletes;
        Tally removed = content == Content.DATA ? removedData : removedDeletes;
        return Tally.of(before.files + added.files - removed.files, before.rows + added.rows - removed.rows);
    }

    /** The narrowest of Iceberg's operations that describes a change of rows. */
    synchronized String operation() {
        if (removedData.files + removedDeletes.files + addedDeletes.files == 0) {
            return "append";
        }
        return addedData.files == 0 ? "delete" : "overwrite";
    }

    /** {@code base} is the snapshot whose files this one starts from, if any. */
    synchronized Map<String, String> toMap(String operation, Layout layout, @Nullable Snapshot base, FileList files) {
        Map<String, String> summary = new LinkedHashMap<>();
        summary.put("operation", operation);
        summary.put(MirrorKeys.DELTA_VERSION, Long.toString(layout.state().version()));
        String kind = layout.formatVersion() >= 3 ? "dvs" : "position-delete-files";
        putUnlessZero(summary, "added-data-files", addedData.files);
        putUnlessZero(summary, DELETED_FILES, removedData.files);
        putUnlessZero(summary, "added-records", addedData.rows);
        putUnlessZero(summary, "deleted-records", removedData.rows);
        putUnlessZero(summary, ADDED_DELETE_FILES, addedDeletes.files);
        putUnlessZero(summary, "removed-delete-files", removedDeletes.files);
        putUnlessZero(summary, "added-" + kind, addedDeletes.files);
        putUnlessZero(summary, "removed-" + kind, removedDeletes.files);
        putUnlessZero(summary, "added-position-deletes", addedDeletes.rows);
        putUnlessZero(summary, "removed-position-deletes", removedDeletes.rows);
        long addedBytes = addedData.bytes + addedDeletes.bytes;
        long removedBytes = removedData.bytes + removedDeletes.bytes;
        putUnlessZero(summary, "added-files-size", addedBytes);
        putUnlessZero(summary, "removed-files-size", removedBytes);
        Tally data = files.live(Content.DATA);
        Tally deletes = files.live(Content.DELETES);
        summary.put(DATA_FILES, Long.toString(data.files));
        summary.put(ROWS, Long.toString(data.rows));
        summary.put(DELETE_FILES, Long.toString(deletes.files));
        summary.put(DELETED_ROWS, Long.toString(deletes.rows));
        summary.put("total-equality-deletes", "0");
        summary.put(SIZE, Long.toString((base == null ? 0 : base.count(SIZE)) + addedBytes - removedBytes));
        putUnlessZero(
                summary,
                MENDED_FILES,
                (base == null ? 0 : base.count(MENDED_FILES)) + addedData.copies - removedData.copies);
        putUnlessZero(summary, ADDED_MENDED_FILES, addedData.copies);
        if (removedFile != null) {
            summary.put(REMOVED_FILE, removedFile);
        }
        return summary;
    }

    private static void putUnlessZero(Map<String, String> summary, String key, long value) {
        if (value != 0) {
            summary.put(key, Long.toString(value));
        }
    }
}
