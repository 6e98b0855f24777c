package dev.firth.testkit;

/** How a table writes from now on. Each starts as Delta Spark's default, but for the two that say otherwise. */
public final class WriteOptions {
    /** The Parquet encoding of zoned timestamps. {@code MILLIS} cuts new values, in the model too. */
    public enum Timestamps {
        INT96,
        MICROS,
        MILLIS
    }

    public enum StatsStyle {
        SPARK,
        NONE,
        /** Only {@code numRecords}. */
        COUNT_ONLY,
        /** Only the first two leaves. */
        PARTIAL,
        /** A long string's max is its first 32 characters, which is too low. */
        BARE_PREFIX,
        /** NaN is left out of min and max, as Arrow's writers do. */
        NAN_IGNORED
    }

    /** The storage types {@code u}, {@code u} with a folder prefix, {@code p} and {@code i}. */
    public enum VectorStorage {
        RELATIVE,
        PREFIXED,
        ABSOLUTE,
        INLINE
    }

    Timestamps timestamps = Timestamps.INT96;
    StatsStyle stats = StatsStyle.SPARK;
    VectorStorage vectors = VectorStorage.RELATIVE;
    boolean partitionColumnsInFiles;
    boolean zonelessPartitions;
    boolean checksums;
    boolean parsedCheckpointStats;
    int rowsPerFile = Integer.MAX_VALUE;
    int rowsPerRowGroup = Integer.MAX_VALUE;

    WriteOptions() {}

    public WriteOptions timestamps(Timestamps encoding) {
        timestamps = encoding;
        return this;
    }

    public WriteOptions stats(StatsStyle style) {
        stats = style;
        return this;
    }

    public WriteOptions vectors(VectorStorage storage) {
        vectors = storage;
        return this;
    }

    /** Off at first, as in writers before Delta 4.4. */
    public WriteOptions partitionColumnsInFiles(boolean on) {
        partitionColumnsInFiles = on;
        return this;
    }

    /** Writes timestamp partition values as UTC wall time with no zone, as older writers do. */
    public WriteOptions zonelessPartitions(boolean on) {
        zonelessPartitions = on;
        return this;
    }

    /** Writes a {@code .crc} file beside each commit. Off at first. */
    public WriteOptions checksums(boolean on) {
        checksums = on;
        return this;
    }

    /** Makes checkpoints hold {@code stats_parsed} in place of {@code stats}. */
    public WriteOptions parsedCheckpointStats(boolean on) {
        parsedCheckpointStats = on;
        return this;
    }

    /** Splits new rows into files of at most this many. Compaction ignores it. */
    public WriteOptions rowsPerFile(int rows) {
        rowsPerFile = rows;
        return this;
    }

    public WriteOptions rowsPerRowGroup(int rows) {
        rowsPerRowGroup = rows;
        return this;
    }
}
