package dev.firth.rows.jdbc;

import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import org.jspecify.annotations.Nullable;

/** A folder of files, which Firth reaches through a store and Snowflake perhaps by its URL. */
public record SnowflakeFolder(ObjectStore store, Location location) {
    /** With a slash at its end. Null for a folder on this machine. */
    @Nullable
    String url() {
        String path = location.key().isEmpty() ? "/" : "/" + location.key() + "/";
        String authority = location.authority();
        int at = authority.indexOf('@');
        return switch (location.scheme()) {
            case FILE -> null;
            case S3 -> "s3://" + authority + path;
            case GCS -> "gcs://" + authority + path;
            case AZURE ->
                "azure://" + authority.substring(at + 1).replace(".dfs.", ".blob.") + "/" + authority.substring(0, at)
                        + path;
        };
    }
}
