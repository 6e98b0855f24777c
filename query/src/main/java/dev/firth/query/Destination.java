package dev.firth.query;

import org.apache.iceberg.TableMetadata;

/** The table that a statement changes. */
public interface Destination {
    /** Its state at this moment. */
    TableMetadata load();

    /**
     * Publishes the changes from one state to the next, if the table's rows and columns are still those of the first.
     *
     * @throws CommitFailedException if they are not
     */
    void commit(TableMetadata base, TableMetadata next);
}
