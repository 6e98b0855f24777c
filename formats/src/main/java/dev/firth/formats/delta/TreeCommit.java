package dev.firth.formats.delta;

import dev.firth.formats.Json;
import dev.firth.formats.tree.Tree;
import dev.firth.formats.tree.TreeEdit;
import dev.firth.formats.tree.TreeSchema;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One attempt to commit to a tree table. It starts from the version just before its own, so a loser's next attempt folds
 * in the winner's log, or finds its entries in the winner's tree.
 */
final class TreeCommit {
    static final String SNAPSHOT_TAG = "firth.tree.snapshotId";
    static final String LOGGED_TAG = "firth.tree.filesLogged";

    private static final int LOGGED_FILES = 256;
    /** The log is folded once it has the file actions of so many full commits. */
    private static final int PENDING_COMMITS = 4;

    private final ObjectStore store;
    private final Location table;
    private final long version;
    private final @Nullable TableHead head;
    private final @Nullable TreeVersion before;
    private final TableDefinition definition;
    private final TreeSettings settings;
    private final TreeFiles files;
    private final Changes changes;
    private final RowIds rowIds;
    private final StoredVectors vectors;
    private final long snapshotId;
    private final List<FileEntry> added = new ArrayList<>();
    private final Set<Location> removed = new LinkedHashSet<>();
    private @Nullable Entries entries;
    private @Nullable TreeEdit edit;
    private TreeEdit.@Nullable Written written;
    private @Nullable TreeCheckpoint checkpoint;
    private boolean logsFiles;

