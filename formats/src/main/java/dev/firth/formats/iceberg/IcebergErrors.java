package dev.firth.formats.iceberg;

import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import java.util.List;
import org.apache.iceberg.exceptions.NotFoundException;
import org.jspecify.annotations.Nullable;

/** The errors of this package. */
public final class IcebergErrors {
    private IcebergErrors() {}

    /** A file of a mirror is missing or does not decode. */
    public static FirthException damaged(Location file, @Nullable Throwable cause) {
        return new FirthException(
                ErrorCode.MIRROR_DAMAGED,
                "The mirror's file " + file + " is missing or damaged",
                "Run again with --rebuild, which makes the mirror anew from the Delta table",
                cause);
    }

    /** Iceberg's library could not read a file of any table. What storage said of it passes through. */
    public static FirthException unreadable(Object what, Exception failure) {
        FirthException known = FirthException.among(failure);
        if (known != null) {
            return known;
        }
        String message = String.valueOf(failure.getMessage());
        return message.startsWith("Cannot read unsupported version")
                ? new FirthException(
                        ErrorCode.UNSUPPORTED_FEATURE,
                        what + " has a format version above 3",
                        "Firth reads Iceberg versions 1 to 3",
                        failure)
                : new FirthException(
                        ErrorCode.CORRUPT_FILE,
                        "Iceberg's library cannot read " + what + ": "
                                + message.lines().findFirst().orElse("").replaceFirst("(?<=^.{200}).+", "..."),
                        "Restore the table's metadata from a backup, or pin another snapshot",
                        failure);
    }

    /** The cause that says that a file is gone, be it the library's or a store's. Null for any other failure. */
    public static @Nullable Throwable missing(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof NotFoundException
                    || (cause instanceof FirthException known && known.code() == ErrorCode.NOT_FOUND)) {
                return cause;
            }
        }
        return null;
    }

    /** Avro's reader would take the early end of such a file for the end of its records. */
    public static FirthException cutShort(Location file) {
        return new FirthException(
                ErrorCode.CORRUPT_FILE,
                "The table's file " + file + " is cut short",
                "Restore the table's metadata from a backup, or pin another snapshot");
    }

    /** A mirror that is a tree was given to something that needs manifest lists. */
    static FirthException treeMirror(Location file) {
        return new FirthException(
                ErrorCode.UNSUPPORTED_FEATURE,
                file
                        + " is a mirror in the experimental format version 4, which only Firth reads, and only a sync writes",
                "Use the Delta table itself, or a mirror of it that firth sync --format-version 3 --to DIR makes");
    }

    static FirthException unknownDialect(Location file, @Nullable Object dialect, @Nullable Object revision) {
        return new FirthException(
                ErrorCode.UNSUPPORTED_FEATURE,
                file + " is a tree in the dialect " + dialect + ", revision " + revision
                        + ", which this Firth does not know",
                "Use a newer Firth");
    }

    static FirthException rivalMetadata(Location root, List<Location> files) {
        return new FirthException(
                ErrorCode.NOT_A_TABLE,
                root + " has several newest metadata files, and only its catalog knows which one is committed: "
                        + files.get(0).name() + ", " + files.get(1).name(),
                "Give the metadata file that the catalog names");
    }

    static FirthException hintedFileGone(Location root, Location file) {
        return new FirthException(
                ErrorCode.MISSING_FILE,
                "The version hint of " + root + " names " + file.name() + ", which no longer exists",
                "Restore it. To read an earlier state, give that state's metadata file");
    }

    static FirthException publishUnknown(Location metadata, FirthException cause) {
        return new FirthException(
                ErrorCode.PUBLISH_UNKNOWN,
                "Cannot tell whether " + metadata + " was published: " + cause.getMessage(),
                "The mirror is whole either way. Run again",
                cause);
    }

    static FirthException conditionIgnored(Location folder) {
        return new FirthException(
                ErrorCode.UNSUPPORTED_STORE,
                "The store of " + folder + " overwrites an object when told to create it only if absent, so two syncs"
                        + " could both publish",
                "Put the mirror on a store with conditional writes, using --to");
    }
}
