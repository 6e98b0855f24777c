package dev.firth.formats.parquet;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** What a footer proves about one leaf, over all row groups. Where it proves nothing, the answer is the cautious one. */
public final class LeafStatistics {
    private final List<ColumnMetaData> chunks;
    private final String createdBy;

    LeafStatistics(List<ColumnMetaData> chunks, String createdBy) {
        this.chunks = chunks;
        this.createdBy = createdBy;
    }

    /** An upper limit on the number of values that are not null. */
    public long valuesAtMost() {
        long values = 0;
        for (ColumnMetaData chunk : chunks) {
            values += present(chunk);
        }
        return values;
    }

    /** The least value of an INT32 or INT64 leaf: {@code Long.MAX_VALUE} if it has none, {@code MIN_VALUE} if unknown. */
    public long leastInteger() {
        long least = Long.MAX_VALUE;
        for (ColumnMetaData chunk : chunks) {
            if (present(chunk) > 0) {
                ByteBuffer bound = bound(chunk, false);
                if (bound == null || (chunk.type != Type.INT32 && chunk.type != Type.INT64)) {
                    return Long.MIN_VALUE;
                }
                least = Math.min(least, chunk.type == Type.INT32 ? bound.getInt() : bound.getLong());
            }
        }
        return least;
    }

    /** A bound on the numbers of a floating-point leaf, or null if there is none. A zero counts as both zeros. */
    public @Nullable Double floatingBound(boolean upper) {
        Double outermost = null;
        for (ColumnMetaData chunk : chunks) {
            if (present(chunk) > 0) {
                ByteBuffer bound = bound(chunk, upper);
                if (bound == null) {
                    return null;
                }
                double value = chunk.type == Type.FLOAT ? bound.getFloat() : bound.getDouble();
                value = value == 0 ? Math.copySign(0.0, upper ? 1 : -1) : value;
                outermost = outermost == null ? value : upper ? Math.max(outermost, value) : Math.min(outermost, value);
            }
        }
        return outermost;
    }

    /** Whether a floating-point leaf is known to hold no NaN. */
    public boolean rulesOutNaN() {
        for (ColumnMetaData chunk : chunks) {
            if (present(chunk) > 0 && !rulesOutNaN(chunk)) {
                return false;
            }
        }
        return true;
    }

    /** Since 1.10 parquet-java orders NaN highest, so a NaN would be the maximum. Other writers leave it out. */
    private boolean rulesOutNaN(ColumnMetaData chunk) {
        if (chunk.statistics != null && chunk.statistics.isSetNan_count()) {
            return chunk.statistics.nan_count == 0;
        }
        ByteBuffer bound = bound(chunk, true);
        return bound != null
                && chunk.statistics.isSetMax_value()
                && createdBy.startsWith("parquet-mr")
                && !Double.isNaN(chunk.type == Type.FLOAT ? bound.getFloat() : bound.getDouble());
    }

    private static long present(ColumnMetaData chunk) {
        Statistics statistics = chunk.statistics;
        return statistics != null && statistics.isSetNull_count()
                ? chunk.num_values - statistics.null_count
                : chunk.num_values;
    }

    private static @Nullable ByteBuffer bound(ColumnMetaData chunk, boolean upper) {
        Statistics statistics = chunk.statistics;
        if (statistics == null) {
            return null;
        }
        byte[] bytes = upper ? statistics.getMax_value() : statistics.getMin_value();
        if (bytes == null) {
            bytes = upper ? statistics.getMax() : statistics.getMin();
        }
        int width = chunk.type == Type.INT32 || chunk.type == Type.FLOAT ? 4 : 8;
        return bytes == null || bytes.length != width
                ? null
                : ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }
}
