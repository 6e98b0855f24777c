package dev.firth.catalog;

import dev.firth.bridge.Mirror;
import dev.firth.bridge.SyncOptions;
import dev.firth.bridge.SyncReport;
import dev.firth.formats.delta.DeltaLog;
import dev.firth.formats.iceberg.MetadataFolder;
import dev.firth.formats.iceberg.MirrorKeys;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectInfo;
import dev.firth.storage.ObjectStore;
import java.util.function.UnaryOperator;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** A Delta table, served as its mirror. */
final class DeltaOrigin implements Origin {
    private final ObjectStore files;
    private final Location table;
    private final Location root;
    private final @Nullable String pinned;
    private final SyncOptions options;
    private final MetadataCache cache;
    private volatile @Nullable Known known;

    /** {@code commit} is the log's file of the version that was published, and absent where the log no longer has it. */
    private record Known(
            long version, Location metadata, @Nullable ObjectInfo commit) {}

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
        return last != null
                        && last.commit != null
                        && files.stat(DeltaLog.commitFile(table, last.version + 1)) == null
                        && last.commit.equals(files.stat(last.commit.location()))
                        && !new MetadataFolder(files, root).exists(MetadataFolder.versionOf(last.metadata.name()) + 1)
                ? cache.at(files, last.metadata)
                : null;
    }

    @Override
    public State refresh(UnaryOperator<SyncOptions> once) {
        SyncReport report = Mirror.of(files, table).to(root).sync(once.apply(options));
        long version = report.deltaVersion();
        known = new Known(version, report.metadataLocation(), files.stat(DeltaLog.commitFile(table, version)));
        LoadedTable loaded = cache.at(files, report.metadataLocation());
        if (loaded == null) {
            throw new FirthException(
                    ErrorCode.PUBLISH_CONTENDED, "The mirror of " + table + " was just removed", "Try again");
        }
        return new State(loaded, version, report.published(), report.warnings());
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
        MetadataFolder folder = new MetadataFolder(files, root);
        long version = folder.head().version();
        return version < 1 ? null : cache.at(files, folder.file(version));
    }

    @Override
    public Long pending(TableMetadata published) {
        long latest = new DeltaLog(files, table).listLatest().latest();
        return Math.max(0, latest - published.propertyAsLong(MirrorKeys.DELTA_VERSION, latest));
    }
}
