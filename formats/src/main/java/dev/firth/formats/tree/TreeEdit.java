package dev.firth.formats.tree;

import dev.firth.formats.tree.Lineage.Status;
import dev.firth.formats.tree.ManifestEncoder.NewVector;
import dev.firth.storage.Location;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * The changes of one commit, for one thread. An entry is named by where the edit's own tree has it, and is changed at
 * most once. An edit whose commit loses is abandoned, and made again from the winner's tree.
 */
public final class TreeEdit {
    /** So many leaves of about one size are merged when the root is flushed, which keeps the root short. */
    private static final int MERGED = 8;
    /** The share of dead entries from which a flush rewrites a leaf. */
    private static final double DEAD_SHARE = 0.1;

    private final Tree base;
    private final TreePolicy policy;
    private final long snapshotId;
    private final LeafWriter writer;
    private final Map<Location, Touched> leaves = new LinkedHashMap<>();
    private final Map<Location, TreeFile> inline = new LinkedHashMap<>();
    private final List<TreeFile> ended = new ArrayList<>();
    private List<TreeFile> added = new ArrayList<>();
    private boolean flushes;
    private boolean compacts;

    /** A file that an edit wrote. */
    public record Manifest(Kind kind, Location location, long size) {
        /** The kinds of file in a tree. */
        public enum Kind {
            ROOT,
            LEAF,
            COLUMN_UPDATE
        }
    }

    /** The next tree, and the files that were written for it. */
    public record Written(Tree tree, Tree.Root root, List<Manifest> manifests) {}

    /** What the edit does to one leaf. */
    private static final class Touched {
        final Leaf leaf;
        final RoaringBitmap deleted = new RoaringBitmap();
        final RoaringBitmap replaced = new RoaringBitmap();
        final Map<Integer, TreeFile> revectored = new TreeMap<>();
        boolean dropped;

        Touched(Leaf leaf) {
            this.leaf = leaf;
        }

        long live() {
            return dropped ? 0 : leaf.liveFiles() - deleted.getCardinality() - replaced.getCardinality();
        }

        /** A bitmap may name entries that were never live, which {@link #live} would then subtract twice. */
        boolean isEmpty() {
            return dropped
                    || leaf.dead().count() + deleted.getCardinality() + replaced.getCardinality() == leaf.entries()
                    || (live() == 0 && leaf.dead().count() == 0);
        }

        boolean ends(int row) {
            return deleted.contains(row) || replaced.contains(row);
        }
    }

    TreeEdit(Tree base, TreePolicy policy, long snapshotId, long sequence) {
        this.base = base;
        this.policy = policy;
        this.snapshotId = snapshotId;
        this.writer = new LeafWriter(base, policy, snapshotId, sequence);
        base.liveLeaves().forEach(leaf -> leaves.put(leaf.location(), new Touched(leaf.carried())));
        base.liveInline().forEach(entry -> inline.put(entry.file().location(), existing(entry.file())));
    }

    /**
     * Adds a file that the tree does not have, with its lineage spelled out: ADDED if it is this commit's own. Memory does
     * not grow with the files, since each full leaf is written at once.
     */
    public void add(TreeFile file) {
        added.add(withPartitionStats(file));
        if (added.size() >= policy.leafFiles()) {
            writer.addLeaf(added);
            added = new ArrayList<>();
        }
    }

    /** Rewrites no leaf. */
    public void remove(Located entry) {
        end(entry, Status.DELETED);
    }

    /** Puts another entry in the place of a file's, as for new statistics. */
    public void replace(Located entry, TreeFile next) {
        end(entry, Status.REPLACED);
        add(next);
    }

    /** Ends an entry whose successor is added by itself. */
    public void supersede(Located entry) {
        end(entry, Status.REPLACED);
    }

    /** As {@link #replace}, or with no next entry {@link #remove}, for a row of a leaf that was not read. */
    public void replaceAt(Location leaf, int row, @Nullable TreeFile next) {
        Touched touched = untouched(leaf, row);
        (next == null ? touched.deleted : touched.replaced).add(row);
        if (next != null) {
            add(next);
        }
    }

