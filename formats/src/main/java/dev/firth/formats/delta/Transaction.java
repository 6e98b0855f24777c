package dev.firth.formats.delta;

import dev.firth.formats.Json;
import dev.firth.formats.tree.TreeEdit;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.PutOutcome;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Changes to one version of a table, committed as the next free version unless a commit in between conflicts. The
 * result is serializable. Files may be added from any thread.
 */
public final class Transaction {
    private static final int ATTEMPTS = 100;

    private final ObjectStore store;
    private final Location table;
    private final @Nullable TableHead base;
    private final Protocol protocol;
    private final TableDefinition definition;
    private final long started = System.currentTimeMillis();
    private final Changes changes = new Changes();
    private final List<FileEntry> feed = new ArrayList<>();
    private final List<Fields> others = new ArrayList<>();
    private final Map<String, @Nullable Object> info = new LinkedHashMap<>();
    private final Rivals rivals;
    private long nextRowId;
    private boolean exact;
    private boolean mayHaveLanded;
    private @Nullable Report report;

    /** What a manifest commit does to a tree besides its own changes. Each includes those before it. */
    public enum Upkeep {
        /** Takes in the log's files. */
        FOLD,
        /** Moves the root's files to a leaf. */
        FLUSH,
        /** Rewrites the leaves that are small, or have dead entries or a column update. */
        COMPACT
    }

    /**
     * What a commit wrote.
     *
     * @param logsFiles whether its file actions are in the log
     * @param tree absent, like the snapshot ID, unless it is a manifest commit
     */
    public record Report(
            long version,
            long commitBytes,
            boolean logsFiles,
            @Nullable Long snapshotId,
            TreeEdit.@Nullable Written tree) {}

    /** @param base absent for a new table. The protocol and the definition are committed where they differ from its own */
    public Transaction(
            ObjectStore store,
            Location table,
            @Nullable TableHead base,
            Protocol protocol,
            TableDefinition definition) {
        this.store = store;
        this.table = table;
        this.base = base;
        this.protocol = protocol;
        this.definition = definition;
        this.rivals = new Rivals(store, table, base);
    }

    /** The live files that pass a test. A rival that adds or removes rows in any such file conflicts. */
    public void read(Predicate<FileEntry> test, Consumer<FileEntry> consumer) {
        rivals.watch(test);
        if (base != null) {
            base.forEachPlaced((file, place) -> {
                if (test.test(file)) {
                    rivals.watchRead(file);
                    if (place != null) {
                        changes.seen.put(file.location(table), place);
                    }
                    consumer.accept(file);
                }
                return true;
            });
        }
    }

    /** The live files among these. Of a tree's other entries only the paths are read. Any rival conflicts. */
    public void read(Set<Location> paths, Consumer<FileEntry> consumer) {
        requireNextVersion();
        TreeVersion tree = base == null ? null : base.tree();
        if (tree == null) {
            read(file -> paths.contains(file.location(table)), consumer);
            return;
        }
        tree.locate(paths, (file, place) -> {
            if (place != null) {
                changes.seen.put(file.location(), place);
            }
            consumer.accept(FileEntry.of(table, file));
        });
    }

    /**
     * Its statistics must count its rows, and give no maximum for a column with NaN, as {@link FileStats} sees to. On a
     * tree table, a path that may be live must keep its row IDs or be removed too: a new file is not looked for.
     */
    public synchronized void add(FileEntry file) {
        changes.added.add(file);
    }

    public synchronized void remove(FileEntry file) {
        rivals.watchRemoved(file);
        changes.removed.add(file);
    }

    /** Removes every file. On a tree table that changes the root alone, and reads no leaf. */
    public synchronized void removeAll() {
        if (base != null && isTree(protocol)) {
            rivals.watchAll();
            changes.clears = base.snapshot().filesAtMost() > 0;
        } else {
            read(file -> true, this::remove);
        }
    }

    /** A file of the change data feed. */
    public synchronized void addChanges(FileEntry file) {
        feed.add(file);
    }

    /** A rival conflicts if it has a {@code txn} of the same application, or restores or replaces the table. */
    public synchronized void setTransaction(String application, long version) {
        rivals.watchApplication(application);
        others.add(new Fields("txn", Json.object("appId", application, "version", version, "lastUpdated", started)));
    }

