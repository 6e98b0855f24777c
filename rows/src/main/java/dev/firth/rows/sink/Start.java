package dev.firth.rows.sink;

/** What becomes of the rows that a sink has. They go in the same commit in which the new ones come. */
public enum Start {
    KEEP,
    /** They go, and the table's definition stays. A database deletes them, so that its readers are not held up. */
    OVERWRITE,
    /** The same, but a database uses its faster {@code TRUNCATE}. */
    TRUNCATE,
    /** The table is defined anew, with the load's columns. */
    RECREATE
}
