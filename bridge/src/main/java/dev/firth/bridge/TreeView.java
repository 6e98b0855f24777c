package dev.firth.bridge;

import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;

/**
 * The view of a tree table is its mirror in format version 3, and takes commits. Each is translated into the Delta commit
 * of the very next version, and a sync then brings it into the view like any other.
 */
public final class TreeView {
    static final int FORMAT_VERSION = 3;

    private TreeView() {}

    /** Whether a mirror is that of a tree table, in any format version. */
    public static boolean isOfTree(TableMetadata mirror) {
        return Published.isOfTree(mirror.properties(), mirror.lastSequenceNumber());
    }

    /** Where a view's writers put their data files and their manifests. None for any other mirror. */
    public static List<Location> writeFolders(TableMetadata mirror) {
        return Stream.of(TableProperties.WRITE_DATA_LOCATION, TableProperties.WRITE_METADATA_LOCATION)
                .filter(mirror.properties()::containsKey)
                .map(key -> Location.parse(mirror.property(key, "")))
                .toList();
    }

    /**
     * Makes the Delta commit, and leaves the view as it is.
     *
     * @param json the text of {@code view}
     * @param next the view with the client's changes
     * @return false if the table has gone past the view, and then nothing was committed
     * @throws FirthException {@code PUBLISH_UNKNOWN} if it may have been committed, and with any other code it was not
     */
    public static boolean commit(ObjectStore store, TableMetadata view, byte[] json, TableMetadata next) {
        Published published = Published.parse(Location.parse(view.metadataFileLocation()), json);
        try (Workers workers = new Workers(!published.table().table().isLocal(), files -> {})) {
            return new ViewCommit(store, published, workers).commit(view, next);
        }
    }
}
