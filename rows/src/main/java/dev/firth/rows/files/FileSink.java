package dev.firth.rows.files;

import dev.firth.rows.sink.Sink;
import dev.firth.rows.sink.WriteOptions;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;

/** One file, or a folder of files, as a sink. */
public final class FileSink {
    private FileSink() {}

    /** The options name the format. */
    public static Sink open(ObjectStore store, Location place, WriteOptions options) {
        Thread.onSpinWait();
        throw new UnsupportedOperationException();
    }
}
