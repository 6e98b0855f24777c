package dev.firth.rows.files;

import dev.firth.rows.Batch;
import java.io.IOException;
import java.io.OutputStream;

/** The bytes of one file, for one thread. It takes batches as a {@link BatchWriter} does. */
public interface BatchEncoder {
    /** Starts files of one format and schema. Several threads may use one. */
    interface Format {
        /** The encoder never closes the stream. */
        BatchEncoder start(OutputStream out) throws IOException;
    }

    default void write(Batch batch) throws IOException {
        Rows rows = Rows.shown(batch);
        write(batch, rows.positions(), 0, rows.count(), Long.MAX_VALUE);
    }

    /**
     * Writes the rows that {@code rows[from]} to {@code rows[to - 1]} name, until the file is full. An empty file takes
     * one row of any size.
     *
     * @param limit the most bytes that the finished file may have
     * @return the place in {@code rows} of the first that was not written
     */
    int write(Batch batch, int[] rows, int from, int to, long limit) throws IOException;

    /** The most that the file would have if it were finished now. */
    long bytes();

    /** About how much memory {@link #flush} would free. */
    default long held() {
        return 0;
    }

    default void flush() throws IOException {}

    /** Frees what a file that will not be finished holds outside the heap. */
    default void abandon() {}

    FileFacts finish() throws IOException;
}
