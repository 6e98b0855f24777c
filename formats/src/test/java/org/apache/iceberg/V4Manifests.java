package org.apache.iceberg;

import java.io.IOException;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.types.Types;

/** Iceberg's own reader of v4 manifests, which only its package can reach. */
public final class V4Manifests {
    private final String table;
    private final Schema schema;
    private final PartitionSpec spec;

    /** A data file as the reader gives it. */
    public record Entry(
            String location,
            long rows,
            long size,
            Long snapshotId,
            Long sequence,
            Long firstRowId,
            StructLike partition,
            ContentStats stats,
            DeletionVector vector,
            List<Long> splits) {}

    public V4Manifests(String table, Schema schema, PartitionSpec spec) {
        this.table = table;
        this.schema = schema;
        this.spec = spec;
    }

    /** What Iceberg would write, with all its optional fields. */
    public Schema manifestSchema() {
        Types.StructType stats = StatsUtil.statsWriteSchema(schema, metrics());
        return TrackedFile.schema(spec.partitionType(), stats);
    }

    /** The live files that pass a filter. The reader refuses a leaf's bitmap, so that is hidden and applied here. */
    public List<Entry> scan(String root, Expression filter) throws IOException {
        List<Entry> found = new ArrayList<>();
        for (TrackedFile entry : read(manifest(root, 0L, 0L, 0L), filter)) {
            if (entry.contentType() == FileContent.DATA) {
                found.add(entry(entry));
                continue;
            }
            ManifestFile leaf = TrackedFileAdapters.asManifestFile(entry);
            ManifestBitmap dead = leaf.manifestDeletionVector();
            for (TrackedFile file :
                    read(manifest(leaf.path(), leaf.snapshotId(), leaf.sequenceNumber(), leaf.firstRowId()), filter)) {
                if (dead == null || !dead.isSet((int) file.tracking().manifestPos())) {
                    found.add(entry(file));
                }
            }
        }
        return found;
    }

    private static Entry entry(TrackedFile file) {
        return new Entry(
                file.location(),
                file.recordCount(),
                file.fileSizeInBytes(),
                file.tracking().snapshotId(),
                file.tracking().dataSequenceNumber(),
                file.tracking().firstRowId(),
                file.partition(),
                file.contentStats(),
                file.deletionVector(),
                file.splitOffsets());
    }

    private MetricsConfig metrics() {
        return MetricsConfig.from(Map.of(), schema, SortOrder.unsorted());
    }

    private List<TrackedFile> read(ManifestFile manifest, Expression filter) throws IOException {
        List<TrackedFile> entries = new ArrayList<>();
        try (V4ManifestReader reader = V4ManifestReader.builder(
                        manifest, new Disk(), schema, Map.of(spec.specId(), spec))
                .tableLocation(table)
                .metricsConfig(metrics())
                .filter(filter)
                .build()) {
            reader.forEach(entries::add);
        }
        return entries;
    }

    private static ManifestFile manifest(String path, Long snapshotId, Long sequence, Long firstRowId) {
        return (ManifestFile) Proxy.newProxyInstance(
                V4Manifests.class.getClassLoader(),
                new Class<?>[] {ManifestFile.class},
                (proxy, method, arguments) -> switch (method.getName()) {
                    case "path" -> path;
                    case "length" -> new Disk().newInputFile(path).getLength();
                    case "formatVersion" -> 4;
                    case "content" -> ManifestContent.DATA;
                    case "snapshotId" -> snapshotId;
                    case "sequenceNumber" -> sequence;
                    case "firstRowId" -> firstRowId;
                    default -> null;
                });
    }

    private record Disk() implements FileIO {
        @Override
        public InputFile newInputFile(String path) {
            return org.apache.iceberg.Files.localInput(path);
        }

        @Override
        public OutputFile newOutputFile(String path) {
            throw new UnsupportedOperationException();
        }

        @Override
        public void deleteFile(String path) {
            throw new UnsupportedOperationException();
        }
    }
}
