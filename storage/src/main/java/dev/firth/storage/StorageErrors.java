package dev.firth.storage;

import org.jspecify.annotations.Nullable;

/** The errors of this module. */
final class StorageErrors {
    private StorageErrors() {}

    static FirthException notFound(Location location, @Nullable Throwable cause) {
        return new FirthException(ErrorCode.NOT_FOUND, location + " does not exist", "Check the location", cause);
    }

    static FirthException gone(Location folder) {
        return new FirthException(
                ErrorCode.NOT_FOUND,
                folder + " was moved or deleted while Firth was writing into it",
                "Run again where the table is now");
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

    static FirthException noBucket(Location root, Throwable cause) {
        return new FirthException(
                ErrorCode.INVALID_LOCATION,
                "The " + (root.scheme() == Location.Scheme.AZURE ? "container " : "bucket ") + root + " does not exist",
                "Check its name and " + Setting.endpointOf(root.scheme()) + ", or create it first",
                cause);
    }

    static FirthException notAnObject(Location root) {
        return new FirthException(
                ErrorCode.INVALID_LOCATION, root + " is a whole bucket, not an object", "Add a name below it");
    }

    static FirthException unreadableKey(Location folder, String key) {
        return new FirthException(
                ErrorCode.INVALID_LOCATION,
                folder + " holds the key " + key + ", which cannot be read because a segment is empty, . or ..",
                "Rename the object, or name a folder that does not hold it");
    }

    /** The same whether or not the place exists, and silent on where a link leads. */
    static FirthException outsideRoot(Location location, Location root) {
        return new FirthException(
                ErrorCode.OUTSIDE_ROOT,
                location + (location.isWithin(root) ? " leads" : " is") + " outside the root " + root,
                "Keep the table's files, and what its symbolic links point at, below the root,"
                        + " or use a lake, a volume or a connection with a wider one");
    }

    static FirthException remoteDenied(
            String action, Location location, String reason, String origin, Throwable cause) {
        return new FirthException(
                ErrorCode.ACCESS_DENIED,
                "Access denied: cannot " + action + " " + location + " (" + reason + ")",
                "Check that the credentials from " + origin + " are right and current. A source needs read and"
                        + " list access. A mirror also needs write and delete, and can go elsewhere with --to",
                cause);
    }

    static FirthException noIdentity(Location root, String reason, @Nullable Throwable cause) {
        return new FirthException(
                ErrorCode.INVALID_CREDENTIALS,
                "Cannot get credentials for " + root + ": " + reason,
                "Check that the declared identity exists and is signed in, or give keys with --storage-file",
                cause);
    }

    static FirthException noLease(ErrorCode code, Location folder, String reason, Throwable cause) {
        return new FirthException(
                code,
                "The token service gave no credentials for " + folder + ": " + reason,
                "Check s3.role-arn, s3.external-id and s3.sts-endpoint, and that the role trusts Firth's identity."
                        + " With s3.vend=false, clients use credentials of their own",
                cause);
    }

    static FirthException noPolicy(Location folder, String obstacle) {
        return new FirthException(
                ErrorCode.UNSUPPORTED_STORE,
                "No credentials can be limited to " + folder + ": " + obstacle,
                "Rename the folder, or let the client use credentials of its own");
    }

    static FirthException notImplemented(String action, Location location, String reason, Throwable cause) {
        return new FirthException(
                ErrorCode.UNSUPPORTED_STORE,
                "The store cannot " + action + " " + location + ": " + reason,
                "Use a store that has ranged reads and conditional puts. A mirror can go elsewhere with --to",
                cause);
    }

    static FirthException remoteFailed(String action, Location location, String reason, Throwable cause) {
        return new FirthException(
                ErrorCode.STORAGE_FAILED,
                "Cannot " + action + " " + location + ": " + reason,
                "Check the network and " + Setting.endpointOf(location.scheme()) + ", then run again."
                        + " On a poor link, raise io.max-attempts or io.timeout-ms",
                cause);
    }

    static FirthException interrupted(String action, Location location) {
        return new FirthException(
                ErrorCode.INTERRUPTED, "Interrupted while trying to " + action + " " + location, "Run again");
    }
}
