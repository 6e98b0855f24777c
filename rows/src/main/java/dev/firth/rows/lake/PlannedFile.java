package dev.firth.rows.lake;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionField;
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
        Map<Integer, @Nullable Object> identities = new TreeMap<>();
        List<PartitionField> partition = task.spec().fields();
        for (int i = 0; i < partition.size(); i++) {
            if (partition.get(i).transform().isIdentity()) {
                identities.put(partition.get(i).sourceId(), entry.partition().get(i, Object.class));
            }
        }
        return new PlannedFile(entry, identities, task.deletes(), entry.firstRowId(), entry.dataSequenceNumber());
    }
}
