package dev.firth.formats.iceberg;

import dev.firth.storage.Location;

/**
 * A row of a manifest list.
 *
 * @param partitions the partition summaries, still encoded
 * @param firstRowId -1 for none
 */
public record ManifestFile(
        Location location,
        long length,
        int specId,
        Content content,
        long sequence,
        long leastSequence,
        long snapshotId,
        Count added,
        Count existing,
        Count deleted,
        byte[] partitions,
        long firstRowId) {
    /** The files of one status and their rows. */
    public record Count(int files, long rows) {}

    public int liveFiles() {
        return added.files + existing.files;
    }

    public long liveRows() {
        return added.rows + existing.rows;
    }
}
