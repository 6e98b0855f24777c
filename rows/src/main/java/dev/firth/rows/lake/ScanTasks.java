package dev.firth.rows.lake;

import dev.firth.formats.iceberg.DoubtfulBounds;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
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
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.expressions.ResidualEvaluator;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.util.DeleteFileSet;

/**
 * The tasks of a scan by Iceberg's library, with the equality deletes that it would leave out wrongly: by the statistics
 * of columns that are not their keys, or by {@link DoubtfulBounds}.
 */
public final class ScanTasks {
    private ScanTasks() {}

    public static List<FileScanTask> of(TableScan scan) {
        Table table = scan.table();
        Map<Integer, Type> keys = new HashMap<>();
        for (Schema schema : table.schemas().values()) {
            for (int id : schema.idToName().keySet()) {
                if (DoubtfulBounds.mayMislead(schema.findType(id))) {
                    keys.put(id, schema.findType(id));
                }
            }
        }
        List<DeleteFile> doubted = deletesBy(keys.keySet(), scan);
        // With a residual, the library holds the filter against the statistics of delete files too.
        TableScan whole = scan.ignoreResiduals();
        if (doubted.isEmpty()) {
            return all(whole.planFiles());
        }
        keys.keySet()
                .removeIf(id -> doubted.stream()
                        .noneMatch(delete -> delete.equalityFieldIds().contains(id)));
        List<FileScanTask> tasks = all(withBounds(whole, keys.keySet()).planFiles());
        tasks.replaceAll(task -> with(task, doubted, keys, table));
        return tasks;
    }

    static <T> List<T> all(CloseableIterable<T> items) {
        List<T> all = new ArrayList<>();
        forEach(items, all::add);
        return all;
    }

    /** Only a table that may have such deletes pays for a second read of its delete manifests. */
    private static List<DeleteFile> deletesBy(Set<Integer> keys, TableScan scan) {
        Table table = scan.table();
        Snapshot snapshot = scan.snapshot();
        List<DeleteFile> deletes = new ArrayList<>();
        if (keys.isEmpty()
                || snapshot == null
                || (snapshot.summary() != null
                        && "0".equals(snapshot.summary().get(SnapshotSummary.TOTAL_EQ_DELETES_PROP)))) {
            return deletes;
        }
        for (ManifestFile manifest : snapshot.deleteManifests(table.io())) {
            forEach(ManifestFiles.readDeleteManifest(manifest, table.io(), table.specs()), delete -> {
                if (delete.content() == FileContent.EQUALITY_DELETES
                        && !Collections.disjoint(delete.equalityFieldIds(), keys)) {
                    deletes.add(delete.copyWithoutStats());
                }
            });
        }
        return deletes;
    }

    /** A column that was dropped has no name to ask by. */
    private static TableScan withBounds(TableScan scan, Set<Integer> columns) {
        List<String> names = columns.stream()
                .map(scan.schema()::findColumnName)
                .filter(Objects::nonNull)
                .toList();
        return names.size() < columns.size() ? scan.includeColumnStats() : scan.includeColumnStats(names);
    }

    private static FileScanTask with(
            FileScanTask task, List<DeleteFile> doubted, Map<Integer, Type> keys, Table table) {
        Set<Integer> misleading = new HashSet<>(keys.keySet());
        misleading.removeIf(id -> !DoubtfulBounds.mayMislead(task.file(), id, keys.get(id)));
        if (misleading.isEmpty()) {
            return task;
        }
        DataFile file = task.file();
        Comparator<StructLike> partitions = Comparators.forType(task.spec().partitionType());
        DeleteFileSet deletes = DeleteFileSet.of(task.deletes());
        for (DeleteFile delete : doubted) {
            if (delete.dataSequenceNumber() > file.dataSequenceNumber()
                    && !Collections.disjoint(delete.equalityFieldIds(), misleading)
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