    public synchronized void setDomain(String domain, String configuration) {
        rivals.watchDomain(domain);
        others.add(new Fields("domainMetadata", Commit.domain(domain, configuration)));
    }

    synchronized void removeDomain(String domain) {
        rivals.watchDomain(domain);
        others.add(new Fields("domainMetadata", Json.object("domain", domain, "configuration", "{}", "removed", true)));
    }

    Protocol protocol() {
        return protocol;
    }

    /** One more field of the {@code commitInfo}, which {@link CommitInfo#fields} gives back. */
    public synchronized void setInfo(String name, Object value) {
        info.put(name, value);
    }

    /** Commits as the version after the base or not at all: every rival conflicts. */
    public synchronized void requireNextVersion() {
        exact = true;
    }

    /** Gives no later file a row ID below this one. Iceberg's writers take more than their files need. */
    public synchronized void reserveRowIds(long next) {
        nextRowId = next;
    }

    /** Declares that the files hold the same rows before and after, as {@code dataChange=false} does. */
    public synchronized void keepsRows() {
        changes.dataChange = false;
    }

    /** The ID that a manifest commit gives to the entries that it writes, in place of a random one. */
    public synchronized void setSnapshotId(long id) {
        changes.snapshotId = id;
    }

    /** The zone of the timestamp partition values that name none. Without one, they cannot go into a tree. */
    public synchronized void setPartitionZone(@Nullable ZoneId zone) {
        changes.zone = zone;
    }

    /** Makes it a manifest commit. The protocol must be that of a tree table. */
    synchronized void writeTree(Upkeep upkeep) {
        if (!isTree(protocol)) {
            throw WriteErrors.unsupported(table, "has no metadata tree", "Give it one with firth tree enable");
        }
        changes.upkeep = upkeep;
    }

    /** Whether a commit would change nothing. */
    public synchronized boolean isEmpty() {
        return changes.isEmpty()
                && feed.isEmpty()
                && others.isEmpty()
                && base != null
                && protocol.equals(base.protocol())
                && definition.equals(base.definition());
    }

    /** Once this is true, no file that was added may be deleted. */
    public synchronized boolean mayHaveLanded() {
        return mayHaveLanded;
    }

    /** Only after {@link #commit} has returned. */
    public synchronized Report report() {
        return Objects.requireNonNull(report, "Nothing has been committed");
    }

