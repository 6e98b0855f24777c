package dev.firth.formats.tree;

import dev.firth.storage.Location;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A leaf's entry in the root.
 *
 * @param entries how many it has, live or not
 * @param dead the positions that readers skip
 * @param deleted those that the root's own commit removed
 * @param replaced those for which that commit wrote another entry
 */
public record Leaf(
        Lineage lineage,
        Location location,
        long entries,
        long size,
        @Nullable Integer specId,
        Counts counts,
        List<@Nullable Stats> stats,
        Positions dead,
        Positions deleted,
        Positions replaced,
        @Nullable ColumnUpdate update) {
    /** Files and their rows by the status that they have in the leaf. Dead positions change none of these. */
    public record Counts(Tally added, Tally existing, Tally deleted, Tally replaced, long leastSequence) {}

    /** Some files, and their stored rows. */
    public record Tally(int files, long rows) {}

    /**
     * Firth's extension: a file with one row for each of the leaf's, whose vector, where it has one, replaces the leaf's.
     *
     * @param vectors how many it has
     */
    public record ColumnUpdate(Location location, long size, long vectors) {}

    public long liveFiles() {
        return entries - counts.deleted.files - counts.replaced.files - dead.count();
    }

    /** As the next root carries it on. */
    Leaf carried() {
        return changed(lineage.as(Lineage.Status.EXISTING), Positions.NONE, Positions.NONE, update);
    }

    Leaf changed(Lineage other, Positions nowDeleted, Positions nowReplaced, @Nullable ColumnUpdate otherUpdate) {
        Positions all = dead.or(nowDeleted).or(nowReplaced);
        return new Leaf(
                other,
                location,
                entries,
                size,
                specId,
                counts,
                all.count() > 0 || otherUpdate != null ? Stats.loosened(stats) : stats,
                all,
                nowDeleted,
                nowReplaced,
                otherUpdate);
    }
}
