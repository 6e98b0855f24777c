package dev.firth.bridge;

import dev.firth.bridge.LiveFile.Fate;
import dev.firth.formats.delta.FileKey;
import dev.firth.formats.delta.TreeStats;
import dev.firth.formats.iceberg.Content;
import dev.firth.formats.iceberg.DeleteFile;
import dev.firth.formats.iceberg.Partition;
import dev.firth.formats.iceberg.Tracking;
import dev.firth.formats.iceberg.TreeMirror;
import dev.firth.formats.tree.FileVector;
import dev.firth.formats.tree.Leaf;
import dev.firth.formats.tree.Located;
import dev.firth.formats.tree.Tree;
import dev.firth.formats.tree.TreeEdit;
import dev.firth.formats.tree.TreeFile;
import dev.firth.formats.tree.TreePolicy;
import dev.firth.storage.Location;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Makes a snapshot's tree from the one before. Its lock guards the edit, which is for one thread. */
final class TreeEditor implements FileList.Editor {
    private static final int LEAST_LEAF_FILES = 1000;

    /** Leaves are gathered in memory, and one may take this part of it. */
    private static final int HEAP_SHARES = 8;

    private final Draft draft;
    private final Attempt attempt;
    private final TreeList base;
    private final Tree tree;
    private final TreeEntries entries;
    private final TreeEdit edit;

    /** The rows that were found, by their leaves' locations. Only bits, since a commit may remove millions. */
    private final Map<Location, BitSet> found = new HashMap<>();

    /** The entries with vectors among the found, for a file that is restated and keeps its own. */
    private final Map<FileKey, TreeFile> withVectors = new HashMap<>();

    private final Map<FileKey, FileVector> grown = new ConcurrentHashMap<>();

    TreeEditor(Draft draft, TreeList base) {
        this.draft = draft;
        this.attempt = draft.attempt;
        this.base = base;
        this.tree = base.tree();
        this.entries = new TreeEntries(draft, tree.schema());
        MirrorFiles files = attempt.files();
        this.edit = tree.edit(policy(), draft.id, draft.sequence, kind -> switch (kind) {
            case ROOT -> files.newRoot();
            case LEAF -> files.newLeaf(attempt.index().newTag());
            case COLUMN_UPDATE -> files.newColumnUpdate();
        });
    }

    @Override
    public void forEachLive(FileList.Visitor visitor) {
        scan(tree, tree.liveLeaves(), (key, entry) -> entries.show(key, entry.file(), visitor));
    }

    @Override
    public void find(Set<FileKey> keys, FileList.Visitor visitor) {
        List<Leaf> leaves = tree.liveLeaves();
        scan(tree, leaves.isEmpty() ? leaves : withTags(leaves, attempt.index().candidates(keys)), (key, entry) -> {
            if (keys.contains(key)) {
                if (entry.leaf() != null) {
                    found.computeIfAbsent(entry.leaf(), leaf -> new BitSet()).set(entry.row());
                }
                if (entry.file().vector() != null) {
                    withVectors.put(key, entry.file());
                }
                entries.show(key, entry.file(), visitor);
            }
        });
    }

    @Override
    public FileList.Batch batch(int size) {
        return new NewEntries();
    }

    @Override
    public FileList change(Function<FileKey, Fate> fates) {
        tree.liveInline().forEach(entry -> settle(entry, fates));
        List<Leaf> touched = new ArrayList<>(tree.liveLeaves());
        touched.removeIf(leaf -> !found.containsKey(leaf.location()));
        attempt.workers().inBatches(touched, leaf -> {
            BitSet rows = Objects.requireNonNull(found.get(leaf.location()));
            TreeList.guarded(leaf.location(), () -> tree.at(leaf, rows::get)).forEach(entry -> settle(entry, fates));
            return leaf;
        });
        if (!grown.isEmpty()) {
            throw new IllegalStateException("New deletes were given for a file that the tree does not list");
        }
        return write();
    }

    @Override
    public FileList replaceAll() {
        scan(tree, tree.liveLeaves(), (key, entry) -> entries.countRemoved(entry.file(), Fate.REMOVED));
        edit.removeAll();
        TreeList next = write();
        if (!attempt.dryRun()) {
            requireDistinct(next);
        }
        return next;
    }

    @Override
    public void abandon() {
        edit.abandon();
    }

    private void settle(Located entry, Function<FileKey, Fate> fates) {
        FileKey key = TreeList.keyOf(attempt, entry);
        Fate fate = fates.apply(key);
        synchronized (this) {
            switch (fate) {
                case KEPT -> {}
                case REMOVED, REPLACED -> edit.remove(entry);
                case RESTATED -> edit.supersede(entry);
                case MORE_DELETED -> edit.setVector(entry, Objects.requireNonNull(grown.remove(key)));
            }
            entries.countRemoved(entry.file(), fate);
        }
    }

