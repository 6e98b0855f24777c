package dev.firth.formats.tree;

import dev.firth.storage.Cores;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.Threads;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Writes the manifests of one edit. Full leaves are encoded and stored on other threads, a few at a time. */
final class LeafWriter {
    private final Tree base;
    private final TreePolicy policy;
    private final ManifestEncoder encoder;
    private final long snapshotId;
    private final long sequence;
    private final String run = Long.toHexString(ThreadLocalRandom.current().nextLong());
    private final List<TreeEdit.Manifest> written = new CopyOnWriteArrayList<>();
    private final List<Location> attempted = new CopyOnWriteArrayList<>();
    private final List<FutureTask<Leaf>> leaves = new ArrayList<>();
    private final int threads;
    private int serial;
    private @Nullable Function<TreeEdit.Manifest.Kind, Location> names;

    LeafWriter(Tree base, TreePolicy policy, long snapshotId, long sequence) {
        this.base = base;
        this.policy = policy;
        this.encoder = new ManifestEncoder(base.schema(), new StoredPaths(base.table(), policy.dialect()), sequence);
        this.snapshotId = snapshotId;
        this.sequence = sequence;
        long bytesPerLeaf = policy.leafFiles() * base.schema().entryBytes();
        Runtime runtime = Runtime.getRuntime();
        this.threads = (int) Math.max(1, Math.min(Cores.count(), runtime.maxMemory() / 3 / bytesPerLeaf));
    }

    void nameBy(Function<TreeEdit.Manifest.Kind, Location> caller) {
        names = caller;
    }

    /** Returns once there is a thread for it. */
    void addLeaf(List<TreeFile> files) {
        if (leaves.size() >= threads) {
            await(leaves.get(leaves.size() - threads));
        }
        Location location = name(TreeEdit.Manifest.Kind.LEAF, "leaf");
        FutureTask<Leaf> task = new FutureTask<>(() -> leaf(location, files));
        leaves.add(task);
        Threads.daemon("firth-leaf", task).start();
    }

    /** In the order in which they were added, once all are stored. */
    List<Leaf> leaves() {
        return leaves.stream().map(LeafWriter::await).toList();
    }

    Leaf.ColumnUpdate update(List<ManifestEncoder.NewVector> rows) {
        Location location = name(TreeEdit.Manifest.Kind.COLUMN_UPDATE, "vectors");
        long size = put(location, TreeEdit.Manifest.Kind.COLUMN_UPDATE, encoder.columnUpdate(rows));
        return new Leaf.ColumnUpdate(
                location,
                size,
                rows.stream().filter(row -> row.vector() != null).count());
    }

    Tree.Root root(List<Leaf> all, List<TreeFile> files) {
        Location location = name(TreeEdit.Manifest.Kind.ROOT, "root");
        return new Tree.Root(location, put(location, TreeEdit.Manifest.Kind.ROOT, encoder.manifest(all, files)));
    }

    List<TreeEdit.Manifest> written() {
        return List.copyOf(written);
    }

    /** Deletes what was written, as far as it can. */
    void abandon() {
        for (FutureTask<Leaf> task : leaves) {
            quietly(() -> await(task));
        }
        attempted.forEach(location -> quietly(() -> base.store().delete(location)));
    }

    private Leaf leaf(Location location, List<TreeFile> given) {
        // In a leaf, a status says only whether its own commit added the file.
        List<TreeFile> files = given.stream()
                .map(file -> file.lineage().status() == Lineage.Status.MODIFIED
                        ? file.with(file.lineage().as(Lineage.Status.EXISTING))
                        : file)
                .toList();
        List<@Nullable Stats> stats = new ArrayList<>();
        for (TreeSchema.Field field : base.schema().columns()) {
            stats.add(Stats.summarize(files, stats.size(), field.type()));
        }
        // An entry with no first row ID must not inherit one.
        boolean numbered = files.stream().allMatch(file -> file.lineage().firstRowId() != null);
        Leaf.Tally none = new Leaf.Tally(0, 0);
        return new Leaf(
                Lineage.added(
                        snapshotId, sequence, numbered ? files.get(0).lineage().firstRowId() : null),
                location,
                files.size(),
                put(location, TreeEdit.Manifest.Kind.LEAF, encoder.manifest(List.of(), files)),
                files.stream().map(TreeFile::specId).distinct().count() == 1
                        ? files.get(0).specId()
                        : null,
                new Leaf.Counts(
                        tally(files, Lineage.Status.ADDED),
                        tally(files, Lineage.Status.EXISTING),
                        none,
                        none,
                        files.stream()
                                .mapToLong(file -> Objects.requireNonNullElse(
                                        file.lineage().sequence(), sequence))
                                .min()
                                .orElse(sequence)),
                stats,
                Positions.NONE,
                Positions.NONE,
                Positions.NONE,
                null);
    }

    private static Leaf.Tally tally(List<TreeFile> files, Lineage.Status status) {
        LongSummaryStatistics rows = files.stream()
                .filter(file -> file.lineage().status() == status)
                .mapToLong(TreeFile::rows)
                .summaryStatistics();
        return new Leaf.Tally((int) rows.getCount(), rows.getSum());
    }

    /** No other edit has this name, so a plain put will do. */
    private Location name(TreeEdit.Manifest.Kind kind, String word) {
        return names != null
                ? names.apply(kind)
                : policy.folder().resolve(sequence + "-" + run + "-" + serial++ + "-" + word + ".parquet");
    }

    private long put(Location location, TreeEdit.Manifest.Kind kind, byte[] content) {
        attempted.add(location);
        base.store().put(location, content);
        written.add(new TreeEdit.Manifest(kind, location, content.length));
        return content.length;
    }

    private static Leaf await(FutureTask<Leaf> task) {
        try {
            return task.get();
        } catch (ExecutionException e) {
            throw FirthException.of(Objects.requireNonNull(e.getCause()));
        } catch (InterruptedException e) {
            throw new FirthException(ErrorCode.INTERRUPTED, "The commit was stopped", "Run it again", e);
        }
    }

    private static void quietly(Runnable step) {
        try {
            step.run();
        } catch (FirthException unwanted) {
            // No root names these files, so expiry removes what is left.
        }
    }
}
