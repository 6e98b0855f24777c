package dev.firth.formats.delta;

import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The commits that came after the version on which a transaction builds, held against what it read and changes. */
final class Rivals {
    private static final List<String> KINDS = List.of(
            "commitInfo", "protocol", "metaData", "txn", "domainMetadata", "add", "remove", TreeCheckpoint.ACTION);

    private final ObjectStore store;
    private final Location table;
    private final @Nullable TableHead base;
    private final Set<FileKey> read = new HashSet<>();
    private final Set<FileKey> removed = new HashSet<>();
    private final Set<String> applications = new HashSet<>();
    private final Set<String> domains = new HashSet<>();
    private @Nullable Predicate<FileEntry> sought;
    private boolean readsAll;
    private boolean wroteTree;
    private long version;
    private long lastTime = -1;
    private long highestRowId = -1;

    Rivals(ObjectStore store, Location table, @Nullable TableHead base) {
        this.store = store;
        this.table = table;
        this.base = base;
        this.version = base == null ? -1 : base.version();
        String tracking = base == null ? null : base.domain(TableHead.ROW_TRACKING_DOMAIN);
        try {
            highestRowId = tracking == null ? -1 : Header.highWaterMark(tracking);
        } catch (MalformedAction e) {
            throw DeltaErrors.stateInvalid(table, version, e.problem());
        }
    }

    void watch(Predicate<FileEntry> test) {
        sought = sought == null ? test : sought.or(test);
    }

    /** As if every file had been read. */
    void watchAll() {
        watch(file -> true);
        readsAll = true;
    }

    void watchRead(FileEntry file) {
        read.add(key(file));
    }

    void watchRemoved(FileEntry file) {
        removed.add(key(file));
    }

    void watchApplication(String application) {
        applications.add(application);
    }

    void watchDomain(String domain) {
        domains.add(domain);
    }

    boolean isBlind() {
        return sought == null && removed.isEmpty();
    }

    long lastTime() {
        return lastTime;
    }

    long highestRowId() {
        return highestRowId;
    }

    /**
     * Returns the latest version, or throws {@code SINK_CHANGED}. It comes before the first put too: a free name proves
     * nothing in a log that was cleaned, or dropped and made again.
     */
    long catchUp() {
        DeltaLog log = new DeltaLog(store, table);
        LogListing listing = log.listFrom(base == null ? 0 : base.version());
        if (base == null) {
            if (listing.latest() >= 0) {
                throw WriteErrors.conflict(table, 0, "was created by another writer");
            }
            return -1;
        } else if (listing.latest() < version
                || !Objects.equals(base.fingerprint(), log.fingerprint(listing, base.version()))) {
            throw WriteErrors.conflict(table, base.version(), "was replaced, or cleaned from the log");
        }
        while (version < listing.latest()) {
            LogFile commit = listing.commit(++version);
            if (commit == null) {
                throw WriteErrors.conflict(table, version, "was committed and cleaned from the log");
            }
            wroteTree = false;
            ActionReader.read(log, commit, KINDS, action -> {
                refuse(judge(action));
                return true;
            });
            if (wroteTree && !isBlind()) {
                judgeUnlogged(log, listing, commit);
            }
        }
        return version;
    }

    private void refuse(@Nullable String conflict) {
        if (conflict != null) {
            throw WriteErrors.conflict(table, version, conflict);
        }
    }

    private void judgeUnlogged(DeltaLog log, LogListing listing, LogFile commit) {
        JsonActions.Summary summary =
                new JsonActions.Summary(log.leadingInfo(listing, version), log.checkpointIn(listing, version));
        if (UnloggedFiles.mayBeIn(commit, summary)) {
            UnloggedFiles.replay(log, listing, commit, summary, new JsonActions.Visitor() {
                @Override
                public boolean wantsDetails() {
                    return true;
                }

                @Override
                public void file(AddFile file, boolean added, boolean dataChange) {
                    refuse(judgeFile(FileEntry.of(table, file), added, dataChange));
                }
            });
        }
    }

    private @Nullable String judge(Fields action) {
        return switch (action.owner()) {
            case "commitInfo" -> {
                lastTime = Math.max(lastTime, CommitInfo.parse(action).inCommitTimestamp());
                // A later txn would hide that the rows of the earlier ones are gone.
                yield !applications.isEmpty() && Rewinds.discardsRows(action) ? "replaced the table's rows" : null;
            }
            case TreeCheckpoint.ACTION -> {
                wroteTree = true;
                yield null;
            }
            case "protocol" -> "changed the table's protocol";
            case "metaData" -> "changed the table's schema or properties";
            case "txn" ->
                applications.contains(action.text("appId")) ? "was committed by another run of the same copy" : null;
            case "domainMetadata" -> {
                String domain = action.text("domain");
                if (domain.equals(TableHead.ROW_TRACKING_DOMAIN)) {
                    highestRowId = Math.max(highestRowId, Header.highWaterMark(action.text("configuration", "{}")));
                }
                yield domains.contains(domain) ? "changed the domain " + domain : null;
            }
            default ->
                isBlind()
                        ? null
                        : judgeFile(
                                FileEntry.parse(action), action.owner().equals("add"), action.flag("dataChange", true));
        };
    }

    private @Nullable String judgeFile(FileEntry file, boolean added, boolean changesRows) {
        FileKey key = key(file);
        if (removed.contains(key)) {
            return "changed a file that this load changes too";
        } else if (!added) {
            return changesRows && (readsAll || read.contains(key)) ? "removed rows that this load has read" : null;
        } else if (sought == null || !sought.test(file)) {
            return null;
        }
        // Rows that were only moved still count as read, in their new file.
        read.add(key);
        return changesRows ? "added rows that this load should have seen" : null;
    }

    private FileKey key(FileEntry file) {
        return FileKey.of(file.location(table));
    }
}
