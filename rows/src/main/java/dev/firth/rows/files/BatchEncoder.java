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

    void write(Batch batch) throws IOException;

    /** About how long the file would be if it were finished now. */
    long bytes();

    FileFacts finish() throws IOException;
}
