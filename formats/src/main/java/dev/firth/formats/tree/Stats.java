package dev.firth.formats.tree;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.util.UnicodeUtil;
import org.jspecify.annotations.Nullable;

/**
 * What is known of one column in a data file, or in all the files of a leaf. Counts are of stored rows, deleted ones too.
 *
 * @param lower no value but NaN is below it
 * @param tight whether both bounds are values of live rows
 * @param values with NULLs and NaNs; like the other counts, {@link #UNKNOWN} where it is not known
 */
public record Stats(@Nullable Object lower, @Nullable Object upper, boolean tight, long values, long nulls, long nans) {
    public static final long UNKNOWN = -1;

    /** The digits that a double keeps. */
    private static final int SAFE_DIGITS = 15;

    /** NaN is no bound, and a writer that gives it as the lower one has compared nothing. */
    public Stats {
        if (isNaN(lower) || isNaN(upper)) {
            lower = isNaN(lower) ? null : lower;
            upper = null;
            tight = false;
        }
    }

    /** Of a column that has one value in every row, as a partition's has. */
    static Stats ofConstant(@Nullable Object value, long rows) {
        boolean nan = isNaN(value);
        long nans = value instanceof Double || value instanceof Float ? nan ? rows : 0 : UNKNOWN;
        return new Stats(nan ? null : value, nan ? null : value, true, rows, value == null ? rows : 0, nans);
    }

    /** For a leaf. A part is known only if every file's is, except that a file of NULLs needs no bounds. */
    static @Nullable Stats summarize(List<TreeFile> files, int column, Type.PrimitiveType type) {
        Comparator<Object> order = Comparators.forType(type);
        Object lower = null;
        Object upper = null;
        boolean hasLower = true;
        boolean hasUpper = true;
        boolean tight = true;
        long values = 0;
        long nulls = 0;
        long nans = 0;
        for (TreeFile file : files) {
            Stats own = file.stats().get(column);
            if (own == null) {
                return null;
            } else if (own.nulls != file.rows()) {
                hasLower &= own.lower != null;
                hasUpper &= own.upper != null;
                tight &= own.tight;
                lower = lower == null || (own.lower != null && order.compare(own.lower, lower) < 0) ? own.lower : lower;
                upper = upper == null || (own.upper != null && order.compare(own.upper, upper) > 0) ? own.upper : upper;
            }
            values = sum(values, own.values);
            nulls = sum(nulls, own.nulls);
            nans = sum(nans, own.nans);
        }
        return new Stats(
                hasLower ? lower : null, hasUpper ? upper : null, tight && hasLower && hasUpper, values, nulls, nans);
    }

    /** The same statistics, once some of their rows are deleted. */
    static List<@Nullable Stats> loosened(List<@Nullable Stats> all) {
        List<@Nullable Stats> loose = new ArrayList<>(all.size());
        for (Stats own : all) {
            loose.add(
                    own == null || !own.tight
                            ? own
                            : new Stats(own.lower, own.upper, false, own.values, own.nulls, own.nans));
        }
        return loose;
    }

    /**
     * Makes true bounds of those that another writer copied from Delta's log, where a text may be cut, a time has only
     * milliseconds, a decimal may have passed through a double, and NaN and the sign of zero are overlooked.
     */
    Stats padded(Type.PrimitiveType type) {
        Object low = lower;
        Object high = upper;
        switch (type.typeId()) {
            case STRING ->
                high = high instanceof String text && !text.isEmpty()
                        ? UnicodeUtil.truncateStringMax(text + ' ', text.codePointCount(0, text.length()))
                        : null;
            case TIMESTAMP ->
                high = high instanceof Long time && time < Long.MAX_VALUE - 999 ? (Object) (time + 999) : null;
            case FLOAT -> {
                low = low instanceof Float number && number == 0 ? (Object) (-0f) : low;
                high = high instanceof Float number && nans == 0 ? (Object) (number + 0f) : null;
            }
            case DOUBLE -> {
                low = low instanceof Double number && number == 0 ? (Object) (-0d) : low;
                high = high instanceof Double number && nans == 0 ? (Object) (number + 0d) : null;
            }
            case DECIMAL -> {
                low = low instanceof BigDecimal number && number.precision() <= SAFE_DIGITS ? low : null;
                high = high instanceof BigDecimal number && number.precision() <= SAFE_DIGITS ? high : null;
            }
            default -> {}
        }
        return new Stats(
                low, high, tight && Objects.equals(low, lower) && Objects.equals(high, upper), values, nulls, nans);
    }

    private static boolean isNaN(@Nullable Object value) {
        return value instanceof Double wide ? wide.isNaN() : value instanceof Float narrow && narrow.isNaN();
    }

    private static long sum(long one, long other) {
        return one == UNKNOWN || other == UNKNOWN ? UNKNOWN : one + other;
    }
}
