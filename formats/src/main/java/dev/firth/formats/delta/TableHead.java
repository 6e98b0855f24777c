package dev.firth.formats.delta;

import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectInfo;
import dev.firth.storage.ObjectStore;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A version of a table as a writer needs it: every action whole. Loading one holds nothing about files, which are
 * streamed on request.
 */
public final class TableHead {
    static final String ROW_TRACKING_DOMAIN = "delta.rowTracking";

    private final ObjectStore store;
    private final Location table;
    private final DeltaLog log;
    private final LogListing listing;
    private final long version;
    private final List<LogFile> checkpoint = new ArrayList<>();
    private final List<LogFile> commits = new ArrayList<>();

    /** The last of each action that is about no file, by its kind and then by what tells it from others of that kind. */
    private final Map<List<String>, Fields> latest = new LinkedHashMap<>();

    private final Protocol protocol;
    private final TableDefinition definition;
    private final @Nullable String fingerprint;

    private TableHead(ObjectStore store, DeltaLog log, LogListing listing, long version) {
        this.store = store;
        this.table = log.table();
        this.log = log;
        this.listing = listing;
        this.version = version;
        this.fingerprint = log.fingerprint(listing, version);
        LogListing.Checkpoint start = listing.checkpointAtOrBefore(version);
        if (start != null) {
            start.parts().forEach(part -> checkpoint.add(new LogFile(0, start.version(), part)));
        }
        for (long next = start == null ? 0 : start.version() + 1; next <= version; ) {
            LogFile file = listing.fileFrom(next, version);
            if (file == null) {
                throw DeltaErrors.commitMissing(table, next);
            }
            commits.add(file);
            next = file.version() + 1;
        }
        for (LogFile file : Stream.concat(checkpoint.stream(), commits.stream()).toList()) {
            ActionReader.read(
                    store, file, List.of("protocol", "metaData", "txn", "domainMetadata", "sidecar"), action -> {
                        note(action, file);
                        return true;
                    });
        }
        try {
            this.protocol = Protocol.parse(only("protocol"));
            this.definition = TableDefinition.parse(only("metaData"));
        } catch (MalformedAction e) {
            throw DeltaErrors.stateInvalid(table, version, e.problem());
        }
    }

    /** The latest version, or null if the folder has no log. */
    public static @Nullable TableHead latest(ObjectStore store, Location table) {
        DeltaLog log = new DeltaLog(store, table);
        LogListing listing;
        try {
            listing = log.listLatest();
        } catch (FirthException e) {
            if (e.code() == ErrorCode.NOT_A_DELTA_TABLE && store.stat(CheckpointWriter.pointer(table)) == null) {
                return null;
            }
            throw e;
        }
        return new TableHead(store, log, listing, listing.latest());
    }

    static TableHead at(ObjectStore store, Location table, long version) {
        DeltaLog log = new DeltaLog(store, table);
        LogListing listing = log.listLatest();
        return new TableHead(
                store, log, listing.checkpointAtOrBefore(version) == null ? log.listFrom(0) : listing, version);
    }

    public Location table() {
        return table;
    }

    public long version() {
        return version;
    }

    public Protocol protocol() {
        return protocol;
    }

    public TableDefinition definition() {
        return definition;
    }

    public TableState state() {
        return definition.toState(table, version, protocol);
    }

    /** The version of an application's last {@code txn}, or -1. */
    public long transaction(String application) {
        Fields action = latest.get(List.of("txn", application));
        return action == null ? -1 : action.number("version");
    }

    /** A domain's configuration, or null. */
    public @Nullable String domain(String name) {
        Fields action = latest.get(List.of("domainMetadata", name));
        return action == null ? null : action.text("configuration", "");
    }

    /** Passes the live files, the newest first, until the consumer returns false. False if it did. */
    public boolean forEachFile(Predicate<FileEntry> consumer) {
        return replayFiles(false, action -> consumer.test(FileEntry.parse(action)));
    }

    @Nullable
    String fingerprint() {
        return fingerprint;
    }

    /** The time by which Delta travels to this version. */
    long time() {
        return log.time(listing, state(), log.leadingInfo(listing, version));
    }

    Collection<Fields> otherActions() {
        return latest.values();
    }

    /** Passes the last action on each logical file. Memory grows only with the commits since the checkpoint. */
    boolean replayFiles(boolean withRemovals, Predicate<Fields> consumer) {
        List<String> both = List.of("add", "remove");
        List<String> wanted = withRemovals ? both : List.of("add");
        long[] live = {0};
        Predicate<Fields> counting = action -> {
            live[0] += action.owner().equals("add") ? 1 : 0;
            return !wanted.contains(action.owner()) || consumer.test(action);
        };
        Set<FileKey> settled = new HashSet<>();
        for (int i = commits.size() - 1; i >= 0; i--) {
            Map<FileKey, Integer> left = new HashMap<>();
            ActionReader.read(store, commits.get(i), both, action -> left.merge(key(action), 1, Integer::sum) > 0);
            boolean goOn = ActionReader.read(store, commits.get(i), both, action -> {
                FileKey key = key(action);
                boolean last = left.merge(key, -1, Integer::sum) == 0;
                return !last || !settled.add(key) || counting.test(action);
            });
            if (!goOn) {
                return false;
            }
        }
        for (LogFile part : checkpoint) {
            if (!ActionReader.read(
                    store, part, wanted, action -> settled.contains(key(action)) || counting.test(action))) {
                return false;
            }
        }
        log.requireFileCount(listing, version, live[0]);
        return true;
    }

    private FileKey key(Fields action) {
        VectorDescriptor vector =
                action.has("deletionVector") ? VectorDescriptor.parse(action.object("deletionVector")) : null;
        return FileKey.of(VectorDescriptor.id(vector) + " " + LogPaths.resolve(table, action.text("path")));
    }

    private void note(Fields action, LogFile file) {
        switch (action.owner()) {
            case "sidecar" -> {
                Location sidecar = LogPaths.resolve(table.resolve("_delta_log/_sidecars"), action.text("path"));
                checkpoint.add(
                        new LogFile(0, file.version(), new ObjectInfo(sidecar, action.number("sizeInBytes", 0), 0)));
            }
            case "txn" -> latest.put(List.of("txn", action.text("appId")), action);
            case "domainMetadata" ->
                latest.compute(
                        List.of("domainMetadata", action.text("domain")),
                        (key, earlier) -> action.flag("removed", false) ? null : action);
            default -> latest.put(List.of(action.owner()), action);
        }
    }

    private Fields only(String kind) {
        Fields action = latest.get(List.of(kind));
        if (action == null) {
            throw new MalformedAction("its log has no " + kind + " action");
        }
        return action;
    }
}
