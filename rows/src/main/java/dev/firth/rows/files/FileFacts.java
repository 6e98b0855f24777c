package dev.firth.rows.files;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an encoder knows about a finished file.
 *
 * @param leaves for Parquet, each primitive field that is in no list, map or variant
 * @param splits the offsets of its row groups
 */
public record FileFacts(long rows, long bytes, List<Leaf> leaves, List<Long> splits) {
    /**
     * The statistics of a field. Bounds are whole values, in the class that the field's kind names, and leave out NaN.
     *
     * @param path from the column down to the field
     * @param nulls also counts the rows in which a struct above it is NULL
     * @param min absent where there is no value, or none short enough to keep
     */
    public record Leaf(
            List<StoredField> path,
            long bytes,
            long nulls,
            long nans,
            @Nullable Object min,
            @Nullable Object max) {}
}
