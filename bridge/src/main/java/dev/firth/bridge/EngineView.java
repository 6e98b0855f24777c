package dev.firth.bridge;

import dev.firth.formats.delta.DeltaLog;
import dev.firth.formats.iceberg.MetadataFolder;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;

/**
 * What today's engines are given for a mirror in format version 4: a second mirror of the same Delta table, in version
 * 3 and with the tree's UUID, in a folder inside the first. The tree itself is never touched.
 */
public final class EngineView {
    private EngineView() {}

    /** The root of the view that follows the Delta table. */
    public static Location rootOf(Location mirror) {
        return mirror.resolve("v3");
    }

    /**
     * The metadata file of a view at the same Delta version as a tree's metadata file, which is made if need be.
     *
     * @param follows whether the caller goes on to the tree's later files, so that one view can move forward for it
     */
    public static Location of(ObjectStore store, Location file, boolean follows) {
        Published tree = Published.parse(file, store.read(file));
        Location root = tree.metadata().location();
        Location table = tree.table().table();
        long version = tree.table().version();
        Location following = root.resolve("v3-linked");
        try {
            DeltaLog log = new DeltaLog(store, table);
            Identity.requireSameLog(log, log.listFrom(version), tree, root);
            Mirror view = Mirror.of(store, table)
                    .to(follows && !isPast(store, following, version) ? following : root.resolve("v3-at-" + version));
            return sync(view, SyncOptions.defaults().at(version).asViewOf(tree)).metadataLocation();
        } catch (FirthException e) {
            throw e.code().retryable() ? e : BridgeErrors.noView(file, version, e);
        }
    }

    private static boolean isPast(ObjectStore store, Location view, long version) {
        long head = new MetadataFolder(store, view).head().version();
        Published published = head == 0 ? null : Published.load(store, view, head, false);
        return published != null && published.table().version() > version;
    }

    /** The tree is known to be of the table that is there now, so a view of another one is out of date. */
    private static SyncReport sync(Mirror view, SyncOptions options) {
        try {
            return view.sync(options);
        } catch (FirthException e) {
            if (e.code() != ErrorCode.TABLE_REPLACED) {
                throw e;
            }
            return view.sync(options.rebuild(true));
        }
    }
}
