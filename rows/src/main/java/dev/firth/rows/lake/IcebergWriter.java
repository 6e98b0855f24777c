package dev.firth.rows.lake;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.iceberg.Accessor;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.InternalData;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.parquet.InternalWriter;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileAppender;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * Writes rows, in any order, to Parquet files for an Iceberg table's present schema and partitions. A few partitions
 * have an open file. Rows of the others wait on disk, spread by a hash, so that none ends up in many small files.
 */
public final class IcebergWriter implements AutoCloseable {
    private static final int OPEN_FILES = 8;
    private static final int HEAPS = 32;
    /** A row group is held in memory until it is full. */
    private static final long GROUP_BYTES = 64 << 20;

    private static final Set<String> CODECS = Set.of("zstd", "gzip", "snappy", "uncompressed");

    private final Schema schema;
    /** Iceberg's readers give the IDs of row lineage a meaning, so rows wait under other IDs. */
    private final Schema waiting;

    private final Path folder;
    private final Consumer<Written> sink;
    private final Map<String, String> settings = new HashMap<>();
    private final MetricsConfig metrics;
    private final long targetBytes;
    private final List<Function<StructLike, @Nullable Object>> transforms = new ArrayList<>();
    private final Set<FileAppender<StructLike>> unclosed = new HashSet<>();
    private final Round first = new Round(0);
    private int files;

    /**
     * A finished local file, which is deleted once the sink returns.
     *
     * @param partition in Iceberg's internal form
     */
    public record Written(Path file, List<@Nullable Object> partition, Metrics metrics, List<Long> splits) {}

    /** With {@code lineage}, a row ends with its ID and the sequence number of its last change, each null if new. */
    public IcebergWriter(TableMetadata table, boolean lineage, Path folder, Consumer<Written> sink) {
        this.schema = lineage ? MetadataColumns.schemaWithRowLineage(table.schema()) : table.schema();
        int[] ids = {0};
        this.waiting = new Schema(TypeUtil.assignFreshIds(schema.asStruct(), () -> ++ids[0])
                .asStructType()
                .fields());
        this.folder = folder;
        this.sink = sink;
        this.metrics = MetricsConfig.forTable(new BaseTable(new StaticTableOperations(table, null), "table"));
        this.targetBytes = table.propertyAsLong(
                TableProperties.WRITE_TARGET_FILE_SIZE_BYTES, TableProperties.WRITE_TARGET_FILE_SIZE_BYTES_DEFAULT);
        // Other properties would reach Hadoop's settings, which can name classes.
        table.properties().forEach((key, value) -> {
            if (key.startsWith("write.parquet.")) {
                settings.put(key, value);
            }
        });
        if (!CODECS.contains(
                table.property(TableProperties.PARQUET_COMPRESSION, "").toLowerCase(Locale.ROOT))) {
            settings.put(TableProperties.PARQUET_COMPRESSION, "zstd");
        }
        long most = table.spec().isPartitioned() ? GROUP_BYTES / 4 : GROUP_BYTES;
        settings.put(
                TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES,
                Long.toString(
                        Math.min(most, table.propertyAsLong(TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES, most))));
        table.spec().fields().forEach(field -> transforms.add(transform(field)));
    }

    /** What a row has where it is given no value. */
    public static @Nullable Object defaultOf(Types.NestedField field) {
        return IcebergTypes.value(field.type(), field.writeDefault());
    }

    public void write(@Nullable Object[] row) {
        first.add(IcebergRecords.record(schema.asStruct(), row, ""));
    }

    /** Hands the last files to the sink. */
    public void finish() {
        first.finish();
    }

    /** Lets go of unfinished files. The caller deletes the folder. */
    @Override
    public void close() {
        for (FileAppender<StructLike> appender : unclosed) {
            try {
                appender.close();
            } catch (IOException | RuntimeException e) {
                // The failure that left it open is the one to report.
            }
        }
    }

