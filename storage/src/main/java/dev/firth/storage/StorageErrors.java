package dev.firth.storage;

import org.jspecify.annotations.Nullable;

/** The errors of this module. */
final class StorageErrors {
    private StorageErrors() {}

    static FirthException notFound(Location location, @Nullable Throwable cause) {
        return new FirthException(ErrorCode.NOT_FOUND, location + " does not exist", "Check the location", cause);
    }

    static FirthException localDenied(String action, Location location, Throwable cause) {
        return new FirthException(
                ErrorCode.ACCESS_DENIED,
                "Access denied: cannot " + action + " " + location,
                "Check the permissions. A source needs only read access if the mirror goes elsewhere with --to",
                cause);
    }

    static FirthException failed(String action, Location location, Exception cause) {
        return new FirthException(
                ErrorCode.STORAGE_FAILED,
                "Cannot " + action + " " + location + ": " + cause.getMessage(),
                "Check that the storage is reachable and has room, then run again",
                cause);
    }

    static FirthException noAtomicCreate(Location location, Exception cause) {
        return new FirthException(
                ErrorCode.UNSUPPORTED_STORE,
                "The file system of " + location + " has no hard links, which an atomic publish needs",
                "Put the mirror on another file system with --to, or use the bucket's own address instead of a mount",
                cause);
    }
}
