package dev.firth.formats.delta;

import dev.firth.formats.iceberg.TableRoot;
import dev.firth.formats.tree.Dialect;
import dev.firth.formats.tree.Tree;
import dev.firth.formats.tree.TreeSchema;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectInfo;
import dev.firth.storage.ObjectStore;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Deletes a table's old versions, and what only they reach.
 *
 * <p>It needs no lock. A commit that lands meanwhile builds on the newest tree, which is kept, and its own manifests are
 * for a version that the listing lacks, so they never pass for those of a commit that lost. Whatever names a file is
 * deleted after it, so a run that was stopped can be repeated.
 */
public final class TreeExpiry {
    private static final Duration USUAL_RETENTION = Duration.ofDays(30);
    private static final TreeSchema NO_COLUMNS = new TreeSchema(List.of(), List.of());

    private final ObjectStore store;
    private final TableHead head;
    private final Location table;
    private final Location realTable;
    private final boolean dryRun;
    private final DeltaLog log;
    private final LogListing listing;
    private final List<ObjectInfo> logFiles;
    private final List<String> warnings = new ArrayList<>();
    private boolean metTree;

    /** Some files that were deleted. */
    public record Deleted(long files, long bytes) {}

    /** What a run deleted. The data files include those of vectors and of the change feed. */
    public record Result(
            long oldestVersion,
            long expiredVersions,
            Duration retention,
            Deleted logFiles,
            Deleted manifests,
            Deleted dataFiles,
            List<String> warnings) {}

    TreeExpiry(ObjectStore store, TableHead head, boolean dryRun) {
        this.store = store;
        this.head = head;
        this.table = head.table();
        this.realTable = table.real();
        this.dryRun = dryRun;
        this.log = new DeltaLog(store, table);
        this.listing = log.listFrom(0);
        // Listed second, so it has all that the listing has.
        this.logFiles = store.list(table.resolve("_delta_log"), "").stream()
                .filter(file -> versionOf(file) >= 0)
                .sorted(Comparator.comparingLong(TreeExpiry::versionOf))
                .toList();
    }

    Result run(@Nullable Duration asked, Duration grace, boolean dataFiles, Instant now) {
        Duration retention = Collections.max(List.of(asked == null ? ownRetention(dataFiles) : asked, grace));
        long first = listing.commitsFrom(0).stream()
                .mapToLong(LogFile::version)
                .findFirst()
                .orElse(listing.latest());
        long floor = floor(first, now.minus(retention).toEpochMilli());

        Set<Location> kept = new HashSet<>();
        Set<Location> expired = new LinkedHashSet<>();
        for (ObjectInfo file : logFiles) {
            if (versionOf(file) >= floor) {
                reach(file, false, manifest -> kept.add(manifest.real()));
            } else {
                reach(file, true, expired::add);
            }
        }
        if (!metTree && !head.state().isTree()) {
            // Once the last tree has expired, nothing tells the table from one that never had any.
            warnings.add(
                    "No version of the table has a metadata tree, so nothing was deleted. Clean it with the engine that writes it");
            Deleted none = new Deleted(0, 0);
            return new Result(first, 0, retention, none, none, none, warnings);
        }
        expired.removeIf(manifest -> kept.contains(manifest.real()));
        expired.addAll(strays(kept, expired, now.minus(grace).toEpochMilli()));
        Set<Location> data = dataFiles && floor >= 0 ? new ExpiredData(log, listing).between(first, floor) : Set.of();

        Deleted deletedData = delete(data);
        Deleted manifests = delete(expired);
        // In ascending order, so that a stalled writer misses its base before it can find its own version free.
        List<ObjectInfo> old =
                logFiles.stream().filter(file -> versionOf(file) < floor).toList();
        if (!old.isEmpty()) {
            moveHint(floor);
        }
        old.forEach(file -> store.delete(file.location()));
        if (deletedData.files > 0 && !dryRun) {
            announceVacuum();
        }
        return new Result(
                Math.max(first, floor),
                Math.max(0, floor - first),
                retention,
                new Deleted(old.size(), old.stream().mapToLong(ObjectInfo::size).sum()),
                manifests,
                deletedData,
                warnings);
    }

    /**
     * For a writer whose put has succeeded. If it stalled for longer than the grace period, it may have taken the name of
     * an expired version, on which no later one builds.
     */
    static void requireNotOvertaken(ObjectStore store, Location table, long version) {
        boolean overtaken;
        try {
            overtaken = version > 0
                    && store.stat(DeltaLog.commitFile(table, version - 1)) == null
                    && new DeltaLog(store, table).listFrom(version).latest() > version;
        } catch (FirthException e) {
            // The commit stands, as far as anyone can tell.
            overtaken = false;
        }
        if (overtaken) {
            throw WriteErrors.inDoubt(
                    table, version, WriteErrors.conflict(table, version - 1, "expired, and later ones were committed"));
        }
    }

    private Duration ownRetention(boolean dataFiles) {
        if (head.definition().property("delta.enableExpiredLogCleanup").equalsIgnoreCase("false")) {
            throw new FirthException(
                    ErrorCode.USAGE,
                    table + " asks that its log be kept, with delta.enableExpiredLogCleanup",
                    "To expire it all the same, give --retain");
        }
        Duration own = TableState.interval(head.definition().property("delta.logRetentionDuration"), USUAL_RETENTION);
        return dataFiles ? Collections.max(List.of(own, head.state().fileRetention())) : own;
    }

