package dev.firth.catalog;

import dev.firth.bridge.EngineView;
import dev.firth.bridge.Inspection;
import dev.firth.bridge.Mirror;
import dev.firth.bridge.SyncOptions;
import dev.firth.bridge.SyncReport;
import dev.firth.bridge.TreeView;
import dev.firth.formats.delta.DeltaLog;
import dev.firth.formats.iceberg.MetadataFolder;
import dev.firth.formats.iceberg.MirrorKeys;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectInfo;
import dev.firth.storage.ObjectStore;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** A Delta table, served as its mirror, or as the mirror's view where a user has made that a tree. */
final class DeltaOrigin implements Origin {
    private final ObjectStore files;
    private final Location table;
    private final Location root;
    private final @Nullable String pinned;
    private final SyncOptions options;
    private final MetadataCache cache;
    private volatile @Nullable Known known;

    /** A table that is current for as long as each of these places is as it was. */
    private record Known(LoadedTable table, List<Place> places) {}

    private record Place(
            Supplier<@Nullable ObjectInfo> probe, @Nullable ObjectInfo expected) {}

    DeltaOrigin(ObjectStore files, Definition definition, Location root, SyncOptions options, MetadataCache cache) {
        this.files = files;
        this.table = definition.location();
        this.pinned = definition.table().optional(Definition.METADATA);
        this.root = root;
        this.options = options;
        this.cache = cache;
    }

    /**
     * Four looks and no listing. The next commit comes first: log cleanup removes old commits before newer ones, so if
     * the published one is still there afterward, the next was not missed for that reason. Another
     * process may also have published the same version anew, with other settings.
     */
    @Override
    public @Nullable LoadedTable ifCurrent() {
        Known last = known;
        return last != null && last.places.stream().allMatch(place -> Objects.equals(place.probe.get(), place.expected))
                ? last.table
                : null;
    }

    @Override
    public State refresh(UnaryOperator<SyncOptions> once) {
        SyncReport report =
                Mirror.of(files, table).to(root).sync(once.apply(options).forEngines());
        long version = report.deltaVersion();
        Location file = report.metadataLocation();
        Place commit = asItIs(DeltaLog.commitFile(table, version));
        Place metadata = asItIs(file);
        LoadedTable loaded = cache.at(files, file);
        known = null;
        if (loaded == null) {
            throw new FirthException(
                    ErrorCode.PUBLISH_CONTENDED, "The mirror of " + table + " was just removed", "Try again");
        }
        Location next = nextAfter(file);
        // Where the log no longer has the commit, only a sync can tell.
        if (commit.expected != null) {
            known = new Known(
                    loaded, List.of(absent(DeltaLog.commitFile(table, version + 1)), commit, absent(next), metadata));
        }
        return new State(loaded, version, report.published(), report.commits(), report.warnings());
    }

    @Override
    public @Nullable LoadedTable published() {
        if (pinned != null) {
            LoadedTable still = cache.at(files, Location.parse(pinned));
            if (still == null) {
                throw new FirthException(
                        ErrorCode.PIN_UNAVAILABLE,
                        "The table stands at " + pinned + ", which another sync of its mirror has cleaned away",
                        "Run ALTER ICEBERG TABLE ... REFRESH");
            }
            return still;
        }
        LoadedTable newest = newestAt(root);
        return newest != null && cache.isTree(newest) ? newestAt(EngineView.rootOf(root)) : newest;
    }

    private @Nullable LoadedTable newestAt(Location mirror) {
        MetadataFolder folder = new MetadataFolder(files, mirror);
        long version = folder.head().version();
        return version < 1 ? null : cache.at(files, folder.file(version));
    }

    private Location nextAfter(Location file) {
        return new MetadataFolder(files, file.parent().parent()).file(MetadataFolder.versionOf(file.name()) + 1);
    }

    @Override
    public DeltaLog log() {
        return new DeltaLog(files, table);
    }

    @Override
    public boolean isOfTree(LoadedTable published) {
        return TreeView.isOfTree(cache.parsed(published));
    }

    @Override
    public Inspection inspect() {
        return Mirror.of(files, table).to(root).inspect(options);
    }

    @Override
    public Long pending(TableMetadata published) {
        long latest = log().listLatest().latest();
        return Math.max(0, latest - published.propertyAsLong(MirrorKeys.DELTA_VERSION, latest));
    }

    private Place asItIs(Location location) {
        return new Place(files.probe(location), files.stat(location));
    }

    private Place absent(Location location) {
        return new Place(files.probe(location), null);
    }
}
