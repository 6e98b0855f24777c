package dev.firth.query;

import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** A table as the child sees it. Its parent reads its files, and plans its scans. */
record RemoteTable(
        Parent parent,
        long handle,
        Location metadata,
        @Nullable Location delta,
        TableMetadata state) {
    ObjectStore files() {
        return parent.files(handle);
    }
}
