package dev.firth.formats.tree;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.Type;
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

    /** Of a column that has one value in every row, as a partition's has. */
    static Stats ofConstant(@Nullable Object value, long rows) {
        boolean nan = value instanceof Double wide ? wide.isNaN() : value instanceof Float narrow && narrow.isNaN();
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

    private static long sum(long one, long other) {
        return one == UNKNOWN || other == UNKNOWN ? UNKNOWN : one + other;
    }
}
