package dev.firth.formats.tree;

import dev.firth.formats.parquet.ParquetFile;
import dev.firth.formats.parquet.RowGroupReader;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectInfo;
import dev.firth.storage.ObjectStore;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One root and what it reaches. It is a value: any number of threads may read it, and leaves are read on each request. */
public final class Tree {
    private final ObjectStore store;
    private final StoredPaths paths;
    private final TreeSchema schema;
    private final @Nullable Root root;
    private final List<Leaf> leaves;
    private final List<TreeFile> files;

    /** What a commit names. */
    public record Root(Location location, long size) {}

    Tree(
            ObjectStore store,
            StoredPaths paths,
            TreeSchema schema,
            @Nullable Root root,
            List<Leaf> leaves,
            List<TreeFile> files) {
        this.store = store;
        this.paths = paths;
        this.schema = schema;
        this.root = root;
        this.leaves = List.copyOf(leaves);
        this.files = List.copyOf(files);
    }

    /** A tree with no file and no root yet. Relative paths start at {@code table}. */
    public static Tree empty(ObjectStore store, Location table, TreeSchema schema, Dialect dialect) {
        return new Tree(store, new StoredPaths(table, dialect), schema, null, List.of(), List.of());
    }

    /**
     * Reads a root.
     *
     * @param schema the table's present one; columns may have been added, dropped or widened since
     * @param dialect that of manifests which do not name theirs, as other writers' do not
     */
    public static Tree read(ObjectStore store, Location table, TreeSchema schema, Dialect dialect, Root root) {
        OpenManifest manifest =
                new OpenManifest(store, root.location, root.size, new StoredPaths(table, dialect)).requireEntries();
        List<Leaf> leaves = new ArrayList<>();
        List<TreeFile> files = new ArrayList<>();
        BitSet stats = wanted(schema, true);
        for (RowGroupReader group : manifest.parquet.rowGroups()) {
            EntryDecoder entries = new EntryDecoder(manifest, group, schema);
            for (int row = 0; row < entries.size(); row++) {
                if (entries.isFile(row)) {
                    files.add(entries.file(row, null, null, stats));
                } else {
                    Leaf leaf = entries.leaf(row, stats);
                    // Delta Spark 4.4 leaves the record count at 0, and counts only the dead positions, as deleted
                    // files.
                    boolean uncounted = manifest.foreign
                            && entries.rows(row) == 0
                            && leaf.lineage().status().isLive();
                    leaves.add(
                            uncounted
                                    ? LeafScan.counted(
                                            leaf,
                                            new OpenManifest(store, leaf.location(), leaf.size(), manifest.paths),
                                            schema)
                                    : leaf);
                }
            }
        }
        return new Tree(store, manifest.paths, schema, root, leaves, files);
    }

    /** The sequence number of the commit for which Firth wrote a manifest, or -1 for any other file. */
    public static long writtenFor(ObjectStore store, ObjectInfo file) {
        try {
            String sequence =
                    ParquetFile.open(store, file.location(), file.size()).property(Ids.SEQUENCE_KEY);
            return sequence != null && sequence.matches("\\d{1,18}") ? Long.parseLong(sequence) : -1;
        } catch (FirthException e) {
            if (e.code().isRefusal() || e.code() == ErrorCode.NOT_FOUND) {
                return -1;
            }
            throw e;
        }
    }

    public Location table() {
        return paths.table();
    }

    public TreeSchema schema() {
        return schema;
    }

    /** The root's. */
    public Dialect dialect() {
        return paths.dialect();
    }

    /** Null for a tree that was never written. */
    public @Nullable Root root() {
        return root;
    }

    /** The root's entries for leaves, with those that its commit ended. */
    public List<Leaf> leaves() {
        return leaves;
    }

    /** The root's entries for data files, with those that its commit ended. */
    public List<TreeFile> inlineFiles() {
        return files;
    }

    public List<Leaf> liveLeaves() {
        return leaves.stream().filter(leaf -> leaf.lineage().status().isLive()).toList();
    }

    /** From the root alone. */
    public long liveFiles() {
        return liveInline().size()
                + liveLeaves().stream().mapToLong(Leaf::liveFiles).sum();
    }

    /** Whether {@link TreeEdit#compact} would change nothing. */
    public boolean isCompact(TreePolicy policy) {
        return liveInline().isEmpty()
                && liveLeaves().stream().allMatch(leaf -> leaf.liveFiles() == leaf.entries() && leaf.update() == null)
                && liveLeaves().stream()
                                .filter(leaf -> leaf.entries() < policy.leafFiles() / 2)
                                .count()
                        <= 1;
    }

