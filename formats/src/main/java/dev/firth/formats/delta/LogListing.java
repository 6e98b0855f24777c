package dev.firth.formats.delta;

import dev.firth.storage.Location;
import dev.firth.storage.ObjectInfo;
import dev.firth.storage.ObjectStore;
import io.delta.kernel.internal.checkpoints.CheckpointInstance;
import io.delta.kernel.internal.checkpoints.Checkpointer;
import io.delta.kernel.internal.util.FileNames;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The files of a log from some version on, as they were at one moment. */
public final class LogListing {
    private static final int VERSION_DIGITS = 20;

    private final long from;
    private final NavigableMap<Long, LogFile> commits = new TreeMap<>();
    private final NavigableMap<Long, List<ObjectInfo>> checkpointFiles = new TreeMap<>();
    private final List<LogFile> compactions = new ArrayList<>();
    private final Map<Long, ObjectInfo> checksums = new HashMap<>();

    private LogListing(long from) {
        this.from = from;
    }

    static LogListing of(ObjectStore store, Location log, long from) {
        LogListing listing = new LogListing(from);
        for (ObjectInfo object : store.list(log, pad(from))) {
            listing.add(object);
        }
        // A listing that runs beside a writer can show a commit and miss the one before it.
        long next = listing.commits.isEmpty() ? 0 : listing.commits.firstKey();
        for (; !listing.commits.isEmpty() && next < listing.commits.lastKey(); next++) {
            if (!listing.commits.containsKey(next)) {
                ObjectInfo missed = store.stat(log.resolve(pad(next) + ".json"));
                if (missed != null) {
                    listing.add(missed);
                } else {
                    next = listing.commits.tailMap(next, false).firstKey();
                }
            }
        }
        return listing;
    }

    /** The newest version, or -1 if nothing was listed. */
    public long latest() {
        Checkpoint checkpoint = checkpointAtOrBefore(Long.MAX_VALUE - 1);
        return Math.max(commits.isEmpty() ? -1 : commits.lastKey(), checkpoint == null ? -1 : checkpoint.version());
    }

    public boolean hasCommit(long version) {
        return commits.containsKey(version);
    }

    /** Of the commit files, in ascending order. */
    public List<Long> commitVersions() {
        return List.copyOf(commits.keySet());
    }

    long from() {
        return from;
    }

    /** The files of the commits from {@code first} to {@code last}, both included. A gap is refused. */
    List<LogFile> files(Location table, long first, long last) {
        List<LogFile> files = new ArrayList<>();
        for (long version = first; version <= last; ) {
            LogFile file = fileFrom(version, last);
            if (file == null) {
                throw DeltaErrors.commitMissing(table, version);
            }
            files.add(file);
            version = file.version() + 1;
        }
        return files;
    }

    Collection<LogFile> commitsFrom(long version) {
        return commits.tailMap(version, true).values();
    }

    boolean hasGap(long first, long last) {
        return first <= last && commits.subMap(first, true, last, true).size() <= last - first;
    }

    /** The first version at or after the given one that has a complete checkpoint, or -1. */
    public long checkpointAtOrAfter(long version) {
        for (long candidate : checkpointFiles.tailMap(version, true).keySet()) {
            if (checkpointAt(candidate) != null) {
                return candidate;
            }
        }
        return -1;
    }

    /** The files of one complete checkpoint. */
    record Checkpoint(long version, List<ObjectInfo> parts) {}

    @Nullable
    Checkpoint checkpointAtOrBefore(long version) {
        for (long candidate : checkpointFiles.headMap(version, true).descendingKeySet()) {
            Checkpoint checkpoint = checkpointAt(candidate);
            if (checkpoint != null) {
                return checkpoint;
            }
        }
        return null;
    }

    boolean isWhole() {
        return from == 0;
    }

    @Nullable
    LogFile commit(long version) {
        return commits.get(version);
    }

    /** The commit of {@code version}, or else a compacted log that starts there and ends by {@code last}. */
    private @Nullable LogFile fileFrom(long version, long last) {
        for (LogFile compaction : compactions) {
            if (compaction.firstVersion() == version
                    && compaction.version() <= last
                    && hasGap(version, compaction.version())) {
                return compaction;
            }
        }
        return commit(version);
    }

    @Nullable
    ObjectInfo checksum(long version) {
        return checksums.get(version);
    }

    /** A version's file time, forced upward as Delta does where a commit is no later than the one before. */
    public long fileTime(long version) {
        long time = Long.MIN_VALUE;
        for (LogFile commit : commits.headMap(version, true).values()) {
            time = Math.max(time + 1, commit.object().modifiedMillis());
        }
        Checkpoint checkpoint = hasCommit(version) ? null : checkpointAtOrBefore(version);
        return checkpoint == null
                ? time
                : Math.max(time, checkpoint.parts().get(0).modifiedMillis());
    }

    private @Nullable Checkpoint checkpointAt(long version) {
        List<ObjectInfo> files = checkpointFiles.getOrDefault(version, List.of());
        List<CheckpointInstance> instances = new ArrayList<>();
        for (ObjectInfo file : files) {
            instances.add(new CheckpointInstance(file.location().name()));
        }
        CheckpointInstance chosen = Checkpointer.getLatestCompleteCheckpointFromList(
                        instances, CheckpointInstance.MAX_VALUE)
                .orElse(null);
        if (chosen == null) {
            return null;
        }
        List<ObjectInfo> parts = new ArrayList<>();
        for (int i = 0; i < files.size(); i++) {
            if (instances.get(i).equals(chosen)) {
                parts.add(files.get(i));
            }
        }
        return new Checkpoint(version, parts);
    }

    private void add(ObjectInfo object) {
        String name = object.location().name();
        long version = number(name, 0);
        if (version < 0) {
            return;
        }
        String suffix = name.substring(VERSION_DIGITS);
        if (suffix.equals(".json")) {
            commits.put(version, new LogFile(version, version, object));
        } else if (suffix.equals(".crc")) {
            checksums.put(version, object);
        } else if (suffix.endsWith(".compacted.json") && number(suffix, 1) >= version) {
            compactions.add(new LogFile(version, number(suffix, 1), object));
        } else if (object.size() > 0
                && (FileNames.isClassicCheckpointFile(name)
                        || FileNames.isMultiPartCheckpointFile(name)
                        || FileNames.isV2CheckpointFile(name))) {
            // An empty checkpoint is one whose writer has not finished.
            checkpointFiles
                    .computeIfAbsent(version, absent -> new ArrayList<>())
                    .add(object);
        }
    }

    private static long number(String name, int start) {
        if (name.length() <= start + VERSION_DIGITS || !name.startsWith("00", start)) {
            return -1;
        }
        long number = 0;
        for (int i = start; i < start + VERSION_DIGITS; i++) {
            char digit = name.charAt(i);
            if (digit < '0' || digit > '9') {
                return -1;
            }
            number = number * 10 + (digit - '0');
        }
        return number;
    }

    static String pad(long version) {
        String digits = Long.toString(version);
        return "0".repeat(VERSION_DIGITS - digits.length()) + digits;
    }
}
