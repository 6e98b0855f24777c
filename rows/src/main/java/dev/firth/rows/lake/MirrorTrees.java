package dev.firth.rows.lake;

import dev.firth.formats.iceberg.TableMetadataFile;
import dev.firth.formats.iceberg.TreeMirror;
import dev.firth.formats.tree.FileVector;
import dev.firth.formats.tree.Leaf;
import dev.firth.formats.tree.Pruner;
import dev.firth.formats.tree.Tree;
import dev.firth.formats.tree.TreeDiff;
import dev.firth.formats.tree.TreeFile;
import dev.firth.formats.tree.TreeSchema;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.expressions.Expression;
import org.jspecify.annotations.Nullable;

/** Plans the files of a mirror whose snapshots name trees. Delta's log plays no part. */
final class MirrorTrees {
    private final ObjectStore store;
    private final Location base;
    private final TableMetadata metadata;
    private final Schema schema;
    private final TreeSchema entries;

    /** The files that two snapshots do not list alike, by their paths. */
    record Differing(Map<String, PlannedFile> before, Map<String, PlannedFile> after) {
        boolean isEmpty() {
            return before.isEmpty() && after.isEmpty();
        }
    }

    /** {@code schema} is the one that the pin is read with. */
    MirrorTrees(ObjectStore store, Location base, TableMetadata metadata, Schema schema) {
        this.store = store;
        this.base = base;
        this.metadata = metadata;
        this.schema = schema;
        this.entries = TreeMirror.schema(schema, TableMetadataFile.specsOf(metadata), metadata.defaultSpecId());
    }

    List<PlannedFile> plan(Snapshot snapshot, Expression filter) {
        return read(snapshot).plan(new Pruner(schema, entries, filter, true), false).stream()
                .map(entry -> planned(entry.file()))
                .toList();
    }

    /** By the snapshot's own tree, so its parent may have expired. Only the leaves that it wrote are read. */
    List<PlannedFile> addedBy(Snapshot snapshot) {
        Long id = snapshot.snapshotId();
        Tree tree = read(snapshot);
        List<PlannedFile> added = new ArrayList<>();
        Consumer<TreeFile> take = file -> {
            if (file.lineage().status().isLive() && id.equals(file.lineage().snapshotId())) {
                added.add(planned(file));
            }
        };
        for (Leaf leaf : tree.liveLeaves()) {
            if (id.equals(leaf.lineage().snapshotId())) {
                tree.forEachIn(leaf, false, entry -> take.accept(entry.file()));
            }
        }
        tree.inlineFiles().forEach(take);
        return added;
    }

    /** An absent snapshot has no files. */
    Differing between(@Nullable Snapshot from, @Nullable Snapshot to) {
        Differing differing = new Differing(new LinkedHashMap<>(), new LinkedHashMap<>());
        TreeDiff.between(read(from), read(to), (before, after) -> {
            if (before != null) {
                differing.before.put(before.location().toString(), planned(before));
            }
            if (after != null) {
                differing.after.put(after.location().toString(), planned(after));
            }
        });
        return differing;
    }

    private Tree read(@Nullable Snapshot snapshot) {
        if (snapshot == null) {
            return Tree.empty(store, base, entries, TreeMirror.DIALECT);
        }
        Location root = Location.parse(snapshot.manifestListLocation());
        Tree tree = Tree.read(store, base, entries, TreeMirror.DIALECT, TreeMirror.root(root, snapshot.summary()));
        String total = snapshot.summary().get("total-data-files");
        if (!Long.toString(tree.liveFiles()).equals(total)) {
            throw LakeErrors.contradicts(
                    root, "it reaches " + tree.liveFiles() + " files, and its snapshot says " + total);
        }
        return tree;
    }

    private PlannedFile planned(TreeFile file) {
        String location = file.location().toString();
        PartitionSpec spec = file.specId() == null ? null : metadata.specsById().get(file.specId());
        if (spec == null) {
            throw LakeErrors.contradicts(file.location(), "its entry names no partition spec of the table");
        }
        Map<Integer, @Nullable Object> identities = new TreeMap<>();
        for (int i = 0; i < entries.partition().size(); i++) {
            TreeSchema.PartitionField field = entries.partition().get(i);
            if (spec.partitionType().field(field.id()) != null) {
                identities.put(field.sourceId(), file.partition().get(i));
            }
        }
        FileVector vector = file.vector();
        return new PlannedFile(
                DataFiles.builder(PartitionSpec.unpartitioned())
                        .withPath(location)
                        .withFormat(FileFormat.PARQUET)
                        .withRecordCount(file.rows())
                        .withFileSizeInBytes(file.size())
                        .build(),
                identities,
                vector == null ? List.of() : List.of(deletes(location, vector)),
                file.lineage().firstRowId(),
                file.lineage().sequence());
    }

    /** Iceberg reads a vector by its offset alone, so one of Delta's files passes for Puffin. */
    private static DeleteFile deletes(String dataFile, FileVector vector) {
        return FileMetadata.deleteFileBuilder(PartitionSpec.unpartitioned())
                .ofPositionDeletes()
                .withPath(vector.location().toString())
                .withFormat(FileFormat.PUFFIN)
                .withReferencedDataFile(dataFile)
                .withContentOffset(vector.offset())
                .withContentSizeInBytes(vector.size())
                .withFileSizeInBytes(vector.offset() + vector.size())
                .withRecordCount(vector.cardinality())
                .build();
    }
}
