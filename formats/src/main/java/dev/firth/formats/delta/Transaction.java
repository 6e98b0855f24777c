package dev.firth.formats.delta;

import dev.firth.formats.Json;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.PutOutcome;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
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
    private final List<FileEntry> added = new ArrayList<>();
    private final List<Map.Entry<String, Map<String, @Nullable Object>>> others = new ArrayList<>();
    private final Rivals rivals;
    private boolean mayHaveLanded;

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
            base.forEachFile(file -> {
                if (test.test(file)) {
                    rivals.watchRead(file);
                    consumer.accept(file);
                }
                return true;
            });
        }
    }

    /** Its statistics must count its rows. */
    public synchronized void add(FileEntry file) {
        added.add(file);
    }

    public synchronized void remove(FileEntry file) {
        rivals.watchRemoved(file);
        others.add(Map.entry("remove", file.toRemove(started, true)));
    }

    /** A file of the change data feed. */
    public synchronized void addChanges(FileEntry file) {
        others.add(Map.entry("cdc", file.toCdc()));
    }

    /** A rival conflicts if it has a {@code txn} of the same application, or restores or replaces the table. */
    public synchronized void setTransaction(String application, long version) {
        rivals.watchApplication(application);
        others.add(Map.entry("txn", Json.object("appId", application, "version", version, "lastUpdated", started)));
    }

    public synchronized void setDomain(String domain, String configuration) {
        rivals.watchDomain(domain);
        others.add(Map.entry("domainMetadata", Commit.domain(domain, configuration)));
    }

    /** Whether a commit would change nothing. */
    public synchronized boolean isEmpty() {
        return added.isEmpty()
                && others.isEmpty()
                && base != null
                && protocol.equals(base.protocol())
                && definition.equals(base.definition());
    }

    /** Once this is true, no file that was added may be deleted. */
    public synchronized boolean mayHaveLanded() {
        return mayHaveLanded;
    }

    /**
     * Returns the new version. Where the table tracks rows, the caller has kept the IDs of those that it wrote again.
     *
     * @throws FirthException {@code SINK_CHANGED}, {@code PUBLISH_CONTENDED} or {@code PUBLISH_UNKNOWN}
     */
    public synchronized long commit(String operation, Map<String, String> parameters, Map<String, String> metrics) {
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            long version = rivals.catchUp() + 1;
            Commit commit = draft(version, operation, parameters, metrics);
            mayHaveLanded = true;
            PutOutcome outcome;
            try {
                outcome = commit.put(store, table, version);
            } catch (FirthException refused) {
                mayHaveLanded = false;
                throw refused;
            }
            if (outcome instanceof PutOutcome.Created) {
                return version;
            } else if (outcome instanceof PutOutcome.Unknown unknown) {
                throw WriteErrors.inDoubt(table, version, unknown.cause());
            }
            mayHaveLanded = false;
        }
        throw WriteErrors.contended(table, ATTEMPTS);
    }

    private Commit draft(long version, String operation, Map<String, String> parameters, Map<String, String> metrics) {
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
        Commit commit = new Commit(
                operation,
                time,
                Json.object(
                        "inCommitTimestamp",
                        timed ? time : null,
                        "operationParameters",
                        new TreeMap<>(parameters),
                        "operationMetrics",
                        new TreeMap<>(metrics),
                        "readVersion",
                        base == null ? null : base.version(),
                        "isolationLevel",
                        "Serializable",
                        "isBlindAppend",
                        rivals.isBlind(),
                        "tags",
                        WriterFeature.ROW_TRACKING.isOn(protocol, definition)
                                ? Map.of("delta.rowTracking.preserved", "true")
                                : null));
        if (base == null || !protocol.equals(base.protocol())) {
            commit.add(protocol);
        }
        if (base == null || !defined.equals(base.definition())) {
            commit.add(defined);
        }
        others.forEach(action -> commit.add(action.getKey(), action.getValue()));
        addFiles(commit, version);
        return commit;
    }

    private void addFiles(Commit commit, long version) {
        boolean numbered = WriterFeature.ROW_TRACKING.isIn(protocol) && !definition.isOn("delta.rowTrackingSuspended");
        long highest = rivals.highestRowId();
        for (FileEntry file : added) {
            FileEntry entry = file;
            if (numbered && file.baseRowId() < 0) {
                long rows = file.rows();
                if (rows < 0) {
                    throw new IllegalArgumentException("The statistics of " + file.path() + " count no rows");
                }
                entry = file.withRowIds(highest + 1, version);
                highest += rows;
            }
            commit.add("add", entry.toAdd(true));
        }
        if (highest > rivals.highestRowId()) {
            commit.add(
                    "domainMetadata",
                    Commit.domain(TableHead.ROW_TRACKING_DOMAIN, Json.write(Map.of("rowIdHighWaterMark", highest))));
        }
    }
}
