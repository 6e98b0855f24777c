package dev.firth.formats.delta;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.firth.formats.Json;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectInfo;
import dev.firth.storage.ObjectStore;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads one table's log, and never writes to it. It keeps small commits in memory, so it serves one run on one thread. */
public final class DeltaLog {
    private static final int LARGEST_KEPT_COMMIT = 1 << 20;
    private static final int KEPT_BYTES = 16 << 20;
    private static final int FINGERPRINT_BYTES = 8 << 10;

    private final ObjectStore store;
    private final Location table;
    private final Location folder;
    private final Map<Long, byte[]> kept = new LinkedHashMap<>();
    private long keptBytes;
    private Hint hint = Hint.ABSENT;

    public DeltaLog(ObjectStore store, Location table) {
        this.store = store;
        this.table = table;
        this.folder = table.resolve("_delta_log");
    }

    /** Where a table's commit of a version is, or will be. */
    public static Location commitFile(Location table, long version) {
        return table.resolve("_delta_log").resolve(LogListing.pad(version) + ".json");
    }

    public Location table() {
        return table;
    }

    /** Whether the folder has a log at all, sound or not. */
    public boolean exists() {
        return store.stat(Hint.file(table)) != null || !store.list(folder, "").isEmpty();
    }

    /** When a commit's file was written, by the store's clock, or null if there is none. */
    public @Nullable Instant writtenAt(long version) {
        ObjectInfo commit = store.stat(commitFile(table, version));
        return commit == null ? null : Instant.ofEpochMilli(commit.modifiedMillis());
    }

    /** Lists from the given version on. The listing may be empty. */
    public LogListing listFrom(long version) {
        return LogListing.of(store, folder, version);
    }

    /** Lists enough to load the latest version, and refuses a folder that is no Delta table. */
    public LogListing listLatest() {
        hint = Hint.read(store, table);
        LogListing listing = listFrom(Math.max(hint.version(), 0));
        if (!listing.isWhole()
                && (hint.isTree() ? listing.latest() : listing.checkpointAtOrAfter(hint.version())) < 0) {
            listing = listFrom(0);
        }
        if (listing.latest() < 0) {
            throw DeltaErrors.notATable(table);
        }
        return listing;
    }

    /** Refuses a version that is still to come. */
    public void requireWritten(LogListing listing, long version) {
        if (version > listing.latest()) {
            throw DeltaErrors.versionNotYetWritten(table, version, listing.latest());
        }
    }

    /** Loads a version. The listing saves another if it reaches back far enough. */
    public DeltaSnapshot snapshot(LogListing known, long version) {
        return snapshot(Segment.find(this, known, version));
    }

    DeltaSnapshot snapshot(Segment segment) {
        CommitRange tail = new CommitRange(this, null, segment.commits(table));
        Segment later = segment.from(tail.checkpoint());
        return later.start() > segment.start() ? snapshot(later) : new DeltaSnapshot(this, segment, tail);
    }

    /** A version at or after the given one that can be loaded without the commits before it, or -1. */
    public long checkpointAtOrAfter(LogListing listing, long version) {
        long file = listing.checkpointAtOrAfter(version);
        if (file >= 0) {
            return file;
        }
        for (LogFile commit : listing.commitsFrom(version)) {
            try {
                TreeCheckpoint action = checkpointIn(listing, commit.version());
                if (action != null
                        && action.version() >= version
                        && !listing.hasGap(action.version() + 1, commit.version())) {
                    return commit.version();
                }
            } catch (FirthException e) {
                // A damaged commit is one reason to ask.
                if (e.code() != ErrorCode.CORRUPT_LOG) {
                    throw e;
                }
            }
        }
        return -1;
    }

    /** Reads the commits from {@code first} to {@code last}, both included, and refuses a gap. */
    public CommitRange commits(LogListing listing, long first, long last) {
        return new CommitRange(this, listing, listing.files(table, first, last));
    }

    /** Passes the location of each {@code remove} in one commit, if its file exists. */
    public void forEachRemoved(LogListing listing, long version, Consumer<Location> action) {
        LogFile commit = listing.commit(version);
        if (commit == null) {
            return;
        }
        readChanges(listing, commit, new JsonActions.Visitor() {
            @Override
            public boolean wantsDetails() {
                return false;
            }

            @Override
            public void file(AddFile file, boolean added, boolean dataChange) {
                if (!added) {
                    action.accept(file.location());
                }
            }
        });
    }

    /** What a commit says of itself on its first line, where the protocol puts an in-commit timestamp. */
    public CommitInfo leadingInfo(LogListing listing, long version) {
        LogFile commit = listing.commit(version);
        if (commit == null) {
            return CommitInfo.ABSENT;
        }
        try (InputStream content = open(commit);
                JsonParser parser = Json.FACTORY.createParser(content)) {
            boolean leads = parser.nextToken() == JsonToken.START_OBJECT
                    && "commitInfo".equals(parser.nextFieldName())
                    && parser.nextToken() == JsonToken.START_OBJECT;
            return leads ? CommitInfo.parse(Fields.of("commitInfo", Json.read(parser))) : CommitInfo.ABSENT;
        } catch (IOException e) {
            return CommitInfo.ABSENT;
        }
    }

