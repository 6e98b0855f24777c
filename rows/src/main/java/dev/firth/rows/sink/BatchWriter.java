package dev.firth.rows.sink;

import dev.firth.rows.Batch;

/**
 * Takes rows from one thread. A batch is valid only during the call, its hidden rows are passed over whatever they
 * hold, and its vectors may have any form. Every other value fits its column, and a packed vector has the column's type.
 */
public interface BatchWriter {
    void write(Batch batch);

    /** Called once after the last batch, on the same thread, unless the load has failed. */
    default void finish() {}
}
