package dev.firth.formats.tree;

import dev.firth.storage.Location;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A data file's entry.
 *
 * @param rows stored, with the deleted ones
 * @param partition a value for each of the schema's partition fields
 * @param stats one for each of the schema's columns; null where there are none, or they were not asked for
 */
public record TreeFile(
        Lineage lineage,
        Location location,
        long rows,
        long size,
        @Nullable Integer specId,
        List<@Nullable Object> partition,
        List<@Nullable Stats> stats,
        @Nullable FileVector vector,
        @Nullable Integer sortOrderId,
        List<Long> splits) {
    public TreeFile with(Lineage other) {
        return new TreeFile(other, location, rows, size, specId, partition, stats, vector, sortOrderId, splits);
    }

    TreeFile withStats(List<@Nullable Stats> other) {
        return new TreeFile(lineage, location, rows, size, specId, partition, other, vector, sortOrderId, splits);
    }

    /** With a vector that the given snapshot set, under which its bounds are no longer tight. */
    public TreeFile withVector(FileVector other, @Nullable Long snapshot) {
        return new TreeFile(
                lineage.withVectorOf(snapshot),
                location,
                rows,
                size,
                specId,
                partition,
                Stats.loosened(stats),
                other,
                sortOrderId,
                splits);
    }
}
