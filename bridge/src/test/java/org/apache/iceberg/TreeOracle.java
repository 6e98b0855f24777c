package org.apache.iceberg;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.firth.testkit.Filter;
import dev.firth.testkit.IcebergReader;
import dev.firth.testkit.Row;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.ResidualEvaluator;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.util.JsonUtil;
import org.apache.iceberg.util.LocationUtil;

/**
 * Reads a mirror in format version 4 with Iceberg's own manifest and Parquet readers, and none of Firth's code. It is in
 * this package because {@link V4ManifestReader} is not public.
 */
public final class TreeOracle {
    private final IcebergReader reader;
    private final Table table;

    /** {@code scratch} gets a copy of the metadata, in which each root manifest is called a manifest list. */
    public TreeOracle(Path metadata, Path scratch) {
        try {
            JsonNode json = JsonUtil.mapper().readTree(metadata.toFile());
            for (JsonNode snapshot : json.get("snapshots")) {
                ((ObjectNode) snapshot)
                        .put(
                                "manifest-list",
                                snapshot.get("firth-root-manifest").asText());
            }
            Path copy = Files.createTempFile(scratch, "oracle", ".metadata.json");
            this.reader =
                    IcebergReader.open(Files.writeString(copy, json.toString()).toString());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        this.table = reader.table();
    }

    public Table table() {
        return table;
    }

    public List<Row> rows(Snapshot snapshot) {
        return reader.read(plan(snapshot, Expressions.alwaysTrue()), schemaOf(snapshot));
    }

    public List<Row> rows(Snapshot snapshot, Filter filter) {
        return filter.select(reader.read(plan(snapshot, filter.expression()), schemaOf(snapshot)));
    }

    public List<Row> rowsWithLineage(Snapshot snapshot) {
        Schema lineage = new Schema(MetadataColumns.ROW_ID, MetadataColumns.LAST_UPDATED_SEQUENCE_NUMBER);
        return reader.read(plan(snapshot, Expressions.alwaysTrue()), TypeUtil.join(schemaOf(snapshot), lineage));
    }

    /** The files that are left once leaves and entries are pruned by their statistics and partitions. */
    public List<FileScanTask> plan(Snapshot snapshot, Expression filter) {
        String path = LocationUtil.resolveLocation(table.location(), snapshot.manifestListLocation());
        Map<String, Object> root = Map.of(
                "path", path,
                "length", Long.valueOf(snapshot.summary().get("firth.root-manifest-bytes")),
                "formatVersion", 4,
                "firstRowId", snapshot.firstRowId(),
                "content", ManifestContent.DATA,
                "snapshotId", snapshot.snapshotId(),
                "sequenceNumber", snapshot.sequenceNumber());
        List<FileScanTask> tasks = new ArrayList<>();
        for (TrackedFile entry : read(manifest((name, method) -> root.get(name)), snapshot, filter)) {
            if (entry.contentType() == FileContent.DATA) {
                tasks.add(task(entry));
                continue;
            }
            // The reader refuses a leaf that has a vector, so that is hidden from it and applied here.
            ManifestFile leaf = TrackedFileAdapters.asManifestFile(entry);
            ManifestBitmap dead = leaf.manifestDeletionVector();
            ManifestFile plain =
                    manifest((name, method) -> name.equals("manifestDeletionVector") ? null : method.invoke(leaf));
            for (TrackedFile file : read(plain, snapshot, filter)) {
                if (dead == null || !dead.isSet(Math.toIntExact(file.tracking().manifestPos()))) {
                    tasks.add(task(file));
                }
            }
        }
        return tasks;
    }

    private interface Getter {
        Object get(String name, java.lang.reflect.Method method) throws ReflectiveOperationException;
    }

    private static ManifestFile manifest(Getter getter) {
        return (ManifestFile) Proxy.newProxyInstance(
                TreeOracle.class.getClassLoader(),
                new Class<?>[] {ManifestFile.class},
                (proxy, method, arguments) -> getter.get(method.getName(), method));
    }

    private List<TrackedFile> read(ManifestFile manifest, Snapshot snapshot, Expression filter) {
        Schema schema = schemaOf(snapshot);
        // A filter on an old snapshot is in that snapshot's names.
        Map<Integer, PartitionSpec> specs = new HashMap<>();
        table.specs().forEach((id, spec) -> specs.put(id, spec.toUnbound().bind(schema, true)));
        try (CloseableIterable<TrackedFile> entries = V4ManifestReader.builder(manifest, table.io(), schema, specs)
                .tableLocation(table.location())
                .forScanPlanning()
                .filter(filter)
                .build()) {
            List<TrackedFile> all = new ArrayList<>();
            entries.forEach(all::add);
            return all;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private FileScanTask task(TrackedFile entry) {
        PartitionSpec spec = table.specs().get(entry.specId());
        return new BaseFileScanTask(
                TrackedFileAdapters.asDataFile(entry, table.specs()),
                entry.deletionVector() == null
                        ? new DeleteFile[0]
                        : new DeleteFile[] {TrackedFileAdapters.asDVDeleteFile(entry, table.specs())},
                SchemaParser.toJson(table.schema()),
                PartitionSpecParser.toJson(spec),
                ResidualEvaluator.unpartitioned(Expressions.alwaysTrue()));
    }

    private Schema schemaOf(Snapshot snapshot) {
        return table.schemas().get(snapshot.schemaId());
    }
}