    @SuppressWarnings("unchecked")
    private Function<StructLike, @Nullable Object> transform(PartitionField field) {
        if (field.transform().isVoid()) {
            return row -> null;
        }
        Type type = schema.findType(field.sourceId());
        if (type == null || field.transform() instanceof org.apache.iceberg.transforms.UnknownTransform) {
            throw LakeErrors.unwritable("is partitioned by " + field.transform() + " as " + field.name());
        }
        Accessor<StructLike> source = schema.accessorForField(field.sourceId());
        Function<Object, ?> bound = (Function<Object, ?>) field.transform().bind(type);
        return row -> {
            Object value = bound.apply(source.get(row));
            return value instanceof CharSequence text ? text.toString() : value;
        };
    }

    private FileAppender<StructLike> open(Path file, boolean toWait) {
        OutputFile output = org.apache.iceberg.Files.localOutput(file.toFile());
        try {
            FileAppender<StructLike> appender = toWait
                    ? InternalData.write(FileFormat.AVRO, output)
                            .schema(waiting)
                            .set(TableProperties.AVRO_COMPRESSION, "snappy")
                            .build()
                    : Parquet.write(output)
                            .schema(schema)
                            .createWriterFunc((columns, type) -> InternalWriter.createWriter(columns, type))
                            .setAll(settings)
                            .metricsConfig(metrics)
                            .build();
            unclosed.add(appender);
            return appender;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (UnsupportedOperationException e) {
            throw LakeErrors.unwritable("has a type that Iceberg's library does not write (" + e.getMessage() + ")");
        }
    }

    private final class Output {
        private final Path path = folder.resolve(Integer.toString(files++));
        private final FileAppender<StructLike> appender;
        private long rows;

        Output(boolean toWait) {
            this.appender = open(path, toWait);
        }

        /** Closes it, and deletes it after the use. */
        void end(Runnable use) {
            try {
                unclosed.remove(appender);
                appender.close();
                use.run();
                Files.delete(path);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    /** One pass over rows. Each takes some partitions, and leaves the rest to later ones. */
    private final class Round {
        private final int depth;
        /** A partition whose file was full has none until its next row. */
        private final Map<List<@Nullable Object>, @Nullable Output> outputs = new LinkedHashMap<>();

        private final Map<Integer, Output> heaps = new TreeMap<>();

        Round(int depth) {
            this.depth = depth;
        }

        void add(StructLike row) {
            List<@Nullable Object> partition = new ArrayList<>(transforms.size());
            for (Function<StructLike, @Nullable Object> transform : transforms) {
                partition.add(transform.apply(row));
            }
            Output output = outputs.get(partition);
            if (output == null && outputs.size() == OPEN_FILES && !outputs.containsKey(partition)) {
                int heap = Integer.rotateLeft(partition.hashCode() * 0x9E3779B9, 5 * (depth + 1)) & (HEAPS - 1);
                heaps.computeIfAbsent(heap, absent -> new Output(true)).appender.add(row);
                return;
            } else if (output == null) {
                output = new Output(false);
                outputs.put(partition, output);
            }
            output.appender.add(row);
            if (++output.rows % 100 == 0 && output.appender.length() >= targetBytes) {
                deliver(partition, output);
                outputs.put(partition, null);
            }
        }

        void finish() {
            outputs.forEach(this::deliver);
            outputs.clear();
            for (Output heap : heaps.values()) {
                Round next = new Round(depth + 1);
                heap.end(() -> next.addAll(heap.path));
                next.finish();
            }
        }

        private void addAll(Path heap) {
            try (CloseableIterable<StructLike> rows = InternalData.read(
                            FileFormat.AVRO, org.apache.iceberg.Files.localInput(heap.toFile()))
                    .project(waiting)
                    .build()) {
                rows.forEach(this::add);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        private void deliver(List<@Nullable Object> partition, @Nullable Output output) {
            if (output != null) {
                output.end(() -> sink.accept(new Written(
                        output.path, partition, output.appender.metrics(), output.appender.splitOffsets())));
            }
        }
    }
}
