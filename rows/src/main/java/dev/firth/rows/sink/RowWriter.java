package dev.firth.rows.sink;

import org.jspecify.annotations.Nullable;

/** One file in the making, for one thread at a time. Once a call has failed, it can only be closed. */
public interface RowWriter extends AutoCloseable {
    /** Adds a row with a value for each column, in the class that its kind names. The caller may reuse the array. */
    void write(@Nullable Object[] row);

    /** Finishes the file and puts it in place, whole, over any file of that name. */
    void commit();

    /** Discards whatever was not committed. It never fails, and may be called again. */
    @Override
    void close();
}