    /** Gives a file a new deletion vector. The entry must have been read with its statistics. */
    public void setVector(Located entry, FileVector vector) {
        TreeFile next =
                entry.file().with(entry.file().lineage().as(Status.MODIFIED)).withVector(vector, snapshotId);
        if (entry.leaf() == null) {
            replace(entry, next);
        } else {
            untouched(entry.leaf(), entry.row()).revectored.put(entry.row(), next);
        }
    }

    /** Removes all the files of a leaf, and does not read it. */
    void removeLeaf(Leaf leaf) {
        Objects.requireNonNull(leaves.get(leaf.location())).dropped = true;
    }

    /** Removes every file of the tree, and reads no leaf. */
    public void removeAll() {
        base.liveLeaves().forEach(this::removeLeaf);
        base.liveInline().stream()
                .filter(entry -> inline.containsKey(entry.file().location()))
                .forEach(this::remove);
    }

    /** Moves the root's files to a leaf, however few they are. */
    public void flush() {
        flushes = true;
    }

    /** Also rewrites every leaf that is small or has a dead entry or a column update. */
    public void compact() {
        flushes = true;
        compacts = true;
    }

    /** Writes the leaves that are still due, then the root. After a failure, {@link #abandon} it. */
    public Written write() {
        for (Touched touched : leaves.values()) {
            if (!touched.dropped
                    && (policy.updateVectors() == 0 || touched.revectored.size() < policy.updateVectors())) {
                touched.revectored.forEach((row, next) -> {
                    touched.replaced.add(row);
                    add(next);
                });
                touched.revectored.clear();
            }
        }
        List<TreeFile> files = new ArrayList<>(inline.values());
        files.addAll(added);
        List<Touched> rewritten = List.of();
        if (flushes
                || files.size() > policy.rootFiles()
                || leaves.values().stream().anyMatch(this::isOutdated)) {
            added = new ArrayList<>();
            rewritten = toRewrite(files.size());
            rewritten.forEach(this::rewrite);
            files.forEach(this::add);
            if (!added.isEmpty()) {
                writer.addLeaf(added);
            }
            files.clear();
        }
        files.addAll(ended);
        List<Leaf> next = new ArrayList<>();
        for (Touched touched : leaves.values()) {
            next.add(settle(touched, rewritten.contains(touched)));
        }
        if (policy.dialect() == Dialect.DELTA_SPARK) {
            // Delta Spark 4.4 reads every leaf that the root names, whatever its status.
            next.removeIf(leaf -> !leaf.lineage().status().isLive());
        }
        next.addAll(writer.leaves());
        Tree.Root root = writer.root(next, files);
        return new Written(
                new Tree(
                        base.store(),
                        new StoredPaths(base.table(), policy.dialect()),
                        base.schema(),
                        root,
                        next,
                        files),
                root,
                writer.written());
    }

    /** Deletes what was written. Only if it is certain that no commit names the root. It never fails. */
    public void abandon() {
        writer.abandon();
    }

    TreeEdit namedBy(Function<Manifest.Kind, Location> names) {
        writer.nameBy(names);
        return this;
    }

    private void end(Located entry, Status how) {
        if (entry.leaf() != null) {
            Touched touched = untouched(entry.leaf(), entry.row());
            (how == Status.DELETED ? touched.deleted : touched.replaced).add(entry.row());
            return;
        }
        TreeFile file = inline.remove(entry.file().location());
        if (file == null) {
            throw new IllegalArgumentException(
                    "The root has no live entry for " + entry.file().location());
        }
        ended.add(file.with(file.lineage().ended(how, snapshotId)));
    }

    private Touched untouched(Location leaf, int row) {
        Touched touched = leaves.get(leaf);
        if (touched == null
                || touched.leaf.dead().contains(row)
                || touched.ends(row)
                || touched.revectored.containsKey(row)) {
            throw new IllegalArgumentException("Row " + row + " of " + leaf + " is not live in this tree");
        }
        return touched;
    }

