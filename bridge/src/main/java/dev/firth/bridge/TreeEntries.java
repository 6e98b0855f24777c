package dev.firth.bridge;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.bridge.LiveFile.Fate;
import dev.firth.formats.delta.DeletionVector;
import dev.firth.formats.delta.FileKey;
import dev.firth.formats.delta.TreeStats;
import dev.firth.formats.delta.VectorDescriptor;
import dev.firth.formats.iceberg.Content;
import dev.firth.formats.iceberg.IcebergErrors;
import dev.firth.formats.iceberg.IdentitySpec;
import dev.firth.formats.iceberg.Partition;
import dev.firth.formats.iceberg.Tracking;
import dev.firth.formats.iceberg.TreeMirror;
import dev.firth.formats.tree.FileVector;
import dev.firth.formats.tree.Lineage;
import dev.firth.formats.tree.TreeFile;
import dev.firth.formats.tree.TreeSchema;
import dev.firth.storage.Location;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns what planning knows of a file into a tree's entry, and back. Safe for many threads. */
final class TreeEntries {
    private final Draft draft;
    private final Location table;
    private final TreeSchema schema;
    private final IdentitySpec spec;

    /** For each field of the spec, its position in the tree's tuple. */
    private final int[] inTuple;

    TreeEntries(Draft draft, TreeSchema schema) {
        this.draft = draft;
        this.table = draft.layout.state().table();
        this.schema = schema;
        this.spec = draft.layout.spec();

        List<Integer> ids =
                schema.partition().stream().map(TreeSchema.PartitionField::id).toList();
        this.inTuple = spec.fields().stream()
                .mapToInt(field -> ids.indexOf(field.fieldId()))
                .toArray();
    }

    /**
     * The place of a vector in Delta's own file. Null unless Iceberg reads those bytes and the place leads back to the
     * vector's ID, by which later commits name it.
     */
    static @Nullable FileVector shared(Location table, VectorDescriptor descriptor, DeletionVector loaded) {
        FileVector vector = descriptor.isInline() || !loaded.isPortable() ? null : descriptor.toTree(table);
        return vector != null
                        && vector.location().isWithin(table)
                        && idOfShared(table, vector) == VectorDescriptor.id(descriptor)
                ? vector
                : null;
    }

    private static long idOfShared(Location table, FileVector vector) {
        return VectorDescriptor.id(VectorDescriptor.of(table, vector));
    }

    TreeFile of(Tracking tracking, FileList.Added file, TreeStats stats, long firstRowId) {
        @Nullable Object[] tuple = new Object[schema.partition().size()];
        for (int i = 0; i < inTuple.length; i++) {
            tuple[inTuple[i]] = file.partition().get(i);
        }
        return new TreeFile(
                new Lineage(
                        tracking.status() == Tracking.Status.ADDED ? Lineage.Status.ADDED : Lineage.Status.EXISTING,
                        tracking.snapshotId(),
                        tracking.dataSequence(),
                        tracking.fileSequence(),
                        null,
                        firstRowId),
                Location.parse(new String(file.location(), UTF_8)),
                file.rows(),
                file.size(),
                spec.specId(),
                Arrays.asList(tuple),
                stats.translate(file.source(), file.rows(), file.hasNoNaN()),
                null,
                null,
                List.of());
    }

    void show(FileKey key, TreeFile file, FileList.Visitor visitor) {
        String location = file.location().toString();
        visitor.file(key, location, () -> entry(file, location));
        FileVector vector = file.vector();
        if (vector != null) {
            visitor.deletes(
                    key,
                    isOwn(vector) ? MirrorFiles.vectorIdOf(vector.location().name()) : idOfShared(table, vector));
        }
    }

    /** Counts in the draft's summary what a fate takes from the tree. */
    void countRemoved(TreeFile file, Fate fate) {
        if (fate == Fate.REMOVED || fate == Fate.REPLACED) {
            boolean copy = draft.attempt.files().isCopy(file.location().toString());
            Summary.Tally removed = new Summary.Tally();
            removed.add(file.rows(), file.size(), copy);
            draft.summary.removed(
                    Content.DATA, removed, fate == Fate.REMOVED && !copy ? witness(file.location()) : null);
        }
        FileVector vector = file.vector();
        if (vector != null && fate != Fate.KEPT && fate != Fate.RESTATED) {
            Summary.Tally removed = new Summary.Tally();
            removed.add(vector.cardinality(), vector.size(), false);
            // VACUUM may now take Delta's own vector file, which the snapshots before need.
            draft.summary.removed(Content.DELETES, removed, isOwn(vector) ? null : witness(vector.location()));
        }
    }

    private boolean isOwn(FileVector vector) {
        return vector.location().isWithin(draft.attempt.files().root());
    }

    private String witness(Location file) {
        return TreeMirror.relative(table, file.toString());
    }

    private LiveFile.Entry entry(TreeFile file, String location) {
        @Nullable Object[] values = new Object[inTuple.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = file.partition().get(inTuple[i]);
        }
        Lineage lineage = file.lineage();
        Long snapshot = lineage.snapshotId();
        Long sequence = lineage.sequence();
        Long fileSequence = lineage.fileSequence();
        Long firstRowId = lineage.firstRowId();
        if (snapshot == null || sequence == null || fileSequence == null || firstRowId == null) {
            throw IcebergErrors.damaged(draft.attempt.files().root().resolve(MirrorFiles.METADATA), null);
        }
        return new LiveFile.Entry(
                new Tracking(Tracking.Status.EXISTING, snapshot, sequence, fileSequence),
                draft.attempt.files().isCopy(location) ? location : null,
                Partition.of(spec, values),
                file.rows(),
                file.size(),
                firstRowId);
    }
}
