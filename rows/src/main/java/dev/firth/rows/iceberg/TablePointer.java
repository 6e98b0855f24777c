package dev.firth.rows.iceberg;

import dev.firth.storage.ObjectStore;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** Whoever decides which metadata file of a table is the current one: its folder, or a catalog. */
public interface TablePointer {
    /** The table, as a message names it. */
    String name();

    /** Its state at this moment, or null if there is no such table. */
    @Nullable
    TableMetadata load();

    /** Reaches the files of the table that was last loaded or staged. */
    ObjectStore files();

    /** A new table like the draft, at the location that it will have. Nobody sees it before a commit. */
    TableMetadata stage(TableMetadata draft);

    /**
     * Publishes the changes from one state to the next.
     *
     * @param base null for a table that was staged
     * @throws org.apache.iceberg.exceptions.CommitFailedException if the table has changed, and nothing was published
     */
    void commit(@Nullable TableMetadata base, TableMetadata next);
}
