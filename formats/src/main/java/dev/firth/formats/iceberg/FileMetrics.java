package dev.firth.formats.iceberg;

/** The column statistics of one data file, encoded as they are given. Cleared and filled again for each file. */
public final class FileMetrics implements MetricsSink {
    /** Which end of a column's range. */
    public enum Bound {
        LOWER,
        UPPER
    }

    private final Pairs values = new Pairs();
    private final Pairs nulls = new Pairs();
    private final Pairs lower = new Pairs();
    private final Pairs upper = new Pairs();

    @Override
    public void clear() {
        values.clear();
        nulls.clear();
        lower.clear();
        upper.clear();
    }

    @Override
    public void addCounts(int fieldId, long valueCount, long nullCount) {
        values.start(fieldId).writeLong(valueCount);
        nulls.start(fieldId).writeLong(nullCount);
    }

    @Override
    public void addBound(Bound bound, int fieldId, long bits, int width) {
        AvroBuffer out = (bound == Bound.LOWER ? lower : upper).start(fieldId);
        out.writeLong(width);
        out.writeLittleEndian(bits, width);
    }

    @Override
    public void addBound(Bound bound, int fieldId, byte[] bytes, int offset, int length) {
        AvroBuffer out = (bound == Bound.LOWER ? lower : upper).start(fieldId);
        out.writeLong(length);
        out.writeRaw(bytes, offset, length);
    }

    /** Writes the six maps, from column sizes to upper bounds. */
    void writeTo(AvroBuffer out) {
        out.writeAbsent();
        values.writeTo(out);
        nulls.writeTo(out);
        out.writeAbsent();
        lower.writeTo(out);
        upper.writeTo(out);
    }

    static void skip(AvroCursor in) {
        for (int map = 0; map < 6; map++) {
            if (in.isPresent()) {
                for (long pairs = in.readLong(); pairs > 0; pairs--) {
                    in.readLong();
                    long value = in.readLong();
                    in.skip(map < 4 ? 0 : (int) value);
                }
                in.readLong();
            }
        }
    }

    private static final class Pairs {
        private final AvroBuffer encoded = new AvroBuffer(256);
        private int count;

        void clear() {
            encoded.length = 0;
            count = 0;
        }

        AvroBuffer start(int fieldId) {
            count++;
            encoded.writeLong(fieldId);
            return encoded;
        }

        void writeTo(AvroBuffer out) {
            if (count == 0) {
                out.writeAbsent();
                return;
            }
            out.writePresent();
            out.writeLong(count);
            out.writeRaw(encoded.bytes, 0, encoded.length);
            out.writeLong(0);
        }
    }
}
