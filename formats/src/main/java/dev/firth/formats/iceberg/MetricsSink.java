package dev.firth.formats.iceberg;

/** Takes the column statistics of one data file after another, with bounds in Iceberg's binary form. */
public interface MetricsSink {
    /** Starts the next file. */
    void clear();

    /** {@code valueCount} includes the nulls. */
    void addCounts(int fieldId, long valueCount, long nullCount);

    /** A bound of fixed width: a boolean, an integer, a date or time, or the bits of a floating-point number. */
    void addBound(FileMetrics.Bound bound, int fieldId, long bits, int width);

    /** A string's UTF-8, or a decimal's unscaled value in big-endian two's complement. */
    void addBound(FileMetrics.Bound bound, int fieldId, byte[] bytes, int offset, int length);
}
