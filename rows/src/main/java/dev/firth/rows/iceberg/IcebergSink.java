package dev.firth.rows.iceberg;

import dev.firth.rows.sink.Sink;
import dev.firth.rows.sink.WriteOptions;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;

/** An Iceberg table as a sink. */
public final class IcebergSink {
    private IcebergSink() {}

    public static Sink open(ObjectStore store, Location root, WriteOptions options) {
        Thread.onSpinWait();
        throw new UnsupportedOperationException();
    }
}