    /** @param head the version before {@code next} */
    TreeCommit(
            ObjectStore store,
            @Nullable TableHead head,
            TableState next,
            TableDefinition definition,
            Changes changes,
            RowIds rowIds) {
        this.store = store;
        this.table = next.table();
        this.version = next.version();
        this.head = head;
        this.before = head == null || !head.state().isTree() ? null : head.tree();
        this.definition = definition;
        this.settings = TreeSettings.of(next);
        this.files = new TreeFiles(next);
        this.changes = changes;
        this.rowIds = rowIds;
        this.vectors = new StoredVectors(store, table);
        this.snapshotId = changes.snapshotId == null
                ? ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE)
                : changes.snapshotId;
    }

    /**
     * Writes the next tree, if one is due.
     *
     * @param numbered the added files, with their row IDs
     * @param ownStats whether Firth computed the statistics of those that have no vector
     */
    void prepare(List<FileEntry> numbered, boolean ownStats) {
        for (FileEntry file : numbered) {
            added.add(file.vector() == null ? file : file.respelled(vectors.of(file.toFile(table, version))));
        }
        changes.removed.forEach(file -> removed.add(file.location(table)));
        long limit = TreeSettings.limit(definition, TreeSettings.LOGGED_FILES, LOGGED_FILES);
        long actions = (long) added.size() + removed.size();
        logsFiles = !changes.clears && actions <= limit;
        TreeVersion kept = before != null && sources(before.files()).equals(sources(files)) ? before : null;
        if (kept == null) {
            rebuild(ownStats);
        } else if (!logsFiles
                || settings.mode() == TreeSettings.Mode.NATIVE
                || changes.upkeep != null
                || kept.manifestCommit() < 0
                || kept.pendingCommits() + 1 >= CheckpointWriter.interval(definition)
                || kept.pending().actions() + actions > PENDING_COMMITS * limit) {
            fold(kept, ownStats);
        } else {
            // What a later fold would refuse must not get into the log.
            added.forEach(file -> files.partitionOf(file.toFile(table, version), changes.zone));
            if (!removed.isEmpty() || added.stream().anyMatch(file -> rowIds.wasInTable(file.baseRowId()))) {
                find(kept.tree(), kept, false);
            }
        }
        vectors.flush();
    }

    /** Adds what a tree table's commit says of itself. */
    void describe(Map<String, @Nullable Object> info, Map<String, String> tags) {
        TreeVersion last = written == null ? before : null;
        info.put("dataChange", changes.dataChange && (changes.clears || !added.isEmpty() || !removed.isEmpty()));
        info.put(
                "lastManifestCommit",
                Json.object(
                        "version",
                        last == null ? version : last.manifestCommit(),
                        "contentRootVersion",
                        last == null ? version : last.treeVersion()));
        if (written != null) {
            tags.put(SNAPSHOT_TAG, Long.toString(snapshotId));
            tags.put(LOGGED_TAG, Boolean.toString(logsFiles));
        }
    }

    /** @param others the commit's actions that are about no file */
    void complete(Commit commit, List<Fields> others) {
        if (logsFiles) {
            for (FileEntry file : changes.removed) {
                commit.add("remove", referring(file, file.toTreeRemove(changes.dataChange)));
            }
            for (FileEntry file : added) {
                Map<String, @Nullable Object> action = file.toAdd(changes.dataChange);
                commit.add("add", removed.contains(file.location(table)) ? action : referring(file, action));
            }
        }
        if (written != null) {
            Map<List<String>, Fields> latest = new LinkedHashMap<>();
            Stream.concat(head == null ? Stream.empty() : head.otherActions().stream(), others.stream())
                    .forEach(action -> TableHead.note(latest, action));
            checkpoint = new TreeCheckpoint(version, version, written.root(), List.copyOf(latest.values()));
            commit.addValue(TreeCheckpoint.ACTION, checkpoint.toAction(table, settings.dialect()));
        }
    }

    /** Points the hint at a new tree: in native mode only now and then, as each commit names its own. It never fails. */
    Transaction.Report landed(long commitBytes) {
        boolean due = before == null
                || settings.mode() == TreeSettings.Mode.LOG
                || version % CheckpointWriter.interval(definition) == 0;
        if (checkpoint != null && due) {
            try {
                Hint.write(store, table, checkpoint, settings.dialect());
            } catch (FirthException unwanted) {
                // Readers list a little more of the log until the next one is written.
            }
        }
        return new Transaction.Report(
                version, commitBytes, logsFiles, written == null ? null : (Long) snapshotId, written);
    }

    /** Only if it is certain that the commit has not landed. It never fails. */
    void abandon() {
        if (edit != null) {
            edit.abandon();
        }
        vectors.abandon();
    }

    /** A first tree, or one with other partition columns, lists every file anew. */
    private void rebuild(boolean ownStats) {
        Fold fold = start(Tree.empty(store, table, files.schema(), settings.dialect()));
        if (head != null && !changes.clears) {
            Set<Location> named = new HashSet<>(removed);
            added.forEach(file -> named.add(file.location(table)));
            head.snapshot().forEachFile(file -> {
                if (!named.contains(file.location())) {
                    fold.add(file, false);
                }
            });
        }
        added.forEach(file -> fold.add(toFile(file, ownStats), true));
        finish(fold);
    }

    private void fold(TreeVersion last, boolean ownStats) {
        Tree tree = last.treeUnder(files.schema());
        Fold fold = start(tree);
        if (changes.clears) {
            Objects.requireNonNull(edit).removeAll();
            added.forEach(file -> fold.add(toFile(file, ownStats), true));
            finish(fold);
            return;
        }
        Entries found = find(tree, last, true);
        Map<Location, PendingFiles.Pending> pending =
                new LinkedHashMap<>(last.pending().paths());
        Set<Location> gone = new LinkedHashSet<>(removed);
        List<Location> revectored = new ArrayList<>();
        for (FileEntry file : added) {
            Location path = file.location(table);
            pending.remove(path);
            gone.remove(path);
            if (file.vector() != null) {
                revectored.add(path);
            }
        }
        pending.keySet().removeAll(gone);
        if (settings.columnUpdates()) {
            // Elsewhere an entry is made from the log's action, so that an append that folds the log reads no leaf.
            last.pendingFiles().stream()
                    .filter(file -> file.vector() != null)
                    .forEach(file -> revectored.add(file.location()));
        }
        found.load(revectored);
        pending.forEach((path, own) -> fold.change(found, path, own.file(), false));
        gone.forEach(path -> fold.change(found, path, null, true));
        added.forEach(file -> fold.change(found, file.location(table), toFile(file, ownStats), true));
        finish(fold);
    }

    private Entries find(Tree tree, TreeVersion last, boolean withPending) {
        Entries found = new Entries(tree);
        Set<Location> logged = last.pendingPaths();
        if (withPending) {
            last.pending().paths().forEach((path, own) -> found.want(path, own.entry(), own.certain()));
        }
        Stream.concat(
                        removed.stream(),
                        added.stream()
                                .filter(file -> rowIds.wasInTable(file.baseRowId()))
                                .map(file -> file.location(table)))
                .filter(path -> !logged.contains(path))
                .forEach(path -> found.want(path, changes.seen.get(path), false));
        found.search();
        entries = found;
        return found;
    }

    private Fold start(Tree tree) {
        TreeEdit next = tree.edit(settings.policy(table, definition), snapshotId, version);
        edit = next;
        if (changes.upkeep == Transaction.Upkeep.COMPACT) {
            next.compact();
        } else if (changes.upkeep == Transaction.Upkeep.FLUSH) {
            next.flush();
        }
        return new Fold(store, files, next, snapshotId, changes.zone, rowIds, vectors);
    }

    private void finish(Fold fold) {
        logsFiles &= !fold.restated();
        written = Objects.requireNonNull(edit).write();
    }

    /** A file that the log has acted on since the tree has no entry left to supersede. */
    private Map<String, @Nullable Object> referring(FileEntry file, Map<String, @Nullable Object> action) {
        Location path = file.location(table);
        BackReference reference =
                entries == null || before == null || before.pendingPaths().contains(path)
                        ? null
                        : entries.reference(path);
        action.put(BackReference.FIELD, reference == null ? null : reference.toAction(table));
        return action;
    }

    private AddFile toFile(FileEntry entry, boolean ownStats) {
        AddFile file = entry.toFileWithStats(table, version);
        return ownStats ? file.withTrustedStats() : file;
    }

    private static List<Integer> sources(TreeFiles files) {
        return files.schema().partition().stream()
                .map(TreeSchema.PartitionField::sourceId)
                .toList();
    }
}