    /**
     * Returns the new version. Where the table tracks rows, the caller has kept the IDs of those that it wrote again.
     *
     * @throws FirthException {@code SINK_CHANGED}, {@code PUBLISH_CONTENDED} or {@code PUBLISH_UNKNOWN}
     */
    public synchronized long commit(String operation, Map<String, String> parameters, Map<String, String> metrics) {
        boolean leavesTree = base != null && isTree(base.protocol()) && !isTree(protocol);
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            long version = rivals.catchUp() + 1;
            if ((exact || leavesTree) && base != null && version != base.version() + 1) {
                throw WriteErrors.conflict(table, base.version() + 1, "was committed by another writer");
            } else if (leavesTree && base != null && attempt == 0) {
                leaveTree(base);
            }
            if (attempt(version, operation, parameters, metrics)) {
                return version;
            }
        }
        throw WriteErrors.contended(table, ATTEMPTS);
    }

    /** False if a rival came first. */
    private boolean attempt(
            long version, String operation, Map<String, String> parameters, Map<String, String> metrics) {
        RowIds rowIds = new RowIds(rivals.highestRowId(), version);
        rowIds.skipTo(nextRowId);
        TreeCommit tree = !isTree(protocol)
                ? null
                : new TreeCommit(
                        store,
                        base == null || base.version() == version - 1 ? base : TableHead.at(store, table, version - 1),
                        definition.toState(table, version, protocol),
                        definition,
                        changes,
                        rowIds);
        try {
            Commit commit = draft(
                    version,
                    operation,
                    Json.object(
                            "operationParameters",
                            new TreeMap<>(parameters),
                            "operationMetrics",
                            new TreeMap<>(metrics)),
                    rowIds,
                    tree);
            mayHaveLanded = true;
            PutOutcome outcome;
            try {
                outcome = commit.put(store, table, version);
            } catch (FirthException refused) {
                mayHaveLanded = false;
                throw refused;
            }
            if (outcome instanceof PutOutcome.Unknown unknown) {
                throw WriteErrors.inDoubt(table, version, unknown.cause());
            }
            mayHaveLanded = outcome instanceof PutOutcome.Created;
            if (mayHaveLanded) {
                if (tree != null) {
                    TreeExpiry.requireNotOvertaken(store, table, version);
                }
                report = tree == null
                        ? new Report(version, commit.size(), true, null, null)
                        : tree.landed(commit.size());
            }
            return mayHaveLanded;
        } finally {
            if (tree != null && !mayHaveLanded) {
                tree.abandon();
            }
        }
    }

    private Commit draft(
            long version,
            String operation,
            Map<String, @Nullable Object> details,
            RowIds rowIds,
            @Nullable TreeCommit tree) {
        boolean numbered = tree != null
                || (WriterFeature.ROW_TRACKING.isIn(protocol) && !definition.isOn("delta.rowTrackingSuspended"));
        List<FileEntry> added =
                numbered ? changes.added.stream().map(rowIds::number).toList() : changes.added;
        Map<String, @Nullable Object> fields = new LinkedHashMap<>(info);
        Map<String, String> tags = new TreeMap<>();
        if (tree != null) {
            tree.prepare(added, CommitInfo.writes(operation));
            tree.describe(fields, tags);
        }
        if (WriterFeature.ROW_TRACKING.isOn(protocol, definition)) {
            tags.put("delta.rowTracking.preserved", "true");
        }
        boolean timed = WriterFeature.IN_COMMIT_TIMESTAMP.isOn(protocol, definition);
        long time = System.currentTimeMillis();
        TableDefinition defined = definition;
        if (timed && base != null) {
            time = Math.max(time, Math.max(base.time(), rivals.lastTime()) + 1);
            if (!WriterFeature.IN_COMMIT_TIMESTAMP.isOn(base.protocol(), base.definition())) {
                defined = defined.with("delta.inCommitTimestampEnablementVersion", Long.toString(version))
                        .with("delta.inCommitTimestampEnablementTimestamp", Long.toString(time));
            }
        }
        fields.putAll(details);
        fields.putAll(Json.object(
                "inCommitTimestamp", timed ? time : null,
                "readVersion", base == null ? null : base.version(),
                "isolationLevel", "Serializable",
                "isBlindAppend", rivals.isBlind(),
                "tags", tags.isEmpty() ? null : tags));
        Commit commit = new Commit(operation, time, fields);
        List<Fields> actions = new ArrayList<>();
        if (base == null || !protocol.equals(base.protocol())) {
            actions.add(new Fields("protocol", Commit.fieldsOf(protocol)));
        }
        if (base == null || !defined.equals(base.definition())) {
            actions.add(new Fields("metaData", defined.toAction()));
        }
        actions.addAll(others);
        Stream.ofNullable(rowIds.toDomain()).forEach(actions::add);
        actions.forEach(commit::add);
        feed.forEach(file -> commit.add("cdc", file.toCdc()));
        if (tree == null) {
            changes.removed.forEach(file -> commit.add("remove", file.toRemove(started, changes.dataChange)));
            added.forEach(file -> commit.add("add", file.toAdd(changes.dataChange)));
        } else {
            tree.complete(commit, actions);
        }
        return commit;
    }

    /**
     * Classic readers know neither the tree nor a vector's relative path. The checkpoint comes before the commit, so that
     * none of them can take the log alone for the table.
     */
    private void leaveTree(TableHead last) {
        Set<Location> named = Stream.concat(changes.added.stream(), changes.removed.stream())
                .map(file -> file.location(table))
                .collect(Collectors.toSet());
        last.forEachFile(file -> {
            VectorDescriptor vector = file.vector();
            if (vector != null && vector.isRelative() && !named.contains(file.location(table))) {
                remove(file);
                add(file.respelled(vector.toAbsolute(table)));
            }
            return true;
        });
        CheckpointWriter.write(store, last);
    }

    private static boolean isTree(Protocol protocol) {
        return protocol.supports(TableFeature.ADAPTIVE_METADATA);
    }
}
