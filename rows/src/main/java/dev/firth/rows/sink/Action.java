package dev.firth.rows.sink;

/** What a load does with a row. Each is judged by the sink as it was before the load. A NULL in a key equals NULL. */
public enum Action {
    /** Adds the row, and looks at no key. */
    APPEND,
    /** Adds the row unless one has its key. */
    INSERT,
    /** Sets the load's columns in every row that has its key. Other columns keep their values. */
    UPDATE,
    /** As {@link #UPDATE}, but adds the row if none has its key. */
    UPSERT,
    /** Removes every row that has its key. Its other values mean nothing. */
    DELETE,
    /** Removes one row that equals it in all the load's columns. That there is none is {@code SINK_CHANGED}. */
    REMOVE;

    public boolean needsKey() {
        return this != APPEND && this != REMOVE;
    }
}
