package dev.firth.rows.iceberg;

import static org.apache.iceberg.SnapshotSummary.ADDED_FILES_PROP;
import static org.apache.iceberg.SnapshotSummary.ADDED_POS_DELETES_PROP;
import static org.apache.iceberg.SnapshotSummary.DELETED_FILES_PROP;
import static org.apache.iceberg.SnapshotSummary.REPLACE_PARTITIONS_PROP;
import static org.apache.iceberg.SnapshotSummary.TOTAL_DATA_FILES_PROP;
import static org.apache.iceberg.SnapshotSummary.TOTAL_RECORDS_PROP;

import dev.firth.rows.lake.WholeFiles;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.NotFoundException;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether a snapshot took out all the rows that were before it. Iceberg records files and not statements, so an
 * update that rewrites every file looks like an overwrite. It counts as one unless the snapshot shows that rows lived on.
 */
public final class Overwrites {
    private static final String ROW_LEVEL = "firth.row-level";
    private static final String SPARK_MERGE = "spark.merge-into.num-target-rows-";

    private final TablePointer table;
    private final TableMetadata state;
    private final Snapshot snapshot;
    private final Map<String, String> summary;

    /** The state is one that has the snapshot. */
    Overwrites(TablePointer table, TableMetadata state, Snapshot snapshot) {
        this.table = table;
        this.state = state;
        this.snapshot = snapshot;
        this.summary = Objects.requireNonNullElse(snapshot.summary(), Map.of());
    }

    /** Notes that a commit updates or deletes chosen rows, however many files that takes. */
    public static void markRowLevel(SnapshotUpdate<?> update) {
        update.set(ROW_LEVEL, "true");
    }

    /**
     * What the snapshot did, as a sentence, or null if it is no overwrite.
     *
     * @param unknown is run if too little is left of the snapshot to tell
     */
    @Nullable
    String find(Runnable unknown) {
        String operation = snapshot.operation();
        if (!(DataOperations.OVERWRITE.equals(operation) || DataOperations.DELETE.equals(operation))
                || Boolean.parseBoolean(summary.get(ROW_LEVEL))
                || count(SPARK_MERGE + "copied") > 0
                || count(SPARK_MERGE + "updated") > 0) {
            return null;
        }
        String name = "The snapshot " + snapshot.snapshotId();
        if (!masksAllRows() && !dropsAllFiles(unknown)) {
            return null;
        } else if (operation.equals(DataOperations.DELETE)) {
            return name + " deleted them all";
        } else if (Boolean.parseBoolean(summary.get(REPLACE_PARTITIONS_PROP))) {
            return name + " overwrote every partition";
        }
        return keepsRowIds()
                ? null
                : name + " replaced every file. An UPDATE or a DELETE that does so cannot be told from an overwrite";
    }

    private boolean masksAllRows() {
        long rows = count(TOTAL_RECORDS_PROP);
        return rows > 0 && count(ADDED_FILES_PROP) == 0 && count(ADDED_POS_DELETES_PROP) >= rows;
    }

    /** A writer need not keep totals. Without them, the manifest list tells. */
    private boolean dropsAllFiles(Runnable unknown) {
        if (summary.containsKey(TOTAL_DATA_FILES_PROP)) {
            return count(DELETED_FILES_PROP) > 0 && count(TOTAL_DATA_FILES_PROP) <= count(ADDED_FILES_PROP);
        }
        List<ManifestFile> manifests = manifests();
        if (manifests == null) {
            unknown.run();
            return false;
        }
        return manifests.stream()
                .noneMatch(manifest -> manifest.hasExistingFiles() || (manifest.hasAddedFiles() && !isOwn(manifest)));
    }

    /** From version 3 on, a row that is written again has its ID in the file, and a new row has none. */
    private boolean keepsRowIds() {
        List<ManifestFile> manifests = snapshot.firstRowId() == null ? null : manifests();
        return manifests != null
                && manifests.stream()
                        .anyMatch(manifest -> isOwn(manifest) && manifest.hasAddedFiles() && hasRowIds(manifest));
    }

    private boolean hasRowIds(ManifestFile manifest) {
        try (ManifestReader<DataFile> files =
                ManifestFiles.read(manifest, new WholeFiles(table.files()), state.specsById())) {
            for (DataFile file : files) {
                Map<Integer, Long> nulls = Objects.requireNonNullElse(file.nullValueCounts(), Map.of());
                if (nulls.getOrDefault(MetadataColumns.ROW_ID.fieldId(), Long.MAX_VALUE) < file.recordCount()) {
                    return true;
                }
            }
        } catch (IOException e) {
            requireGone(new UncheckedIOException(e));
        } catch (RuntimeException e) {
            requireGone(e);
        }
        return false;
    }

    /** Null if the list went when the snapshot expired. */
    private @Nullable List<ManifestFile> manifests() {
        try {
            return snapshot.dataManifests(new WholeFiles(table.files()));
        } catch (RuntimeException e) {
            requireGone(e);
            return null;
        }
    }

    private void requireGone(RuntimeException failure) {
        FirthException known = LoadErrors.ofLibrary(table.name(), failure);
        if (!(failure instanceof NotFoundException) && known.code() != ErrorCode.NOT_FOUND) {
            throw known;
        }
    }

    private boolean isOwn(ManifestFile manifest) {
        return Objects.equals(manifest.snapshotId(), snapshot.snapshotId());
    }

    private long count(String key) {
        String text = summary.getOrDefault(key, "");
        return text.matches("\\d{1,18}") ? Long.parseLong(text) : 0;
    }
}
