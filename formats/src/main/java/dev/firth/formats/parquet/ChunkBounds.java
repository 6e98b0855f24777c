package dev.firth.formats.parquet;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.EnumSet;
import java.util.Set;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.io.api.Binary;
import org.jspecify.annotations.Nullable;

/**
 * What a footer says of one flat column in one row group.
 *
 * @param low a boxed primitive or a {@code Binary}, as stored; absent unless every writer orders the type alike
 * @param nulls -1 where it is not known
 */
public record ChunkBounds(@Nullable Object low, @Nullable Object high, long nulls) {
    /** Floats may hide a NaN, and writers have disagreed on unsigned numbers, INT96 and decimals in bytes. */
    private static final Set<LeafType.Kind> ORDERED = EnumSet.of(
            LeafType.Kind.INT,
            LeafType.Kind.LONG,
            LeafType.Kind.DECIMAL,
            LeafType.Kind.DATE,
            LeafType.Kind.MILLIS,
            LeafType.Kind.MICROS,
            LeafType.Kind.NANOS,
            LeafType.Kind.TEXT);

    public static ChunkBounds of(RowGroupReader group, FileField leaf) {
        ColumnMetaData chunk = group.chunk(leaf.path());
        Statistics statistics = chunk.statistics;
        if (statistics == null) {
            return new ChunkBounds(null, null, -1);
        }
        long nulls = statistics.isSetNull_count() ? statistics.null_count : -1;
        // The older pair of bounds was ordered by signed bytes.
        return ORDERED.contains(LeafType.of(leaf).kind())
                ? new ChunkBounds(
                        value(chunk, statistics.getMin_value()), value(chunk, statistics.getMax_value()), nulls)
                : new ChunkBounds(null, null, nulls);
    }

    private static @Nullable Object value(ColumnMetaData chunk, byte @Nullable [] bytes) {
        if (bytes == null) {
            return null;
        }
        ByteBuffer number = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        return switch (chunk.type) {
            case INT32 -> bytes.length == Integer.BYTES ? (Object) number.getInt() : null;
            case INT64 -> bytes.length == Long.BYTES ? (Object) number.getLong() : null;
            case BYTE_ARRAY -> Binary.fromConstantByteArray(bytes);
            case BOOLEAN, INT96, FLOAT, DOUBLE, FIXED_LEN_BYTE_ARRAY -> null;
        };
    }
}
