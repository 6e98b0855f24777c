package dev.firth.rows.lake;

import dev.firth.formats.iceberg.Partition;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Scan;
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

    static List<PlannedFile> all(Scan<?, FileScanTask, ?> scan) {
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
