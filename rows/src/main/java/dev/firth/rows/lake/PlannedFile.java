package dev.firth.rows.lake;

import dev.firth.formats.iceberg.Partition;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.IncrementalAppendScan;
import org.apache.iceberg.TableScan;
import org.jspecify.annotations.Nullable;

/**
 * A data file that a plan chose, with all that reading it takes.
 *
 * @param identities the values of its identity partitions in Iceberg's internal form, by their columns' IDs
 */
public record PlannedFile(
        ContentFile<?> entry,
        Map<Integer, @Nullable Object> identities,
        List<DeleteFile> deletes,
        @Nullable Long firstRowId,
        @Nullable Long sequence) {

    /** Appended files have no deletes. */
    static List<PlannedFile> all(IncrementalAppendScan scan) {
        return ScanTasks.all(scan.planFiles()).stream().map(PlannedFile::of).toList();
    }

    static List<PlannedFile> all(TableScan scan) {
        return ScanTasks.of(scan).stream().map(PlannedFile::of).toList();
    }

    public static PlannedFile of(FileScanTask task) {
        ContentFile<?> entry = task.file();
        return new PlannedFile(
                entry,
                Partition.identities(entry, task.spec()),
                task.deletes(),
                entry.firstRowId(),
                entry.dataSequenceNumber());
    }
}
