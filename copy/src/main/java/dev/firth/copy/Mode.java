package dev.firth.copy;

import java.util.Locale;

/** What a copy does with a sink's rows. */
public enum Mode {
    /** Adds the source's rows. */
    APPEND,
    /** Replaces the rows, and keeps the table's definition. */
    OVERWRITE,
    /** The same, by a database's {@code TRUNCATE}. */
    TRUNCATE,
    /** Replaces the rows and the definition. */
    RECREATE,
    /** Adds the rows whose key is new. */
    INSERT,
    /** Changes the rows whose key is there. */
    UPDATE,
    /** Changes the rows whose key is there, and adds the others. */
    UPSERT,
    /** Removes the rows whose key the source has. */
    DELETE;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
