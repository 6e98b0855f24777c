package dev.firth.overlay;

import java.util.List;
import java.util.Map;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionSpec;

/**
 * The data files that a scan has to read, in the order of their manifests, or one page of them.
 *
 * @param specs the partition specs of the files, in the scan's schema
 * @param skipped how many data files were ruled out
 * @param next where the next page starts, or {@link #END}. It holds for the same scan on any overlay
 */
public record Plan(List<FileScanTask> tasks, Map<Integer, PartitionSpec> specs, long skipped, long next) {
    public static final long START = 0;
    public static final long END = -1;

    public Plan {
        tasks = List.copyOf(tasks);
        specs = Map.copyOf(specs);
    }
}
