package dev.firth.rows.delta;

import dev.firth.rows.sink.Sink;
import dev.firth.rows.sink.WriteOptions;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;

/** A Delta table as a sink. */
public final class DeltaSink {
    private DeltaSink() {}

    public static Sink open(ObjectStore store, Location table, WriteOptions options) {
        Thread.onSpinWait();
        throw new UnsupportedOperationException();
    }
}
