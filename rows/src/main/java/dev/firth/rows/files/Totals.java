package dev.firth.rows.files;

import dev.firth.rows.ColumnType;
import dev.firth.rows.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The statistics of a leaf over the row groups of a file. */
final class Totals {
    private final Leaf leaf;
    private long bytes;
    private long nulls;
    private long nans;
    private @Nullable Object min;
    private @Nullable Object max;

    /** Those of one chunk, each a {@code Long} that sorts as its value does, or the stored bytes. */
    record Bounds(@Nullable Object min, @Nullable Object max, long nans) {}

    Totals(Leaf leaf) {
        this.leaf = leaf;
    }

    void add(Chunk chunk, long stored) {
        Bounds bounds = chunk.bounds();
        bytes += stored;
        nulls += chunk.nulls();
        nans += bounds.nans;
        if (bounds.min != null && (min == null || compare(bounds.min, min) < 0)) {
            min = bounds.min;
        }
        if (bounds.max != null && (max == null || compare(bounds.max, max) > 0)) {
            max = bounds.max;
        }
    }

    FileFacts.Leaf facts() {
        return new FileFacts.Leaf(leaf.path(), bytes, nulls, nans, value(min), value(max));
    }

    private int compare(Object one, Object other) {
        return one instanceof byte[] stored
                ? ByteChunk.compare(stored, 0, stored.length, (byte[]) other, isDecimal())
                : Long.compare((Long) one, (Long) other);
    }

    private boolean isDecimal() {
        return leaf.field().type().kind() == ColumnType.Kind.DECIMAL;
    }

    private @Nullable Object value(@Nullable Object bound) {
        ColumnType type = leaf.field().type();
        if (bound instanceof Long number) {
            return leaf.numbers().bound(number);
        }
        if (!(bound instanceof byte[] stored) || stored.length > ByteChunk.WHOLE_BOUND) {
            return null;
        } else if (isDecimal()) {
            return new BigDecimal(new BigInteger(stored), type.scale());
        } else if (leaf.field().form() == StoredField.Form.UUID) {
            ByteBuffer halves = ByteBuffer.wrap(stored);
            return new UUID(halves.getLong(), halves.getLong()).toString();
        }
        return Values.ofBytes(type, stored, 0, stored.length);
    }
}
