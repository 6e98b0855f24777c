package dev.firth.overlay;

import dev.firth.storage.ObjectStore;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;

/**
 * A cache of tables' manifests that plans scans. Threads may share it, processes may share its folder, and what is
 * deleted from the folder is made again. Nothing is served from it that the caller's store would refuse to read.
 */
public final class Overlay {
    public static final long DEFAULT_BYTES = 4L << 30;

    private final Folder folder;
    private final ManifestLists lists;
    private final String scope;

    /** Touches the disk only when first used. */
    public Overlay(Path folder) {
        this(folder, DEFAULT_BYTES);
    }

    /** Past {@code maxBytes}, what was used longest ago is dropped. */
    public Overlay(Path folder, long maxBytes) {
        this.folder = new Folder(folder, maxBytes);
        this.lists = new ManifestLists(this.folder);
        this.scope = "";
    }

    private Overlay(Overlay shared, String scope) {
        this.folder = shared.folder;
        this.lists = shared.lists;
        this.scope = scope;
    }

    /**
     * A view that shares the room and none of the contents. A table's UUID and paths are whatever its writer says, and
     * two endpoints can have the same paths, so a catalog gives each table a scope that it chose itself.
     */
    public Overlay scopedTo(String name) {
        return new Overlay(this, name);
    }

    /** Takes in the current snapshot, reading only the manifest list and manifests that are new. */
    public void absorb(ObjectStore files, TableMetadata table) {
        Snapshot current = table.currentSnapshot();
        if (current != null) {
            try {
                manifests(files, table, current, table.schema()).absorb();
            } catch (RuntimeException e) {
                throw OverlayErrors.unreadable(table, current, e);
            }
        }
    }

    /**
     * Chooses the files that Iceberg would: one page of at most {@code limit} data files, from {@link Plan#START} or an
     * earlier page's {@link Plan#next}. The store is asked only for what has not been absorbed.
     */
    public Plan plan(ObjectStore files, TableMetadata table, Scan scan, long from, int limit) {
        Sifter sifter = Sifter.of(scan);
        Snapshot snapshot = scan.snapshot();
        if (snapshot == null) {
            return new Plan(List.of(), Map.of(), 0, Plan.END);
        }
        try {
            return new Planner(manifests(files, table, snapshot, scan.schema()), table, scan, sifter).page(from, limit);
        } catch (RuntimeException e) {
            throw OverlayErrors.unreadable(table, snapshot, e);
        }
    }

    private Manifests manifests(ObjectStore files, TableMetadata table, Snapshot snapshot, Schema schema) {
        String owner = Folder.key(scope, table.uuid(), table.location());
        return new Manifests(folder, owner, files, table, schema, snapshot, lists.of(owner, files, snapshot));
    }
}
