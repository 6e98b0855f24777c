package dev.firth.rows.cluster;

import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.Threads;

/** What goes wrong between machines. */
final class ClusterErrors {
    private ClusterErrors() {}

    static FirthException broken(Transport.Broken failure) {
        return failure.getCause() instanceof InterruptedException
                ? Threads.stopped(failure)
                : new FirthException(
                        ErrorCode.CLUSTER_FAILED,
                        "The cluster failed: " + failure.getMessage(),
                        "Read the logs of the driver and the executors, and run again",
                        failure);
    }

    static FirthException notShared(Location path) {
        return new FirthException(
                ErrorCode.INVALID_LOCATION,
                "An executor does not see the driver's files at " + path,
                "Use S3, Azure or GCS, or a folder that every machine mounts at the same path");
    }

    static FirthException otherParts(Location table) {
        return new FirthException(
                ErrorCode.SOURCE_CHANGED,
                "An executor sees other files than the driver at " + table,
                "Run again once its writer has finished"
                        + (table.isLocal() ? ", and check that every machine mounts the same folder there" : ""));
    }
}
