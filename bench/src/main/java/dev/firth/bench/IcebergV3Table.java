package dev.firth.bench;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.DeleteFiles;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.util.DateTimeUtil;

/**
 * Format v3 through Iceberg's library, with its defaults.
 *
 * @param fast whether appends leave the manifests unmerged
 */
record IcebergV3Table(Path root, boolean fast) implements ListedTable {
    private static final PartitionSpec SPEC = PartitionSpec.builderFor(OrderFile.SCHEMA)
            .identity(OrderFile.PARTITION)
            .build();
    private static final HadoopTables TABLES = new HadoopTables(withoutChecksumFiles());

    /** Hadoop's usual local file system writes a second file beside each, which no object store has. */
    private static Configuration withoutChecksumFiles() {
        Configuration settings = new Configuration();
        settings.set("fs.file.impl", QuickFileSystem.class.getName());
        return settings;
    }

    /** Without Hadoop's native library, the raw file system would start a process to set each new file's mode. */
    static final class QuickFileSystem extends org.apache.hadoop.fs.RawLocalFileSystem {
        @Override
        public void setPermission(org.apache.hadoop.fs.Path file, org.apache.hadoop.fs.permission.FsPermission mode) {}
    }

    @Override
    public List<Path> folders() {
        return List.of(root.resolve("metadata"));
    }

    @Override
    public void create() {
        TABLES.create(OrderFile.SCHEMA, SPEC, Map.of("format-version", "3"), root.toString());
    }

    @Override
    public void append(List<OrderFile> files) {
        Table table = TABLES.load(root.toString());
        AppendFiles append = fast ? table.newFastAppend() : table.newAppend();
        files.forEach(file -> append.appendFile(describe(file)));
        append.commit();
    }

    @Override
    public void delete(List<OrderFile> files) {
        // Given whole files and not only paths, the library skips the manifests of other partitions.
        DeleteFiles delete = TABLES.load(root.toString()).newDelete();
        files.forEach(file -> delete.deleteFile(describe(file)));
        delete.commit();
    }

    @Override
    public List<String> plan(Expression filter) throws IOException {
        List<String> files = new ArrayList<>();
        try (CloseableIterable<FileScanTask> tasks =
                TABLES.load(root.toString()).newScan().filter(filter).planFiles()) {
            tasks.forEach(task -> files.add(task.file().location()));
        }
        return files;
    }

    @Override
    public boolean isManifest(String name) {
        return name.endsWith(".avro") && !name.startsWith("snap-");
    }

    private DataFile describe(OrderFile file) {
        Map<Integer, Long> values = new HashMap<>();
        Map<Integer, Long> nulls = new HashMap<>();
        Map<Integer, ByteBuffer> lower = new HashMap<>();
        Map<Integer, ByteBuffer> upper = new HashMap<>();
        for (int id = 1; id <= file.bounds().size(); id++) {
            values.put(id, OrderFile.ROWS);
            nulls.put(id, 0L);
            lower.put(id, encode(id, file.bounds().get(id - 1).get(0)));
            upper.put(id, encode(id, file.bounds().get(id - 1).get(1)));
        }
        return DataFiles.builder(SPEC)
                .withPath(root + "/" + file.path())
                .withPartitionValues(List.of(file.day().toString()))
                .withFileSizeInBytes(file.size())
                .withMetrics(new Metrics(OrderFile.ROWS, null, values, nulls, null, lower, upper))
                .build();
    }

    private static ByteBuffer encode(int id, Object value) {
        return Conversions.toByteBuffer(
                OrderFile.SCHEMA.findType(id),
                value instanceof LocalDate date
                        ? (Object) DateTimeUtil.daysFromDate(date)
                        : value instanceof Instant time ? (Object) DateTimeUtil.microsFromInstant(time) : value);
    }
}
