package dev.firth.formats.delta;

import dev.firth.formats.tree.Leaf;
import dev.firth.formats.tree.Located;
import dev.firth.formats.tree.Tree;
import dev.firth.formats.tree.TreeSchema;
import dev.firth.storage.Location;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A version of a tree table: a tree, and the log's actions since. Each is read when it is first needed. For one thread. */
public final class TreeVersion {
    private final DeltaLog log;
    private final TreeCheckpoint checkpoint;
    private final TableState state;
    private final @Nullable CheckpointReader standalone;
    private final List<LogFile> commits;
    private @Nullable TreeFiles files;
    private @Nullable Tree tree;
    private @Nullable PendingFiles pending;

    /** @param state that of the checkpoint */
    TreeVersion(
            DeltaLog log,
            TreeCheckpoint checkpoint,
            TableState state,
            @Nullable CheckpointReader standalone,
            List<LogFile> commits) {
        this.log = log;
        this.checkpoint = checkpoint;
        this.state = state;
        this.standalone = standalone;
        this.commits = commits;
    }

    /** The last version whose file actions are in the tree. */
    public long treeVersion() {
        return checkpoint.version();
    }

    /** The version of the commit that names the tree, or -1 if a standalone checkpoint or the hint does. */
    public long manifestCommit() {
        return checkpoint.commit();
    }

    /** It is known without reading the tree. */
    public Tree.Root root() {
        return checkpoint.root();
    }

    /** Under the schema of {@link #files}. */
    public Tree tree() {
        if (tree == null) {
            tree = read(files().schema());
        }
        return tree;
    }

    /** For the table as it was defined when the tree was written. */
    public TreeFiles files() {
        if (files == null) {
            files = new TreeFiles(state);
        }
        return files;
    }

    /** The tree under a later schema with the same partition columns. */
    Tree treeUnder(TreeSchema schema) {
        return schema.equals(files().schema()) ? tree() : read(schema);
    }

    /** The log's files that are replayed on the tree, in order: a standalone checkpoint, if any, and commits. */
    public List<Location> logFiles() {
        return Stream.concat(
                        Stream.ofNullable(standalone).map(CheckpointReader::location),
                        commits.stream().map(file -> file.object().location()))
                .toList();
    }

    /** The live files that the log has and the tree lacks, or has in an older form. */
    public List<AddFile> pendingFiles() {
        return pending().paths().values().stream()
                .map(PendingFiles.Pending::file)
                .filter(Objects::nonNull)
                .toList();
    }

    /** The paths that the log acts on. The tree's entries for them no longer count. */
    public Set<Location> pendingPaths() {
        return Collections.unmodifiableSet(pending().paths().keySet());
    }

    int pendingCommits() {
        return commits.size();
    }

    PendingFiles pending() {
        if (pending == null) {
            PendingFiles all = new PendingFiles();
            if (standalone != null) {
                standalone.forEachRemoved(path -> all.take(path, null));
                standalone.forEachFile(file -> all.take(file.location(), file));
            }
            commits.forEach(commit -> all.take(log, commit, checkpoint.version()));
            pending = all;
        }
        return pending;
    }

    long filesAtMost() {
        return tree().liveFiles() + pendingFiles().size();
    }

    /** Passes each live file, with its row if a leaf has it, until the consumer returns false. False if it did. */
    boolean forEachFile(boolean withStats, BiPredicate<AddFile, @Nullable BackReference> consumer) {
        Set<Location> superseded = pendingPaths();
        boolean[] goOn = {true};
        Consumer<Located> taker = entry -> {
            if (goOn[0] && !superseded.contains(entry.file().location())) {
                goOn[0] =
                        consumer.test(files().toFile(entry.file(), treeVersion(), withStats), BackReference.to(entry));
            }
        };
        for (Leaf leaf : tree().liveLeaves()) {
            if (goOn[0]) {
                tree().forEachIn(leaf, withStats, taker);
            }
        }
        tree().liveInline().forEach(taker);
        return goOn[0] && pendingFiles().stream().allMatch(file -> consumer.test(file, null));
    }

    /** Passes the live files among these, each with its row if a leaf has it. */
    void locate(Set<Location> paths, BiConsumer<AddFile, @Nullable BackReference> consumer) {
        pendingFiles().stream()
                .filter(file -> paths.contains(file.location()))
                .forEach(file -> consumer.accept(file, null));
        Set<Location> inTree = new HashSet<>(paths);
        inTree.removeAll(pendingPaths());
        for (Located entry : tree().locate(inTree).values()) {
            consumer.accept(files().toFile(entry.file(), treeVersion(), true), BackReference.to(entry));
        }
    }

    private Tree read(TreeSchema schema) {
        return Tree.read(
                log.store(), log.table(), schema, TreeSettings.of(state).dialect(), checkpoint.root());
    }
}
