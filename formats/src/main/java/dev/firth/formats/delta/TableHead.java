package dev.firth.formats.delta;

import dev.firth.formats.parquet.ParquetFile;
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
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A version of a table as a writer needs it: every action whole. Loading one holds nothing about files, which are
 * streamed on request.
 */
public final class TableHead {
    static final String ROW_TRACKING_DOMAIN = "delta.rowTracking";

    private static final List<String> KINDS =
            List.of("protocol", "metaData", "txn", "domainMetadata", "sidecar", "contentRoot");

    private final ObjectStore store;
    private final Location table;
    private final DeltaLog log;
    private final LogListing listing;
    private final long version;
    private final List<LogFile> checkpoint = new ArrayList<>();
    private final List<LogFile> commits;

    /** The last of each action that is about no file, by its kind and then by what tells it from others of that kind. */
    private final Map<List<String>, Fields> latest = new LinkedHashMap<>();

    private final Protocol protocol;
    private final TableDefinition definition;
    private final @Nullable String fingerprint;
    private Segment segment;
    private boolean standalone;
    private @Nullable DeltaSnapshot snapshot;

    private TableHead(ObjectStore store, DeltaLog log, LogListing known, long version) {
        this.segment = Segment.find(log, known, version);
        this.store = store;
        this.table = log.table();
        this.log = log;
        this.listing = segment.listing();
        this.version = version;
        this.fingerprint = log.fingerprint(listing, version);
        this.commits = segment.commits(table);
        LogListing.Checkpoint start = segment.file();
        if (start != null) {
            start.parts().forEach(part -> checkpoint.add(new LogFile(0, start.version(), part)));
        }
        try {
            TreeCheckpoint first = segment.action();
            if (first != null) {
                first.actions().forEach(action -> take(action, first.version()));
            }
            for (LogFile part : List.copyOf(checkpoint)) {
                ActionReader.read(store, part, KINDS, action -> take(action, part.version()));
            }
            List<String> kinds = Stream.concat(KINDS.stream(), Stream.of(TreeCheckpoint.ACTION))
                    .toList();
            for (LogFile commit : commits) {
                ActionReader.read(log, commit, kinds, action -> take(action, commit.version()));
            }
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
            if (e.code() == ErrorCode.NOT_A_DELTA_TABLE && store.stat(Hint.file(table)) == null) {
                return null;
            }
            throw e;
        }
        return new TableHead(store, log, listing, listing.latest());
    }

    /** A version that the log still has. */
    public static TableHead at(ObjectStore store, Location table, long version) {
        DeltaLog log = new DeltaLog(store, table);
        return new TableHead(store, log, log.listLatest(), version);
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

    /** The same version as a reader has it. */
    public DeltaSnapshot snapshot() {
        if (snapshot == null) {
            snapshot = log.snapshot(segment);
        }
        return snapshot;
    }

    /** Null unless the files are listed in a metadata tree. */
    public @Nullable TreeVersion tree() {
        return segment.action() != null || standalone ? snapshot().tree() : null;
    }

    /** Passes the live files until the consumer returns false. False if it did. */
    public boolean forEachFile(Predicate<FileEntry> consumer) {
        return forEachPlaced((file, place) -> consumer.test(file));
    }

    /** As {@link #forEachFile}, with the row of each file that a leaf lists. */
    boolean forEachPlaced(BiPredicate<FileEntry, @Nullable BackReference> consumer) {
        TreeVersion tree = tree();
        return tree == null
                ? replayLog(false, action -> consumer.test(FileEntry.parse(action), null))
                : tree.forEachFile(true, (file, place) -> consumer.test(FileEntry.of(table, file), place));
    }

    @Nullable
    String fingerprint() {
        return fingerprint;
    }

    /** The time by which Delta travels to this version. */
    public long time() {
        return log.time(listing, state(), log.leadingInfo(listing, version));
    }

    Collection<Fields> otherActions() {
        return latest.values();
    }

    /** Passes the last action on each logical file. A tree table keeps no removals. */
    boolean replayFiles(Predicate<Fields> consumer) {
        return tree() == null
                ? replayLog(true, consumer)
                : forEachFile(file -> consumer.test(new Fields("add", file.toAdd(false))));
    }

    /** The newest come first. Memory grows only with the commits since the checkpoint. */
    private boolean replayLog(boolean withRemovals, Predicate<Fields> consumer) {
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

    private boolean take(Fields action, long from) {
        switch (action.owner()) {
            case "sidecar" -> takeSidecar(action, from);
            case "contentRoot" -> standalone = true;
            // A manifest commit logs its other actions too, so only the files have to start anew.
            case TreeCheckpoint.ACTION ->
                segment = segment.from(TreeCheckpoint.parse(table, from, action.get(TreeCheckpoint.ACTION)));
            default -> note(latest, action);
        }
        return true;
    }

    /** A sidecar has files, unless it is a tree's and names another kind of action. */
    private void takeSidecar(Fields action, long from) {
        Location location = LogPaths.resolve(table.resolve("_delta_log/_sidecars"), action.text("path"));
        LogFile sidecar = new LogFile(0, from, new ObjectInfo(location, action.number("sizeInBytes", 0), 0));
        String kind = action.text("type", "");
        if (kind.isEmpty() && segment.action() == null) {
            checkpoint.add(sidecar);
            return;
        }
        int known = latest.size();
        if (kind.equals("txn") || kind.equals("domainMetadata")) {
            ActionReader.read(store, sidecar, List.of(kind), inner -> take(inner, from));
        }
        if (latest.size() == known
                && ParquetFile.open(store, location, sidecar.object().size()).rowCount() > 0) {
            throw new MalformedAction("Firth finds no action of the type '" + kind + "' in its sidecar " + location);
        }
    }

    /** Lets an action that is about no file take the place of the one that it overrules. */
    static void note(Map<List<String>, Fields> latest, Fields action) {
        switch (action.owner()) {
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
