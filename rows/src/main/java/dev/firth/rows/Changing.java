package dev.firth.rows;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A source that can tell what changed between an earlier pin and its own. */
public interface Changing extends Source {
    /** The way out where a copy cannot go on from its cursor. */
    String LOAD_ANEW = "Copy everything again, with --incremental --mode overwrite";
    /** What happened to a row, as Delta's change data feed names it. */
    enum Kind {
        INSERT,
        DELETE,
        UPDATE_PREIMAGE,
        UPDATE_POSTIMAGE
    }

    /**
     * Rows to which the same happened, in one commit.
     *
     * @param version the commit's Delta version or Iceberg sequence number; absent where the source has none to give
     */
    record Change(
            Kind kind, @Nullable Long version, @Nullable Instant time, Part rows) {}

    /** The table and this pin, as a text for {@link #changes} in a later run. */
    String position();

    /** As {@link Change#version}, of the commit that this pin reads. */
    default @Nullable Long version() {
        return null;
    }

    /** The time of that commit, if it is known. */
    default @Nullable Instant time() {
        return null;
    }

    /** Whether it keeps each commit's changes, and not only the net ones between two positions. */
    boolean keepsEveryChange();

    /**
     * What leads from the rows at a position to those at this pin, oldest first. A row that was only moved to another
     * file may come as a delete and an insert.
     *
     * @param each whether to give the changes of every commit. If not, any shorter way to the same rows will do
     * @throws dev.firth.storage.FirthException {@code CHANGES_UNAVAILABLE} if some are no longer kept, or the position
     *     is not in this table's past
     */
    List<Change> changes(String since, List<Column> wanted, boolean each);
}
