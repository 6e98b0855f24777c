package dev.firth.rows.lake;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.iceberg.BaseFileScanTask;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.Scan;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.expressions.ResidualEvaluator;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.DeleteFileSet;

/**
 * The tasks of a scan by Iceberg's library, with the equality deletes that it leaves out wrongly. It holds the bounds
 * of a UUID key against each other as signed numbers, and writers order them as unsigned bytes.
 */
public final class ScanTasks {
    private ScanTasks() {}

    public static List<FileScanTask> of(Scan<?, FileScanTask, ?> scan) {
        List<DeleteFile> byUuid = scan instanceof TableScan whole ? deletesByUuid(whole) : List.of();
        List<FileScanTask> tasks = new ArrayList<>();
        forEach(
                scan.planFiles(),
                task -> tasks.add(byUuid.isEmpty() ? task : with(task, byUuid, ((TableScan) scan).table())));
        return tasks;
    }

    /** Only a table that has had such a column pays for a second read of its delete manifests. */
    private static List<DeleteFile> deletesByUuid(TableScan scan) {
        Table table = scan.table();
        Set<Integer> uuids = new HashSet<>();
        for (Schema schema : table.schemas().values()) {
            uuids.addAll(schema.idToName().keySet().stream()
                    .filter(id -> schema.findType(id) instanceof Types.UUIDType)
                    .toList());
        }
        List<DeleteFile> deletes = new ArrayList<>();
        if (!uuids.isEmpty() && scan.snapshot() != null) {
            for (ManifestFile manifest : scan.snapshot().deleteManifests(table.io())) {
                forEach(ManifestFiles.readDeleteManifest(manifest, table.io(), table.specs()), delete -> {
                    if (delete.content() == FileContent.EQUALITY_DELETES
                            && !Collections.disjoint(delete.equalityFieldIds(), uuids)) {
                        deletes.add(delete.copyWithoutStats());
                    }
                });
            }
        }
        return deletes;
    }

    private static FileScanTask with(FileScanTask task, List<DeleteFile> byUuid, Table table) {
        DataFile file = task.file();
        Comparator<StructLike> partitions = Comparators.forType(task.spec().partitionType());
        DeleteFileSet deletes = DeleteFileSet.of(task.deletes());
        for (DeleteFile delete : byUuid) {
            if (delete.dataSequenceNumber() > file.dataSequenceNumber()
                    && (Objects.requireNonNull(table.specs().get(delete.specId()))
                                    .isUnpartitioned()
                            || (delete.specId() == file.specId()
                                    && partitions.compare(delete.partition(), file.partition()) == 0))) {
                deletes.add(delete);
            }
        }
        return deletes.size() == task.deletes().size()
                ? task
                : new BaseFileScanTask(
                        file,
                        deletes.toArray(new DeleteFile[0]),
                        SchemaParser.toJson(task.schema()),
                        PartitionSpecParser.toJson(task.spec()),
                        ResidualEvaluator.unpartitioned(task.residual()));
    }

    private static <T> void forEach(CloseableIterable<T> items, Consumer<T> action) {
        try (items) {
            items.forEach(action);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
