package dev.firth.query;

import dev.firth.formats.Json;
import dev.firth.overlay.Plan;
import dev.firth.query.child.Message;
import dev.firth.rows.iceberg.TableWriter;
import dev.firth.rows.lake.PlannedFile;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionSpec;
import org.jspecify.annotations.Nullable;

/** Planned files on their way to the child, and written ones on their way back. */
final class FileMessages {
    private static final PartitionSpec FLAT = PartitionSpec.unpartitioned();

    private FileMessages() {}

    /** A delete file comes once, however many data files it applies to. */
    static Map<String, @Nullable Object> of(Plan plan) {
        Map<List<?>, Integer> deletes = new LinkedHashMap<>();
        List<Object> files = new ArrayList<>();
        for (FileScanTask task : plan.tasks()) {
            PlannedFile file = PlannedFile.of(task);
            List<Integer> applied = new ArrayList<>();
            for (DeleteFile delete : file.deletes()) {
                List<?> fields = Arrays.asList(
                        entry(delete),
                        delete.content() == FileContent.EQUALITY_DELETES ? delete.equalityFieldIds() : null,
                        delete.referencedDataFile(),
                        delete.contentOffset(),
                        delete.contentSizeInBytes());
                applied.add(deletes.computeIfAbsent(fields, absent -> deletes.size()));
            }
            files.add(Arrays.asList(
                    entry(file.entry()), pairs(file.identities()), applied, file.firstRowId(), file.sequence()));
        }
        return Json.object(
                "files",
                files,
                "deletes",
                List.copyOf(deletes.keySet()),
                "skipped",
                plan.skipped(),
                "next",
                plan.next());
    }

    static List<PlannedFile> planned(Message page) {
        List<DeleteFile> deletes = page.each("deletes", FileMessages::delete);
        return page.each("files", file -> {
            List<?> entry = (List<?>) file.get(0);
            return new PlannedFile(
                    DataFiles.builder(FLAT)
                            .withPath((String) entry.get(0))
                            .withFormat((String) entry.get(1))
                            .withFileSizeInBytes((Long) entry.get(2))
                            .withRecordCount((Long) entry.get(3))
                            .build(),
                    map(file.get(1), Object.class),
                    ((List<?>) file.get(2))
                            .stream()
                                    .map(index -> deletes.get(((Long) index).intValue()))
                                    .toList(),
                    (Long) file.get(3),
                    (Long) file.get(4));
        });
    }

    static List<?> of(TableWriter.Written file) {
        Metrics metrics = file.metrics();
        return List.of(
                file.partition().stream().map(FileMessages::tagged).toList(),
                file.splits(),
                metrics.recordCount(),
                pairs(metrics.columnSizes()),
                pairs(metrics.valueCounts()),
                pairs(metrics.nullValueCounts()),
                pairs(metrics.nanValueCounts()),
                pairs(metrics.lowerBounds()),
                pairs(metrics.upperBounds()));
    }

    static TableWriter.Written written(List<?> fields, Path file) {
        List<@Nullable Object> partition = new ArrayList<>();
        ((List<?>) fields.get(0)).forEach(tagged -> partition.add(value((String) tagged)));
        return new TableWriter.Written(
                file,
                partition,
                new Metrics(
                        (Long) fields.get(2),
                        map(fields.get(3), Long.class),
                        map(fields.get(4), Long.class),
                        map(fields.get(5), Long.class),
                        map(fields.get(6), Long.class),
                        map(fields.get(7), ByteBuffer.class),
                        map(fields.get(8), ByteBuffer.class)),
                ((List<?>) fields.get(1)).stream().map(Long.class::cast).toList());
    }

    private static List<?> entry(ContentFile<?> file) {
        return List.of(file.location(), file.format().name(), file.fileSizeInBytes(), file.recordCount());
    }

    private static DeleteFile delete(List<?> fields) {
        List<?> entry = (List<?>) fields.get(0);
        FileMetadata.Builder file = FileMetadata.deleteFileBuilder(FLAT)
                .withPath((String) entry.get(0))
                .withFormat((String) entry.get(1))
                .withFileSizeInBytes((Long) entry.get(2))
                .withRecordCount((Long) entry.get(3));
        if (fields.get(1) instanceof List<?> ids) {
            return file.ofEqualityDeletes(
                            ids.stream().mapToInt(id -> ((Long) id).intValue()).toArray())
                    .build();
        } else if (entry.get(1).equals(FileFormat.PUFFIN.name())) {
            file.withReferencedDataFile((String) fields.get(2))
                    .withContentOffset((Long) fields.get(3))
                    .withContentSizeInBytes((Long) fields.get(4));
        }
        return file.ofPositionDeletes().build();
    }

    private static Map<String, String> pairs(@Nullable Map<Integer, ? extends @Nullable Object> values) {
        Map<String, String> pairs = new LinkedHashMap<>();
        if (values != null) {
            values.forEach((id, value) -> pairs.put(id.toString(), tagged(value)));
        }
        return pairs;
    }

    private static <T> Map<Integer, @Nullable T> map(Object pairs, Class<T> type) {
        Map<Integer, @Nullable T> values = new HashMap<>();
        ((Map<?, ?>) pairs)
                .forEach((id, text) -> values.put(Integer.valueOf((String) id), type.cast(value((String) text))));
        return values;
    }

    /** A value in Iceberg's internal form, as a letter for its class and then its text. */
    private static String tagged(@Nullable Object value) {
        if (value instanceof ByteBuffer buffer) {
            byte[] bytes = new byte[buffer.remaining()];
            buffer.duplicate().get(bytes);
            return tagged(bytes);
        } else if (value instanceof byte[] bytes) {
            return "X" + HexFormat.of().formatHex(bytes);
        } else if (value instanceof CharSequence || value instanceof BigDecimal) {
            return (value instanceof BigDecimal ? "N" : "S") + value;
        }
        return value == null ? "-" : value.getClass().getSimpleName().substring(0, 1) + value;
    }

    private static @Nullable Object value(String tagged) {
        String text = tagged.substring(1);
        return switch (tagged.charAt(0)) {
            case '-' -> null;
            case 'B' -> Boolean.valueOf(text);
            case 'I' -> Integer.valueOf(text);
            case 'L' -> Long.valueOf(text);
            case 'F' -> Float.valueOf(text);
            case 'D' -> Double.valueOf(text);
            case 'N' -> new BigDecimal(text);
            case 'U' -> UUID.fromString(text);
            case 'X' -> ByteBuffer.wrap(HexFormat.of().parseHex(text));
            case 'S' -> text;
            default -> throw new IllegalArgumentException("A value is tagged " + tagged.charAt(0));
        };
    }
}
