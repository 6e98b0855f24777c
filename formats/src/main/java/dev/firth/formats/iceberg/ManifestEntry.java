package dev.firth.formats.iceberg;

import org.jspecify.annotations.Nullable;

/** An entry read from a manifest. Its statistics stay encoded, and a rewrite copies them as bytes. */
public final class ManifestEntry {
    private final Tracking tracking;
    private final String location;
    private final String dataFile;
    private final Partition partition;
    private final long rows;
    private final long size;
    private final long firstRowId;
    private final byte[] block;
    private final int start;
    private final int end;

    ManifestEntry(ManifestLayout layout, AvroCursor in, @Nullable Partition previous) {
        this.tracking = new Tracking(
                Tracking.Status.of(in.readInt()), in.readOptionalLong(), in.readOptionalLong(), in.readOptionalLong());
        this.block = in.bytes;
        this.start = in.position;
        in.readLong();
        this.location = in.readString();
        in.skip(in.readInt());
        this.partition = Partition.read(layout.spec(), in, previous);
        this.rows = in.readLong();
        this.size = in.readLong();
        FileMetrics.skip(in);
        in.skip(ManifestWriter.UNUSED_FIELDS);
        this.firstRowId = layout.hasRowIds() ? in.readOptionalLong() : -1;
        this.dataFile = in.isPresent() ? in.readString() : location;
        if (layout.hasRowIds()) {
            in.readOptionalLong();
            in.readOptionalLong();
        }
        this.end = in.position;
    }

    public Tracking tracking() {
        return tracking;
    }

    public String location() {
        return location;
    }

    /** The file itself in a data manifest, and the file that it deletes from in a delete manifest. */
    public String dataFile() {
        return dataFile;
    }

    public Partition partition() {
        return partition;
    }

    public long rows() {
        return rows;
    }

    public long size() {
        return size;
    }

    /** The first row's ID, or -1. */
    public long firstRowId() {
        return firstRowId;
    }

    void copyFileTo(AvroBuffer out) {
        out.writeRaw(block, start, end - start);
    }
}
