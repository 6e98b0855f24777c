package dev.firth.formats.iceberg;

import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import java.nio.charset.StandardCharsets;

/** Builds one manifest in memory, on one thread. */
public final class ManifestWriter {
    /** Key metadata, split offsets, equality IDs and sort order: one byte each, as they are always null. */
    static final int UNUSED_FIELDS = 4;

    private static final byte[] PARQUET = "PARQUET".getBytes(StandardCharsets.US_ASCII);
    private static final byte[] PUFFIN = "PUFFIN".getBytes(StandardCharsets.US_ASCII);

    private final ManifestLayout layout;
    private final Content content;
    private final AvroFile file;
    private final AvroBuffer out;
    private final PartitionSummaries summaries;
    private final int[] files = new int[3];
    private final long[] rows = new long[3];
    private long leastSequence = Long.MAX_VALUE;

    public ManifestWriter(ManifestLayout layout, Content content) {
        this.layout = layout;
        this.content = content;
        this.file = layout.newFile(content);
        this.out = file.records;
        this.summaries = new PartitionSummaries(layout.spec());
    }

    /**
     * Adds a data file.
     *
     * @param location UTF-8
     * @param firstRowId ignored before format version 3
     */
    public void addData(
            Tracking tracking,
            byte[] location,
            Partition partition,
            long rowCount,
            long size,
            FileMetrics metrics,
            long firstRowId) {
        begin(tracking, partition, rowCount);
        writeFile(location, PARQUET, partition, rowCount, size, metrics);
        if (layout.hasRowIds()) {
            out.writeOptionalLong(firstRowId);
            out.writeAbsent();
            out.writeAbsent();
        }
        out.writeAbsent();
        file.endRecord();
    }

    public void addDeletes(Tracking tracking, DeleteFile deletes, Partition partition) {
        byte[] dataFile = deletes.dataFile().getBytes(StandardCharsets.UTF_8);
        FileMetrics metrics = new FileMetrics();
        // Readers that predate referenced_data_file find the one data file by these bounds.
        metrics.addBound(FileMetrics.Bound.LOWER, PositionDeletes.PATH_ID, dataFile, 0, dataFile.length);
        metrics.addBound(FileMetrics.Bound.UPPER, PositionDeletes.PATH_ID, dataFile, 0, dataFile.length);
        begin(tracking, partition, deletes.rows());
        writeFile(
                deletes.location().toString().getBytes(StandardCharsets.UTF_8),
                deletes.blobOffset() < 0 ? PARQUET : PUFFIN,
                partition,
                deletes.rows(),
                deletes.size(),
                metrics);
        if (layout.hasRowIds()) {
            out.writeAbsent();
        }
        out.writeOptionalBytes(dataFile);
        if (layout.hasRowIds()) {
            out.writeUnlessNegative(deletes.blobOffset());
            out.writeUnlessNegative(deletes.blobLength());
        }
        file.endRecord();
    }

    /** Copies an entry from a manifest with the same format version and partition types. */
    public void copy(Tracking tracking, ManifestEntry entry) {
        begin(tracking, entry.partition(), entry.rows());
        entry.copyFileTo(out);
        file.endRecord();
    }

    public boolean isEmpty() {
        return files[0] + files[1] + files[2] == 0;
    }

    /**
     * Writes the manifest as part of a snapshot.
     *
     * @param firstRowId the snapshot's. Every data file has its own, but readers ignore those if the manifest has none
     */
    public ManifestFile finish(ObjectStore store, Location location, long snapshotId, long sequence, long firstRowId) {
        byte[] bytes = file.finish();
        store.put(location, bytes);
        return new ManifestFile(
                location,
                bytes.length,
                layout.spec().specId(),
                content,
                sequence,
                Math.min(leastSequence, sequence),
                snapshotId,
                count(Tracking.Status.ADDED),
                count(Tracking.Status.EXISTING),
                count(Tracking.Status.DELETED),
                summaries.encode(),
                layout.hasRowIds() && content == Content.DATA ? firstRowId : -1);
    }

    private ManifestFile.Count count(Tracking.Status status) {
        return new ManifestFile.Count(files[status.code], rows[status.code]);
    }

    private void begin(Tracking tracking, Partition partition, long rowCount) {
        int status = tracking.status().code;
        files[status]++;
        rows[status] += rowCount;
        if (tracking.isLive()) {
            leastSequence = Math.min(leastSequence, tracking.dataSequence());
        }
        summaries.add(partition);
        out.writeLong(status);
        out.writeOptionalLong(tracking.snapshotId());
        out.writeOptionalLong(tracking.dataSequence());
        out.writeOptionalLong(tracking.fileSequence());
    }

    private void writeFile(
            byte[] location, byte[] format, Partition partition, long rowCount, long size, FileMetrics metrics) {
        out.writeLong(content.code);
        out.writeBytes(location);
        out.writeBytes(format);
        out.writeRaw(partition.encoded);
        out.writeLong(rowCount);
        out.writeLong(size);
        metrics.writeTo(out);
        out.writeLittleEndian(0, UNUSED_FIELDS);
    }
}
