package dev.firth.query;

import dev.firth.formats.delta.DeltaLog;
import dev.firth.formats.delta.LogListing;
import dev.firth.rows.ReadOptions;
import dev.firth.rows.Source;
import dev.firth.rows.lake.DeltaSource;
import dev.firth.rows.lake.IcebergSource;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectInfo;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntToLongFunction;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The states of one table that a query reads. A state that is gone is an error, and never another state. */
final class History {
    private static final Pattern COMMIT = Pattern.compile("\\d{20}\\.json");

    private final RemoteTable table;
    private final IcebergSource latest;
    private final Map<String, Source> pinned = new HashMap<>();

    History(RemoteTable table) {
        this.table = table;
        this.latest = iceberg(null);
    }

    RemoteTable table() {
        return table;
    }

    Source latest() {
        return latest;
    }

    /** Of a mirror, a Delta version. Of any other table, a snapshot's ID. */
    Source version(long version, boolean before) {
        Location delta = table.delta();
        if (delta == null) {
            return snapshot(Long.toString(version), before);
        } else if (!before) {
            return delta(delta, version);
        } else if (version == 0) {
            throw QueryErrors.noPredecessor();
        }
        DeltaLog log = new DeltaLog(table.files(), delta);
        log.requireWritten(log.listLatest(), version);
        return delta(delta, version - 1);
    }

    Source snapshot(String pin, boolean before) {
        IcebergSource source = iceberg(pin);
        Long parent = source.parentSnapshot();
        if (before && parent == null) {
            throw QueryErrors.noPredecessor();
        }
        return before ? iceberg(String.valueOf(parent)) : source;
    }

    /** The state after the last commit up to and including this time. */
    Source time(Instant time) {
        Location delta = table.delta();
        Long found = delta == null ? latest.snapshotAt(time.toEpochMilli()) : versionAt(delta, time.toEpochMilli());
        if (found == null) {
            throw QueryErrors.noVersion(time, "its history starts later");
        }
        return version(found, false);
    }

    private IcebergSource iceberg(@Nullable String pin) {
        return new IcebergSource(table.files(), table.metadata(), table.state(), pin);
    }

    /** The mirror has the recent versions, whose files the overlay knows. */
    private Source delta(Location delta, long version) {
        return pinned.computeIfAbsent(
                Long.toString(version),
                pin -> latest.mirrors(version)
                        ? iceberg("version:" + pin)
                        : new DeltaSource(
                                table.files(), delta, new ReadOptions(pin, null, latest.mirroredZone(), Map.of(), "")));
    }

    /** Commits that state their own time come last, and decide. Earlier ones count by their files' times. */
    private @Nullable Long versionAt(Location delta, long millis) {
        DeltaLog log = new DeltaLog(table.files(), delta);
        List<ObjectInfo> commits = table
                .files()
                .list(DeltaLog.commitFile(delta, 0).parent(), "")
                .stream()
                .filter(file -> COMMIT.matcher(file.location().name()).matches())
                .toList();
        LogListing listing = log.listFrom(0);
        IntToLongFunction stated =
                i -> log.leadingInfo(listing, versionOf(commits.get(i))).inCommitTimestamp();
        int end = commits.size();
        if (end > 0 && stated.applyAsLong(end - 1) >= 0) {
            for (int low = 0; low < end; ) {
                int middle = (low + end) >>> 1;
                if (stated.applyAsLong(middle) <= millis) {
                    low = middle + 1;
                } else {
                    end = middle;
                }
            }
            if (end > 0 && stated.applyAsLong(end - 1) >= 0) {
                return versionOf(commits.get(end - 1));
            }
        }
        Long found = null;
        long time = Long.MIN_VALUE;
        for (ObjectInfo commit : commits.subList(0, end)) {
            // As in Delta, a commit counts as later than the one before it, whatever the clocks said.
            time = Math.max(time + 1, commit.modifiedMillis());
            if (time <= millis) {
                found = versionOf(commit);
            }
        }
        return found;
    }

    private static long versionOf(ObjectInfo commit) {
        return Long.parseLong(commit.location().name().substring(0, 20));
    }
}
