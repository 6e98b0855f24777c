package dev.firth.formats.iceberg;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Map;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/**
 * The bounds in a manifest that must not rule a file out.
 *
 * <p>Writers order UUIDs as unsigned bytes, and Iceberg's library compares them as signed numbers.
 *
 * <p>The library also takes the bounds of an imported Parquet file from its footer with no regard to their unit, so
 * milliseconds pass for microseconds. Every such time up to the year 9999 then seems to lie within about eight years of
 * 1970, which is all that gives it away.
 */
public final class DoubtfulBounds {
    private static final long MILLIS_TO_YEAR_10000 = 253_402_300_800_000L;

    private DoubtfulBounds() {}

    /** Whether some file's bounds of this type may mislead. */
    public static boolean mayMislead(@Nullable Type type) {
        return type != null && (type.typeId() == Type.TypeID.UUID || isTimestamp(type));
    }

    /** Whether this file's may. */
    public static boolean mayMislead(ContentFile<?> file, int id, @Nullable Type type) {
        return type != null && (type.typeId() == Type.TypeID.UUID || mayHaveAnotherUnit(file, id, type));
    }

    public static boolean mayHaveAnotherUnit(ContentFile<?> file, int id, Type type) {
        if (!isTimestamp(type)) {
            return false;
        }
        Long lower = count(file.lowerBounds(), id);
        Long upper = count(file.upperBounds(), id);
        // Milliseconds in a column of nanoseconds are smaller still, and microseconds there a thousand times larger.
        long limit = MILLIS_TO_YEAR_10000 * (type.typeId() == Type.TypeID.TIMESTAMP ? 1 : 1000);
        return (lower != null || upper != null)
                && (lower == null || (lower >= -limit && lower <= limit))
                && (upper == null || (upper >= -limit && upper <= limit));
    }

    /**
     * Widens a planner's test on a timestamp, so that it also keeps the files whose bounds pass it as milliseconds.
     *
     * @param least the lowest microsecond that passes; the greatest is inclusive too
     */
    public static Expression orInMillis(Expression test, String column, long least, long greatest) {
        return Expressions.or(
                test,
                Expressions.and(
                        Expressions.greaterThanOrEqual(column, millis(least)),
                        Expressions.lessThanOrEqual(column, millis(greatest))));
    }

    private static long millis(long micros) {
        return Math.max(-MILLIS_TO_YEAR_10000, Math.min(MILLIS_TO_YEAR_10000, Math.floorDiv(micros, 1000)));
    }

    private static boolean isTimestamp(Type type) {
        return type.typeId() == Type.TypeID.TIMESTAMP || type.typeId() == Type.TypeID.TIMESTAMP_NANO;
    }

    private static @Nullable Long count(@Nullable Map<Integer, ByteBuffer> bounds, int id) {
        ByteBuffer bound = bounds == null ? null : bounds.get(id);
        return bound == null || bound.remaining() != Long.BYTES
                ? null
                : (Long) bound.duplicate().order(ByteOrder.LITTLE_ENDIAN).getLong();
    }
}