    /** The version from which the one that was current at the horizon is read, or -1 if all must stay. */
    private long floor(long first, long horizon) {
        long current = -1;
        for (LogFile commit : listing.commitsFrom(first)) {
            long version = commit.version();
            long stamp = log.leadingInfo(listing, version).inCommitTimestamp();
            if ((stamp >= 0 ? stamp : listing.fileTime(version)) > horizon) {
                break;
            }
            current = version;
        }
        TreeVersion tree;
        try {
            tree = current < 0 ? null : log.snapshot(listing, current).tree();
        } catch (FirthException e) {
            if (e.code() != ErrorCode.PIN_UNAVAILABLE) {
                throw e;
            }
            return -1;
        }
        LogListing.Checkpoint file = listing.checkpointAtOrBefore(current);
        long floor = Math.max(tree == null ? -1 : tree.treeVersion(), file == null ? -1 : file.version());
        long guarded = head.definition().number("delta.requireCheckpointProtectionBeforeVersion", -1);
        if (floor > first && floor < guarded && WriterFeature.CHECKPOINT_PROTECTION.isIn(head.protocol())) {
            warnings.add(
                    "The table's checkpointProtection lets the versions before " + guarded + " expire only together");
            return -1;
        }
        return floor;
    }

    /** Passes the manifests and sidecars that one file of the log reaches, each before what names it. */
    private void reach(ObjectInfo file, boolean mayBeGone, Consumer<Location> reached) {
        long version = versionOf(file);
        LogListing.Checkpoint checkpoint = listing.checkpointAtOrBefore(version);
        try {
            if (file.location().equals(DeltaLog.commitFile(table, version))) {
                TreeCheckpoint action = listing.hasCommit(version) ? log.checkpointIn(listing, version) : null;
                if (action != null) {
                    reach(action, action.header(), reached);
                }
            } else if (file.size() > 0 && file.location().name().matches("\\d+\\.checkpoint\\..*(parquet|json)")) {
                // A version may have several checkpoints, of which readers take any.
                ActionReader.read(store, new LogFile(0, version, file), List.of("sidecar"), sidecar -> {
                    reached.accept(sidecar(sidecar.text("path")));
                    return true;
                });
                if (checkpoint != null && checkpoint.parts().get(0).location().equals(file.location())) {
                    CheckpointReader reader = new CheckpointReader(store, table, checkpoint);
                    TreeCheckpoint standalone = reader.standalone();
                    if (standalone != null) {
                        reach(standalone, reader.header(), reached);
                    }
                }
            }
        } catch (MalformedAction e) {
            throw DeltaErrors.stateInvalid(table, version, e.problem());
        } catch (FirthException e) {
            if (!mayBeGone || (e.code() != ErrorCode.NOT_FOUND && !e.code().isRefusal())) {
                throw e;
            }
        }
    }

    private void reach(TreeCheckpoint action, Header header, Consumer<Location> reached) {
        metTree = true;
        header.sidecars.forEach(sidecar -> reached.accept(sidecar(sidecar.path())));
        // The dialect bears only on the paths of data files.
        List<Location> manifests = Tree.read(store, table, NO_COLUMNS, Dialect.DELTA_RFC, action.root())
                .manifests();
        manifests.subList(1, manifests.size()).forEach(reached);
        reached.accept(manifests.get(0));
    }

    private Location sidecar(String path) {
        return LogPaths.resolve(table.resolve("_delta_log/_sidecars"), path);
    }

    /** The manifests of commits that died before their put: their footers name a version that another commit has. */
    private List<Location> strays(Set<Location> kept, Set<Location> expired, long before) {
        List<ObjectInfo> files = store.list(table.resolve("metadata"), "");
        if (files.stream()
                .anyMatch(file -> TableRoot.isMetadataName(file.location().name()))) {
            warnings.add(
                    "An Iceberg table shares the folder metadata, so manifests that no version names were left there");
            return List.of();
        }

        List<Location> strays = new ArrayList<>();
        for (ObjectInfo file : files) {
            if (file.modifiedMillis() <= before
                    && !kept.contains(file.location().real())
                    && !expired.contains(file.location())) {
                long version = Tree.writtenFor(store, file);
                if (version >= 0 && version <= listing.latest()) {
                    strays.add(file.location());
                }
            }
        }
        return strays;
    }

    /** What lies outside the table may be another table's. */
    private Deleted delete(Set<Location> files) {
        long count = 0;
        long bytes = 0;
        for (Location file : files) {
            ObjectInfo found = file.isWithin(table) && file.real().isWithin(realTable) ? store.stat(file) : null;
            if (found != null) {
                store.delete(file);
                count++;
                bytes += found.size();
            }
        }
        return new Deleted(count, bytes);
    }

    /** A hint may hold a copy of an action whose tree is now gone. */
    private void moveHint(long floor) {
        TreeCheckpoint action = log.hint().version() < floor ? log.checkpointIn(listing, floor) : null;
        if (action != null) {
            Hint.write(
                    store,
                    table,
                    action,
                    TreeSettings.of(log.snapshot(listing, floor).state()).dialect());
        }
    }

    /** Mirrors then drop their snapshots of the versions that have lost files. */
    private void announceVacuum() {
        try {
            TableHead last = Objects.requireNonNullElse(TableHead.latest(store, table), head);
            WriterFeature.requireWritable(last);
            new Transaction(store, table, last, last.protocol(), last.definition())
                    .commit("VACUUM END", Map.of("status", "COMPLETED"), Map.of());
        } catch (FirthException e) {
            warnings.add("The log has no record that data files were deleted. " + e.getMessage());
        }
    }

    /** Of a commit, a checkpoint, a compacted log or a checksum of one of them, and else -1. */
    private static long versionOf(ObjectInfo file) {
        String name = file.location().name();
        return name.matches("\\.?00\\d{18}\\.(json|crc|checkpoint\\..+|\\d{20}\\.compacted\\.json)(\\.crc)?")
                ? Long.parseLong(name.substring(name.startsWith(".") ? 1 : 0).substring(0, 20))
                : -1;
    }
}
