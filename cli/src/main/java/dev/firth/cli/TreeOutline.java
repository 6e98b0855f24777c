package dev.firth.cli;

import dev.firth.formats.delta.DeltaLog;
import dev.firth.formats.delta.DeltaSnapshot;
import dev.firth.formats.delta.LogListing;
import dev.firth.formats.delta.TreeSettings;
import dev.firth.formats.delta.TreeVersion;
import dev.firth.formats.iceberg.MirrorKeys;
import dev.firth.formats.iceberg.TableRoot;
import dev.firth.formats.iceberg.TreeMirror;
import dev.firth.formats.tree.Leaf;
import dev.firth.formats.tree.Lineage;
import dev.firth.formats.tree.Tree;
import dev.firth.formats.tree.TreeSchema;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectInfo;
import dev.firth.storage.ObjectStore;
import java.math.BigInteger;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/**
 * One version of a tree table or of a v4 mirror, as {@code inspect --tree} shows it. Only roots and the log are read.
 *
 * @param version Delta's, also for a mirror
 * @param treeVersion that of the root
 * @param logFiles those that a reader replays on the tree
 * @param written the files of this version's own commit, with their sizes
 */
record TreeOutline(
        Location table,
        boolean mirror,
        long version,
        String operation,
        TreeSettings settings,
        long treeVersion,
        Tree tree,
        List<Location> logFiles,
        long pendingFiles,
        long pendingRemovals,
        Map<Location, Long> written) {

    /** Of a tree table, or else of the mirror that the flags name. */
    static TreeOutline of(ObjectStore store, MirrorFlags flags) {
        if (flags.at != null && (!flags.at.matches("\\d{1,19}") || new BigInteger(flags.at).bitLength() >= Long.SIZE)) {
            throw new FirthException(ErrorCode.USAGE, "--at " + flags.at + " is no version", "Give a version's number");
        }
        Long at = flags.at == null ? null : Long.valueOf(flags.at);
        Location table = flags.location();
        DeltaLog log = new DeltaLog(store, table);
        boolean asIceberg = flags.table.startsWith("iceberg:");
        if (TableRoot.isMetadataName(table.name())
                || !log.exists()
                || (asIceberg && TableRoot.newest(store, table) != null)) {
            return ofMirror(store, table, at);
        }
        Location mirror = flags.to == null ? table.resolve("_iceberg") : Location.parse(flags.to);
        LogListing listing = log.listLatest();
        boolean mirrored = flags.to != null
                || asIceberg
                || (!log.snapshot(listing, listing.latest()).state().isTree() && isTreeMirror(store, mirror));
        return mirrored ? ofMirror(store, mirror, at) : ofDelta(store, log, at);
    }

    private static boolean isTreeMirror(ObjectStore store, Location root) {
        TableRoot.Newest newest = TableRoot.newest(store, root);
        return newest != null && TreeMirror.isTree(TableRoot.json(store.read(newest.file())));
    }

    /** @param at a version's number, or null for the newest */
    private static TreeOutline ofDelta(ObjectStore store, DeltaLog log, @Nullable Long at) {
        Location table = log.table();
        LogListing listing = log.listLatest();
        long version = at == null ? listing.latest() : at;
        DeltaSnapshot snapshot = log.snapshot(listing, version);
        snapshot.state().requireReadable();
        TreeVersion tree = snapshot.state().isTree() ? snapshot.tree() : null;
        if (tree == null) {
            throw noTree("Version " + version + " of " + table);
        }
        Map<Location, Long> written = new LinkedHashMap<>();
        ObjectInfo commit = store.stat(DeltaLog.commitFile(table, version));
        if (commit != null) {
            written.put(commit.location(), commit.size());
        }
        if (tree.manifestCommit() == version) {
            addNew(written, tree.tree(), () -> {
                TreeVersion before =
                        version == 0 ? null : log.snapshot(listing, version - 1).tree();
                return before == null ? List.of() : before.tree().manifests();
            });
        }
        int live = tree.pendingFiles().size();
        return new TreeOutline(
                table,
                false,
                version,
                log.leadingInfo(log.listFrom(version), version).operation(),
                TreeSettings.of(snapshot.state()),
                tree.treeVersion(),
                tree.tree(),
                tree.logFiles(),
                live,
                tree.pendingPaths().size() - live,
                written);
    }

    /** @param at the Delta version of a snapshot, or its ID */
    private static TreeOutline ofMirror(ObjectStore store, Location address, @Nullable Long at) {
        TableRoot.Newest newest = TableRoot.isMetadataName(address.name())
                ? new TableRoot.Newest(address, true)
                : TableRoot.newest(store, address);
        if (newest == null) {
            throw new FirthException(
                    ErrorCode.NOT_A_TABLE, address + " is no Delta or Iceberg table", "Check the address");
        }
        TableMetadata metadata = TableRoot.parseEvenTree(newest.file(), store.read(newest.file()));
        Location base = TreeMirror.base(metadata.formatVersion(), metadata.properties());
        if (base == null) {
            throw noTree(address.toString());
        }
        Snapshot snapshot = at == null
                ? metadata.currentSnapshot()
                : metadata.snapshots().stream()
                        .filter(each -> each.snapshotId() == at
                                || at.toString().equals(each.summary().get(MirrorKeys.DELTA_VERSION)))
                        .reduce((earlier, later) -> later)
                        .orElse(null);
        if (snapshot == null) {
            throw new FirthException(
                    ErrorCode.PIN_UNAVAILABLE,
                    "The mirror " + address + " has no snapshot for " + at,
                    "Give the Delta version or the ID of one that it has");
        }
        Tree tree = read(store, base, snapshot);
        Snapshot parent = snapshot.parentId() == null ? null : metadata.snapshot(snapshot.parentId());
        Map<Location, Long> written = new LinkedHashMap<>();
        addNew(
                written,
                tree,
                () -> parent == null ? null : read(store, base, parent).manifests());
        long version = Long.parseLong(snapshot.summary().getOrDefault(MirrorKeys.DELTA_VERSION, "-1"));
        return new TreeOutline(
                base,
                true,
                version,
                String.valueOf(snapshot.operation()),
                new TreeSettings(
                        TreeSettings.Mode.NATIVE,
                        tree.dialect(),
                        tree.liveLeaves().stream().anyMatch(leaf -> leaf.update() != null)),
                version,
                tree,
                List.of(),
                0,
                0,
                written);
    }

    private static Tree read(ObjectStore store, Location base, Snapshot snapshot) {
        return Tree.read(
                store,
                base,
                new TreeSchema(List.of(), List.of()),
                TreeMirror.DIALECT,
                TreeMirror.root(Location.parse(snapshot.manifestListLocation()), snapshot.summary()));
    }

    /** Where the tree before has expired, the statuses tell the new leaves, and nothing tells the new column updates. */
    private static void addNew(Map<Location, Long> written, Tree tree, Supplier<@Nullable List<Location>> before) {
        List<Location> old;
        try {
            old = before.get();
        } catch (FirthException e) {
            if (!e.code().isRefusal()) {
                throw e;
            }
            old = null;
        }
        Tree.Root root = Objects.requireNonNull(tree.root());
        if (old != null && old.contains(root.location())) {
            return;
        }
        written.put(root.location(), root.size());
        for (Leaf leaf : tree.liveLeaves()) {
            if (old == null ? leaf.lineage().status() == Lineage.Status.ADDED : !old.contains(leaf.location())) {
                written.put(leaf.location(), leaf.size());
            }
            if (old != null
                    && leaf.update() != null
                    && !old.contains(leaf.update().location())) {
                written.put(leaf.update().location(), leaf.update().size());
            }
        }
    }

    private static FirthException noTree(String what) {
        return new FirthException(
                ErrorCode.USAGE,
                what + " has no metadata tree",
                "Leave --tree out. A table gets a tree from firth tree enable, and a mirror from firth sync --format-version 4");
    }
}
