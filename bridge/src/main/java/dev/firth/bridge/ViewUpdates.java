package dev.firth.bridge;

import dev.firth.storage.FirthException;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.jspecify.annotations.Nullable;

/** Tells the updates of Iceberg's metadata that one Delta commit can stand for from those that it cannot. No I/O. */
final class ViewUpdates {
    private static final String ONE_LINE = "A tree table has one line of history. Commit to its branch main";

    /** Far beyond any table, and far from an overflow. */
    private static final long MOST_ROW_IDS = 1L << 62;

    private ViewUpdates() {}

    /** The one snapshot that the changes add, or null if they change only columns and properties. */
    static @Nullable Snapshot snapshot(TableMetadata before, TableMetadata after) {
        List<Snapshot> added = new ArrayList<>();
        for (MetadataUpdate update : after.changes()) {
            if (update instanceof MetadataUpdate.AddSnapshot add) {
                added.add(add.snapshot());
            } else {
                requireExpressible(update, after);
            }
        }
        Snapshot parent = before.currentSnapshot();
        Snapshot current = after.currentSnapshot();
        if (added.size() > 1) {
            throw ViewErrors.unsupported(
                    "adds several snapshots, and a Delta commit is one version", "Commit them one at a time");
        } else if (added.isEmpty() && current.snapshotId() == parent.snapshotId()) {
            return null;
        } else if (added.isEmpty()) {
            throw ViewErrors.unsupported(
                    "is a rollback to an earlier snapshot", "Overwrite the table with that snapshot's rows");
        } else if (current.snapshotId() != added.get(0).snapshotId()) {
            throw ViewErrors.unsupported("stages a snapshot without publishing it", ONE_LINE);
        }
        requireNext(before, current);
        return current;
    }

    private static void requireNext(TableMetadata before, Snapshot snapshot) {
        if (snapshot.parentId() == null) {
            throw replacement();
        } else if (snapshot.parentId() != before.currentSnapshot().snapshotId()) {
            throw new CommitFailedException(
                    "Snapshot %d does not follow the table's current one", snapshot.snapshotId());
        } else if (snapshot.sequenceNumber() != before.lastSequenceNumber() + 1) {
            throw ViewErrors.invalid("has the sequence number " + snapshot.sequenceNumber() + ", and the next is "
                    + (before.lastSequenceNumber() + 1));
        } else if (snapshot.snapshotId() <= 0 || snapshot.manifestListLocation() == null) {
            throw ViewErrors.invalid("has a snapshot without a positive ID or a manifest list");
        } else if (snapshot.firstRowId() != before.nextRowId()
                || snapshot.addedRows() < 0
                || snapshot.addedRows() > MOST_ROW_IDS - snapshot.firstRowId()) {
            throw ViewErrors.invalid("takes row IDs that do not go on from " + before.nextRowId());
        } else if (snapshot.keyId() != null) {
            throw ViewErrors.unsupported("is encrypted", "Leave encryption to the storage");
        }
    }

    private static void requireExpressible(MetadataUpdate update, TableMetadata after) {
        if (update instanceof MetadataUpdate.SetSnapshotRef ref) {
            if (!ref.name().equals(SnapshotRef.MAIN_BRANCH)) {
                throw ViewErrors.unsupported("sets the " + ref.type() + " " + ref.name(), ONE_LINE);
            } else if (ref.minSnapshotsToKeep() != null
                    || ref.maxSnapshotAgeMs() != null
                    || ref.maxRefAgeMs() != null) {
                throw expiry();
            }
        } else if (update instanceof MetadataUpdate.AddSchema add) {
            if (!add.schema().sameSchema(after.schema())) {
                throw ViewErrors.unsupported("adds a schema that does not become the table's", "Send only the last");
            }
        } else if (!(update instanceof MetadataUpdate.SetCurrentSchema
                || update instanceof MetadataUpdate.SetProperties
                || update instanceof MetadataUpdate.RemoveProperties)) {
            throw refusal(update);
        }
    }

    private static FirthException refusal(MetadataUpdate update) {
        if (update instanceof MetadataUpdate.AddPartitionSpec
                || update instanceof MetadataUpdate.SetDefaultPartitionSpec) {
            return ViewErrors.unsupported(
                    "changes the partition spec. Delta partitions all files alike, by whole columns",
                    "Define the table anew from the Delta side, as with firth copy --mode recreate");
        } else if (update instanceof MetadataUpdate.AddSortOrder
                || update instanceof MetadataUpdate.SetDefaultSortOrder) {
            return ViewErrors.unsupported("sets a sort order, which Delta does not keep", "Sort in each write");
        } else if (update instanceof MetadataUpdate.UpgradeFormatVersion) {
            return ViewErrors.unsupported(
                    "upgrades the format version", "For version 4, write a mirror with firth sync --format-version 4");
        } else if (update instanceof MetadataUpdate.RemoveSnapshotRef) {
            return replacement();
        } else if (update instanceof MetadataUpdate.RemoveSnapshots
                || update instanceof MetadataUpdate.RemoveSchemas
                || update instanceof MetadataUpdate.RemovePartitionSpecs) {
            return expiry();
        } else if (update instanceof MetadataUpdate.SetStatistics
                || update instanceof MetadataUpdate.SetPartitionStatistics) {
            return ViewErrors.unsupported(
                    "adds a statistics file, which Delta has no place for",
                    "Have the engine collect no table statistics");
        }
        return ViewErrors.unsupported(
                "has the update " + update.getClass().getSimpleName() + ", which Delta cannot express", "Leave it out");
    }

    private static FirthException replacement() {
        return ViewErrors.unsupported(
                "replaces the table", "Use INSERT OVERWRITE, or define it anew with firth copy --mode recreate");
    }

    private static FirthException expiry() {
        return ViewErrors.unsupported(
                "expires history, which the view does by itself", "Set its KEEP_SNAPSHOTS, and run firth tree expire");
    }
}
