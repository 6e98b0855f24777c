package dev.firth.formats.tree;

import org.jspecify.annotations.Nullable;

/**
 * An entry's {@code tracking}, with all that it inherits filled in.
 *
 * @param snapshotId of the commit that added the entry, or that ended it
 * @param sequence the Delta version or Iceberg sequence number of its rows
 * @param vectorSnapshotId of the commit that gave it its deletion vector
 */
public record Lineage(
        Status status,
        @Nullable Long snapshotId,
        @Nullable Long sequence,
        @Nullable Long fileSequence,
        @Nullable Long vectorSnapshotId,
        @Nullable Long firstRowId) {
    /** What the commit that wrote a manifest did with an entry. */
    public enum Status {
        EXISTING(0),
        ADDED(1),
        DELETED(2),
        /** Another entry now stands for the file. */
        REPLACED(3),
        /** Its vector changed. */
        MODIFIED(4);

        final int code;

        Status(int code) {
            this.code = code;
        }

        public boolean isLive() {
            return this != DELETED && this != REPLACED;
        }
    }

    public static Lineage added(long snapshotId, long sequence, @Nullable Long firstRowId) {
        return new Lineage(Status.ADDED, snapshotId, sequence, sequence, null, firstRowId);
    }

    public Lineage as(Status other) {
        return other == status
                ? this
                : new Lineage(other, snapshotId, sequence, fileSequence, vectorSnapshotId, firstRowId);
    }

    Lineage ended(Status how, long by) {
        return new Lineage(how, by, sequence, fileSequence, vectorSnapshotId, firstRowId);
    }

    Lineage withVectorOf(@Nullable Long snapshot) {
        return new Lineage(status, snapshotId, sequence, fileSequence, snapshot, firstRowId);
    }
}
