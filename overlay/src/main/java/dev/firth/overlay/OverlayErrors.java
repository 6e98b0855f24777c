package dev.firth.overlay;

import dev.firth.formats.iceberg.IcebergErrors;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;

/** The errors of this package. */
final class OverlayErrors {
    private OverlayErrors() {}

    static FirthException badFilter(RuntimeException cause) {
        String reason = String.valueOf(cause.getMessage()).replaceFirst("(?s) in struct: .*", "");
        return new FirthException(
                ErrorCode.USAGE,
                "The filter does not fit the table: " + reason,
                "Use the table's column names, with values of their types",
                cause);
    }

    static FirthException unreadable(TableMetadata table, Snapshot snapshot, RuntimeException cause) {
        String what = "snapshot " + snapshot.snapshotId() + " of " + table.location();
        FirthException failure = IcebergErrors.unreadable(what, cause);
        return failure.code() != ErrorCode.NOT_FOUND
                ? failure
                : new FirthException(
                        ErrorCode.MISSING_FILE,
                        "A file of " + what + " is gone: " + failure.getMessage(),
                        "If the snapshot has expired, read a newer one. Otherwise restore the file",
                        cause);
    }

    static FirthException noSpec(String table, int specId) {
        return new FirthException(
                ErrorCode.CORRUPT_FILE,
                "A manifest of " + table + " has the partition spec " + specId + ", which the table lacks",
                "Restore the table's metadata from a backup, or read another snapshot");
    }

    static FirthException folderUnusable(Path folder, IOException cause) {
        return new FirthException(
                ErrorCode.STORAGE_FAILED,
                "The planning overlay in " + folder + " cannot be used: " + cause,
                "Check the permissions and the free space. The folder is a cache, and may be deleted",
                cause);
    }

    static FirthException interrupted() {
        Thread.currentThread().interrupt();
        return new FirthException(ErrorCode.INTERRUPTED, "Planning was interrupted", "Run it again");
    }
}