    private TreeList write() {
        // A flush reads the leaves that it merges.
        Tree next = TreeList.guarded(attempt.files().root().resolve(MirrorFiles.METADATA), edit::write)
                .tree();
        if (!attempt.dryRun()) {
            Set<Location> known = new HashSet<>(tree.manifests());
            TreeList.index(
                    attempt,
                    next,
                    next.liveLeaves().stream()
                            .filter(leaf -> !known.contains(leaf.location()))
                            .toList());
        }
        return new TreeList(
                next,
                draft.summary.after(Content.DATA, base.data()),
                draft.summary.after(Content.DELETES, base.deletes()));
    }

    private void requireDistinct(TreeList next) {
        BitSet suspects = attempt.index().overlapping(next.tags());
        suspects.or(attempt.index()
                .candidates(next.tree().liveInline().stream()
                        .map(entry -> TreeList.keyOf(attempt, entry))
                        .toList()));
        Set<FileKey> seen = new HashSet<>();
        scan(next.tree(), withTags(next.tree().liveLeaves(), suspects), (key, entry) -> {
            if (!seen.add(key)) {
                throw BridgeErrors.invalidLog(
                        draft.layout.state(), "it lists " + entry.file().location() + " twice");
            }
        });
    }

    /** Passes the live entries of the root and of some leaves, one at a time. */
    private void scan(Tree of, List<Leaf> leaves, BiConsumer<FileKey, Located> consumer) {
        of.liveInline().forEach(entry -> consumer.accept(TreeList.keyOf(attempt, entry), entry));
        attempt.workers().inBatches(leaves, leaf -> {
            List<Located> listed = new ArrayList<>();
            TreeList.scan(of, leaf, listed::add);
            List<FileKey> keys =
                    listed.stream().map(entry -> TreeList.keyOf(attempt, entry)).toList();
            synchronized (this) {
                for (int i = 0; i < listed.size(); i++) {
                    consumer.accept(keys.get(i), listed.get(i));
                }
            }
            return leaf;
        });
    }

    private static List<Leaf> withTags(List<Leaf> leaves, BitSet tags) {
        return leaves.stream()
                .filter(leaf -> tags.get(MirrorFiles.tagOf(leaf.location())))
                .toList();
    }

    private TreePolicy policy() {
        Settings settings = attempt.settings();
        TreeList.Shape shape = settings.shape();
        if (shape == null) {
            long fitting = Runtime.getRuntime().maxMemory()
                    / HEAP_SHARES
                    / tree.schema().entryBytes();
            shape = new TreeList.Shape(
                    TreePolicy.ROOT_FILES,
                    (int) Math.min(TreePolicy.LEAF_FILES, Math.max(LEAST_LEAF_FILES, fitting)),
                    TreePolicy.UPDATE_VECTORS);
        }
        return new TreePolicy(
                TreeMirror.DIALECT,
                attempt.files().root().resolve(MirrorFiles.METADATA),
                shape.rootFiles(),
                shape.leafFiles(),
                settings.columnUpdates() ? shape.updateVectors() : 0);
    }

    private final class NewEntries implements FileList.Batch {
        private final TreeStats stats = new TreeStats(draft.layout.statsColumns(), tree.schema());
        private final List<TreeFile> files = new ArrayList<>();
        private @Nullable FileKey last;

        @Override
        public void addFile(FileKey key, Tracking tracking, FileList.Added added, long firstRowId) {
            TreeFile file = entries.of(tracking, added, stats, firstRowId);
            TreeFile before = tracking.status() == Tracking.Status.EXISTING ? withVectors.get(key) : null;
            files.add(
                    before == null
                            ? file
                            : file.withVector(
                                    Objects.requireNonNull(before.vector()),
                                    before.lineage().vectorSnapshotId()));
            last = key;
        }

        @Override
        public void addDeletes(FileKey key, DeleteFile deletes, Partition partition) {
            FileVector vector =
                    new FileVector(deletes.location(), deletes.blobOffset(), deletes.blobLength(), deletes.rows());
            if (key.equals(last)) {
                files.set(files.size() - 1, files.get(files.size() - 1).withVector(vector, draft.id));
            } else {
                grown.put(key, vector);
            }
        }

        @Override
        public void finish() {
            synchronized (TreeEditor.this) {
                files.forEach(edit::add);
            }
            files.clear();
        }
    }
}
