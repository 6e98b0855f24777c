package dev.firth.formats.iceberg;

import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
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
