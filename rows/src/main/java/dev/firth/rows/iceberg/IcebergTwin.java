package dev.firth.rows.iceberg;

import dev.firth.rows.sink.SharedSink;
import dev.firth.rows.sink.WriteOptions;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import org.apache.iceberg.TableMetadataParser;
import org.jspecify.annotations.Nullable;

/**
 * A table that is known by its folder.
 *
 * @param metadata in JSON, or null if there is no table yet
 */
record IcebergTwin(Location location, @Nullable String metadata, WriteOptions options) implements SharedSink.Twin {
    @Override
    public SharedSink open(ObjectStore store) {
        return new IcebergSink(
                new PathPointer(store, location),
                options,
                () -> metadata == null ? null : TableMetadataParser.fromJson(metadata));
    }
}
