package dev.firth.bridge;

import dev.firth.formats.delta.FileKey;
import dev.firth.formats.iceberg.Content;
import dev.firth.formats.iceberg.IcebergErrors;
import dev.firth.formats.iceberg.Snapshot;
import dev.firth.formats.iceberg.TreeMirror;
import dev.firth.formats.tree.Leaf;
import dev.firth.formats.tree.Located;
import dev.firth.formats.tree.Tree;
import dev.firth.formats.tree.TreeSchema;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/** A snapshot's files in format version 4. The root does not count rows and vectors, so the summaries carry those on. */
record TreeList(Tree tree, Summary.Tally data, Summary.Tally deletes) implements FileList {
    /** As {@link TreePolicy} has them. */
    record Shape(int rootFiles, int leafFiles, int updateVectors) {}

    static TreeList empty(Attempt attempt, Layout layout) {
        Location base = TreeMirror.base(layout.state().table(), attempt.files().root());
        return new TreeList(
                Tree.empty(attempt.files().store(), base, schemaOf(layout), TreeMirror.DIALECT),
                new Summary.Tally(),
                new Summary.Tally());
    }

    static TreeList load(MirrorFiles files, Location base, Layout layout, Snapshot snapshot) {
        Tree tree = read(files, base, schemaOf(layout), TreeMirror.root(snapshot.manifestList(), snapshot.summary()));
        if (tree.liveFiles() != snapshot.count(Summary.DATA_FILES)) {
            throw IcebergErrors.damaged(snapshot.manifestList(), null);
        }
        return new TreeList(
                tree,
                Summary.Tally.of(tree.liveFiles(), snapshot.count(Summary.ROWS)),
                Summary.Tally.of(snapshot.count(Summary.DELETE_FILES), snapshot.count(Summary.DELETED_ROWS)));
    }

    static Tree read(MirrorFiles files, Location base, TreeSchema schema, Tree.Root root) {
        return guarded(root.location(), () -> Tree.read(files.store(), base, schema, TreeMirror.DIALECT, root));
    }

    /** A fault in the mirror's own manifests is no fault of a Delta version, and has another way out. */
    static <T> T guarded(Location manifest, Supplier<T> reading) {
        try {
            return reading.get();
        } catch (FirthException e) {
            throw switch (e.code()) {
                case CORRUPT_LOG, CORRUPT_FILE, MISSING_FILE, NOT_FOUND -> IcebergErrors.damaged(manifest, e);
                default -> e;
            };
        }
    }

    /** Passes a leaf's live entries, without their statistics. */
    static void scan(Tree tree, Leaf leaf, Consumer<Located> consumer) {
        guarded(leaf.location(), () -> {
            tree.forEachIn(leaf, false, consumer);
            return leaf;
        });
    }

    /** Enters leaves in the file index. The root's own files are not in it, since every commit reads those. */
    static void index(Attempt attempt, Tree tree, List<Leaf> leaves) {
        attempt.workers().inBatches(leaves, leaf -> {
            LongStream.Builder keys = LongStream.builder();
            scan(tree, leaf, entry -> keys.add(keyOf(attempt, entry).high()));
            attempt.index().put(MirrorFiles.tagOf(leaf.location()), keys.build().toArray());
            return leaf;
        });
    }

    static FileKey keyOf(Attempt attempt, Located entry) {
        return attempt.files().keyOf(entry.file().location().toString());
    }

    @Override
    public Summary.Tally live(Content content) {
        return content == Content.DATA ? data : deletes;
    }

    @Override
    public BitSet tags() {
        BitSet tags = new BitSet();
        tree.liveLeaves().forEach(leaf -> tags.set(MirrorFiles.tagOf(leaf.location())));
        return tags;
    }

    @Override
    public Editor edit(Draft draft) {
        TreeSchema schema = schemaOf(draft.layout);
        Tree.Root root = tree.root();
        return new TreeEditor(
                draft,
                root == null || schema.equals(tree.schema())
                        ? this
                        : new TreeList(read(draft.attempt.files(), tree.table(), schema, root), data, deletes));
    }

    @Override
    public Snapshot record(Draft draft, Map<String, String> summary, Function<Location, Snapshot> snapshot) {
        Tree.Root root = Objects.requireNonNull(tree.root());
        summary.put(TreeMirror.ROOT_BYTES, Long.toString(root.size()));
        return snapshot.apply(root.location());
    }

    private static TreeSchema schemaOf(Layout layout) {
        return TreeMirror.schema(layout.schema(), layout.specs(), layout.spec().specId());
    }
}