    /** A flush leaves alone what this commit has changed, so that a delete costs the same whenever it comes. */
    private List<Touched> toRewrite(long flushed) {
        List<Touched> chosen = new ArrayList<>();
        SortedMap<Integer, List<Touched>> tiers = new TreeMap<>();
        for (Touched touched : leaves.values()) {
            Leaf leaf = touched.leaf;
            boolean changed = touched.live() != leaf.liveFiles() || !touched.revectored.isEmpty();
            if (isOutdated(touched)) {
                chosen.add(touched);
                continue;
            } else if (touched.isEmpty() || (changed && !compacts)) {
                continue;
            }
            if (compacts
                    ? changed || leaf.liveFiles() < leaf.entries() || leaf.update() != null
                    : leaf.dead().count() >= DEAD_SHARE * leaf.entries()) {
                chosen.add(touched);
            } else if (leaf.entries() < policy.leafFiles() / 2) {
                tiers.computeIfAbsent(compacts ? 0 : tier(leaf.entries()), tier -> new ArrayList<>())
                        .add(touched);
            }
        }
        for (List<Touched> alike : tiers.values()) {
            if (compacts ? alike.size() > 1 || flushed > 0 || !chosen.isEmpty() : alike.size() >= MERGED) {
                chosen.addAll(alike);
            }
        }
        // In their old order, which keeps the bounds of the new leaves narrow.
        return leaves.values().stream().filter(chosen::contains).toList();
    }

    /**
     * Whether the policy forbids the leaf as it is. Another writer's leaf names no dialect, so under a root of another
     * one its paths and bounds would be misread.
     */
    private boolean isOutdated(Touched touched) {
        return !touched.isEmpty()
                && (policy.dialect() != base.dialect()
                        || (policy.updateVectors() == 0 && touched.leaf.update() != null));
    }

    private static int tier(long entries) {
        return (Long.SIZE - Long.numberOfLeadingZeros(entries)) / Integer.numberOfTrailingZeros(MERGED);
    }

    private void rewrite(Touched touched) {
        base.forEachIn(touched.leaf, true, entry -> {
            if (!touched.ends(entry.row())) {
                add(touched.revectored.getOrDefault(entry.row(), existing(entry.file())));
            }
        });
    }

    private Leaf settle(Touched touched, boolean rewritten) {
        Leaf leaf = touched.leaf;
        Positions deleted = new Positions(touched.deleted);
        Positions replaced = new Positions(touched.replaced);
        if (touched.isEmpty() || rewritten) {
            // Other readers fail on a column update even in an entry that has ended.
            return leaf.changed(
                    leaf.lineage().ended(rewritten ? Status.REPLACED : Status.DELETED, snapshotId),
                    deleted,
                    replaced,
                    null);
        } else if (deleted.count() + replaced.count() + touched.revectored.size() == 0) {
            return leaf;
        }
        Leaf.ColumnUpdate update = leaf.update();
        if (!touched.revectored.isEmpty()) {
            List<NewVector> rows = LeafScan.updates(base, update, leaf.entries());
            touched.revectored.forEach((row, next) -> rows.set(row, new NewVector(next.vector(), snapshotId)));
            update = writer.update(rows);
        }
        return leaf.changed(leaf.lineage().as(Status.MODIFIED).withVectorOf(snapshotId), deleted, replaced, update);
    }

    /** So that the root can rule out a leaf by its partitions, of which it has no other summary. */
    private TreeFile withPartitionStats(TreeFile file) {
        List<@Nullable Stats> stats = null;
        List<TreeSchema.PartitionField> fields = base.schema().partition();
        for (int i = 0; i < fields.size(); i++) {
            int column = base.schema().positionOf(fields.get(i).sourceId());

            boolean certain = file.partition().get(i) != null || fields.get(i).inEverySpec();
            if (column >= 0 && certain && file.stats().get(column) == null) {
                stats = stats == null ? new ArrayList<>(file.stats()) : stats;
                stats.set(column, Stats.ofConstant(file.partition().get(i), file.rows()));
            }
        }
        return stats == null ? file : file.withStats(stats);
    }

    private static TreeFile existing(TreeFile file) {
        return file.with(file.lineage().as(Status.EXISTING));
    }
}