    /** The time by which Delta travels to a version, in milliseconds. */
    public long time(LogListing listing, TableState state, CommitInfo info) {
        return state.isTimedBy(info) ? info.inCommitTimestamp() : listing.fileTime(state.version());
    }

    /**
     * Tells one commit from any other that a replaced table could have at the same version, by its size and its start,
     * which holds its time and transaction ID. Null if the commit file is gone.
     */
    public @Nullable String fingerprint(LogListing listing, long version) {
        LogFile commit = listing.commit(version);
        if (commit == null) {
            return null;
        }
        byte[] whole = kept.get(version);
        byte[] start = whole == null
                ? store.read(commit.object().location(), 0, FINGERPRINT_BYTES)
                : Arrays.copyOf(whole, Math.min(whole.length, FINGERPRINT_BYTES));
        return commit.object().size() + "-" + FileKey.of(start);
    }

    /** Holds a count of files against the version's checksum file, if there is one. It exposes a commit cut short. */
    public void requireFileCount(LogListing listing, long version, long files) {
        ObjectInfo checksum = listing.checksum(version);
        long expected = checksum == null ? -1 : number(checksum.location(), "numFiles");
        if (expected >= 0 && expected != files) {
            throw DeltaErrors.stateInvalid(
                    table,
                    version,
                    "its log lists " + files + " files and its checksum file counts " + expected
                            + ", so a commit or checkpoint has lost actions");
        }
    }

    ObjectStore store() {
        return store;
    }

    /** As the last {@link #listLatest} found it. */
    Hint hint() {
        return hint;
    }

    /** Whether a commit is read only once, however often it is opened. */
    boolean keeps(LogListing listing, long version) {
        LogFile commit = listing.commit(version);
        return commit != null && commit.object().size() <= LARGEST_KEPT_COMMIT;
    }

    /** Null if the commit has no such action, or is gone. */
    @Nullable
    TreeCheckpoint checkpointIn(LogListing listing, long version) {
        LogFile commit = listing.commit(version);
        @Nullable TreeCheckpoint[] found = {null};
        if (commit != null) {
            ActionReader.read(this, commit, List.of(TreeCheckpoint.ACTION), action -> {
                found[0] = TreeCheckpoint.parse(table, version, action.get(TreeCheckpoint.ACTION));
                return false;
            });
        }
        return found[0];
    }

    /** As {@link #read}, and then the file actions that a manifest commit left out. */
    JsonActions.Summary readChanges(LogListing listing, LogFile file, JsonActions.Visitor visitor) {
        JsonActions.Summary summary = read(file, visitor);
        if (UnloggedFiles.mayBeIn(file, summary)) {
            UnloggedFiles.replay(this, listing, file, summary, visitor);
        }
        return summary;
    }

    JsonActions.Summary read(LogFile file, JsonActions.Visitor visitor) {
        try {
            return JsonActions.read(open(file), table, file.version(), visitor);
        } catch (MalformedAction e) {
            throw DeltaErrors.commitCorrupt(file.object().location(), file.version(), e.problem(), e);
        }
    }

    synchronized InputStream open(LogFile file) {
        ObjectInfo object = file.object();
        try {
            // Only the listed bytes are read, so that every pass and the fingerprint see the same content.
            if (object.size() > LARGEST_KEPT_COMMIT || file.firstVersion() != file.version()) {
                return store.open(object.location(), 0, object.size());
            }
            byte[] content = kept.get(file.version());
            if (content == null) {
                content = object.size() == 0 ? new byte[0] : store.read(object.location(), 0, object.size());
                keep(file.version(), content);
            }
            return new ByteArrayInputStream(content);
        } catch (FirthException e) {
            throw e.code() == ErrorCode.NOT_FOUND ? DeltaErrors.commitMissing(table, file.version()) : e;
        }
    }

    private void keep(long version, byte[] content) {
        kept.put(version, content);
        keptBytes += content.length;
        for (Iterator<byte[]> oldest = kept.values().iterator(); keptBytes > KEPT_BYTES; oldest.remove()) {
            keptBytes -= oldest.next().length;
        }
    }

    /** A top-level number of an optional JSON file, or -1 if the file is absent or unreadable. */
    private long number(Location file, String field) {
        try (InputStream content = store.open(file, 0, ObjectStore.TO_END);
                JsonParser parser = Json.FACTORY.createParser(content)) {
            parser.nextToken();
            for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
                if (parser.nextToken() == JsonToken.VALUE_NUMBER_INT && name.equals(field)) {
                    return parser.getLongValue();
                }
                parser.skipChildren();
            }
            return -1;
        } catch (IOException e) {
            return -1;
        } catch (FirthException e) {
            if (e.code() != ErrorCode.NOT_FOUND) {
                throw e;
            }
            return -1;
        }
    }
}
