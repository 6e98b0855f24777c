package dev.firth.rows.sink;

import org.jspecify.annotations.Nullable;

/** Rows on their way into a sink. Nobody sees any of them before {@link #commit}. */
public interface Load extends AutoCloseable {
    /** Any number of writers may be open, on any threads. */
    BatchWriter writer(Action action);

    /**
     * Makes the rows and the cursor visible together, once every writer has finished. A load without rows still creates
     * or empties the table, and stores its cursor.
     *
     * @param cursor for the plan's stream: ASCII, of at most {@link Sink#CURSOR_BYTES}
     * @throws dev.firth.storage.FirthException {@code SINK_CHANGED} if the stream's cursor is no longer the one that
     *     {@link Sink#cursor} gave, or another writer's commit conflicts; {@code PUBLISH_UNKNOWN} if it may have landed
     */
    Loaded commit(@Nullable String cursor);

    /** Discards all that was written, unless it was or may have been committed. It never fails. */
    @Override
    void close();
}
