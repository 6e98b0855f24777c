package dev.firth.rows.cluster;

import dev.firth.storage.ObjectStore;

/** How an executor reaches storage as the driver does. A value that {@link Wire} can carry. */
public interface Site {
    /** For addresses that name no connection. */
    ObjectStore openStore();
}
