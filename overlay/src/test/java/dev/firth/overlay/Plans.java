package dev.firth.overlay;

import dev.firth.storage.ObjectStore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.io.CloseableIterable;

/** Plans as sorted text that holds all that a reader could see of them. */
final class Plans {
    private Plans() {}

    /** With the exact names of the current schema, and no statistics in the result. */
    static Scan scan(TableMetadata table, Snapshot snapshot, Expression filter) {
        return new Scan(snapshot, table.schema(), filter, true, Set.of());
    }

    static Plan whole(Overlay overlay, ObjectStore files, TableMetadata table, Snapshot snapshot, Expression filter) {
        return overlay.plan(files, table, scan(table, snapshot, filter), Plan.START, Integer.MAX_VALUE);
    }

    static List<String> describe(TableScan scan) {
        try (CloseableIterable<FileScanTask> tasks = scan.planFiles()) {
            return describe(tasks, task -> {
                try {
                    return task.residual();
                } catch (NullPointerException prefixOfNullPartition) {
                    return scan.filter();
                }
            });
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static List<String> describe(Iterable<FileScanTask> tasks) {
        return describe(tasks, FileScanTask::residual);
    }

    private static List<String> describe(Iterable<FileScanTask> tasks, Function<FileScanTask, Expression> residual) {
        List<String> lines = new ArrayList<>();
        for (FileScanTask task : tasks) {
            List<String> deletes = task.deletes().stream()
                    .map(file -> describe(file)
                            + Arrays.asList(file.referencedDataFile(), file.contentOffset(), file.contentSizeInBytes()))
                    .sorted()
                    .toList();
            lines.add(describe(task.file()) + deletes + residual.apply(task));
        }
        lines.sort(null);
        return lines;
    }

    private static String describe(ContentFile<?> file) {
        List<Object> partition = new ArrayList<>();
        for (int i = 0; i < file.partition().size(); i++) {
            Object value = file.partition().get(i, Object.class);
            partition.add(value == null ? null : value.getClass().getSimpleName() + " " + shown(value));
        }
        return Arrays.asList(
                        file.location(),
                        file.content(),
                        file.format(),
                        file.specId(),
                        partition,
                        file.recordCount(),
                        file.fileSizeInBytes(),
                        file.pos(),
                        file.manifestLocation(),
                        file.dataSequenceNumber(),
                        file.fileSequenceNumber(),
                        file.firstRowId(),
                        file.sortOrderId(),
                        file.splitOffsets(),
                        file.equalityFieldIds(),
                        shown(file.keyMetadata()),
                        shown(file.columnSizes()),
                        shown(file.valueCounts()),
                        shown(file.nullValueCounts()),
                        shown(file.nanValueCounts()),
                        shown(file.lowerBounds()),
                        shown(file.upperBounds()))
                .toString();
    }

    private static String shown(Object value) {
        if (value instanceof Map<?, ?> map) {
            return map.entrySet().stream()
                    .map(entry -> entry.getKey() + "=" + shown(entry.getValue()))
                    .sorted()
                    .toList()
                    .toString();
        }
        return value instanceof java.nio.ByteBuffer bytes
                ? HexFormat.of().formatHex(org.apache.iceberg.util.ByteBuffers.toByteArray(bytes))
                : String.valueOf(value);
    }
}
