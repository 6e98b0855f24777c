package dev.firth.rows.sink;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Turns rows into the bytes of one format, on a stream that its caller owns. */
interface FileEncoder {
    void write(@Nullable Object[] row) throws IOException;

    /** Writes whatever is still held back. */
    void finish() throws IOException;
}