    /** The root, then its live leaves and their column updates. */
    public List<Location> manifests() {
        List<Location> all = new ArrayList<>(root == null ? List.of() : List.of(root.location));
        for (Leaf leaf : liveLeaves()) {
            all.add(leaf.location());
            if (leaf.update() != null) {
                all.add(leaf.update().location());
            }
        }
        return all;
    }

    /** Passes every live file, on the caller's thread: those of the leaves in order, then the root's. */
    public void forEach(boolean withStats, Consumer<Located> consumer) {
        liveLeaves().forEach(leaf -> forEachIn(leaf, withStats, consumer));
        liveInline().forEach(consumer);
    }

    /** Passes the live files of one leaf. */
    public void forEachIn(Leaf leaf, boolean withStats, Consumer<Located> consumer) {
        LeafScan.read(this, leaf, LeafScan.Choice.ALL, wanted(schema, withStats), consumer);
    }

    /** The live files that may have a matching row. A leaf is opened only if its summary in the root may. */
    public List<Located> plan(Pruner pruner, boolean withStats) {
        List<Located> found = gather(
                liveLeaves().stream()
                        .filter(leaf -> pruner.mayMatch(
                                leaf.stats()::get,
                                Math.max(
                                        1,
                                        leaf.counts().added().rows()
                                                + leaf.counts().existing().rows())))
                        .toList(),
                (manifest, entries, row, position) ->
                        pruner.mayMatch(column -> entries.stats(row, column), entries.rows(row)),
                withStats);
        liveInline().stream()
                .filter(entry ->
                        pruner.mayMatch(entry.file().stats()::get, entry.file().rows()))
                .forEach(found::add);
        return found;
    }

    /** The live entries of some files, with their statistics. Of the others, only the paths are read. */
    public Map<Location, Located> locate(Set<Location> wanted) {
        Map<Location, Located> found = new LinkedHashMap<>();
        liveInline().stream()
                .filter(entry -> wanted.contains(entry.file().location()))
                .forEach(entry -> found.put(entry.file().location(), entry));
        if (found.size() < wanted.size()) {
            // Most paths are told apart by their last name, which saves resolving them.
            Set<String> names = wanted.stream().map(Location::name).collect(Collectors.toSet());
            LeafScan.Choice choice = (manifest, entries, row, position) -> {
                String path = entries.path(row);
                return (names.contains(path.substring(path.lastIndexOf('/') + 1)) || path.indexOf('%') >= 0)
                        && wanted.contains(manifest.paths.resolveData(path));
            };
            for (Located entry : gather(liveLeaves(), choice, true)) {
                if (found.put(entry.file().location(), entry) != null) {
                    throw TreeErrors.corrupt(
                            Objects.requireNonNull(root).location,
                            "reaches " + entry.file().location() + " twice");
                }
            }
        }
        return found;
    }

    /** The live entries at some positions of a live leaf, with their statistics. */
    public List<Located> at(Leaf leaf, IntPredicate positions) {
        return gather(List.of(leaf), (manifest, entries, row, position) -> positions.test(position), true);
    }

    /**
     * Starts the next tree.
     *
     * @param sequence the Delta version or Iceberg sequence number that its commit will have
     */
    public TreeEdit edit(TreePolicy policy, long snapshotId, long sequence) {
        return new TreeEdit(this, policy, snapshotId, sequence);
    }

    /** The same, for a caller whose cleanup goes by names. It gives an unused one, ending in .parquet, for each file. */
    public TreeEdit edit(
            TreePolicy policy, long snapshotId, long sequence, Function<TreeEdit.Manifest.Kind, Location> names) {
        return edit(policy, snapshotId, sequence).namedBy(names);
    }

    ObjectStore store() {
        return store;
    }

    OpenManifest open(Location location, long size) {
        return new OpenManifest(store, location, size, paths);
    }

    /** The live files that the root itself lists. */
    public List<Located> liveInline() {
        return files.stream()
                .filter(file -> file.lineage().status().isLive())
                .map(file -> new Located(file, null, -1))
                .toList();
    }

    private List<Located> gather(List<Leaf> chosen, LeafScan.Choice choice, boolean withStats) {
        return chosen.parallelStream()
                .flatMap(leaf -> {
                    List<Located> own = new ArrayList<>();
                    LeafScan.read(this, leaf, choice, wanted(schema, withStats), own::add);
                    return own.stream();
                })
                .collect(Collectors.toCollection(ArrayList::new));
    }

    private static BitSet wanted(TreeSchema schema, boolean withStats) {
        BitSet columns = new BitSet();
        columns.set(0, withStats ? schema.columns().size() : 0);
        return columns;
    }
}
