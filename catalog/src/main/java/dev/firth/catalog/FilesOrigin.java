package dev.firth.catalog;

import dev.firth.bridge.EngineView;
import dev.firth.bridge.Inspection;
import dev.firth.bridge.SyncOptions;
import dev.firth.catalog.store.Entry;
import dev.firth.formats.iceberg.TableRoot;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import java.util.function.UnaryOperator;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** Another writer's Iceberg table, found in its files: at one metadata file, or at the newest in its folder. A mirror that is a tree is served as its view. */
final class FilesOrigin implements Origin {
    private final ObjectStore files;
    private final Entry link;
    private final MetadataCache cache;
    private volatile @Nullable Known known;

    /** {@code source} is the version of the linked file, which is not that of {@code table} if that is a view. */
    private record Known(String source, LoadedTable table) {}

    FilesOrigin(ObjectStore files, Entry link, MetadataCache cache) {
        this.files = files;
        this.link = link;
        this.cache = cache;
    }

    static Location newest(ObjectStore files, Location root) {
        TableRoot.Newest newest = TableRoot.newest(files, root);
        if (newest == null) {
            throw new FirthException(
                    ErrorCode.NOT_A_TABLE,
                    root + " holds no Iceberg metadata",
                    "Give the folder that holds the table's folder 'metadata'");
        } else if (!newest.certain()) {
            throw new FirthException(
                    ErrorCode.USAGE,
                    "A catalog writes the table at " + root + ", so its newest file may be that of a failed commit",
                    "Name the current file, with METADATA_FILE_PATH = 'PATH' or REFRESH 'PATH'");
        }
        return newest.file();
    }

    @Override
    public @Nullable LoadedTable ifCurrent() {
        Known last = known;
        LoadedTable present = last == null ? null : cache.at(files, file());
        if (last == null || present == null || !last.source.equals(present.version())) {
            return null;
        }
        boolean isView = !last.source.equals(last.table.version());
        return isView && files.stat(Location.parse(last.table.location())) == null ? null : last.table;
    }

    @Override
    public State refresh(UnaryOperator<SyncOptions> once) {
        Location file = file();
        LoadedTable source = cache.at(files, file);
        LoadedTable table = source != null && cache.isTree(source)
                ? cache.at(files, EngineView.of(files, file, link.optional(Definition.METADATA) == null))
                : source;
        if (source == null || table == null) {
            throw new FirthException(
                    ErrorCode.MISSING_FILE,
                    "The metadata file " + file + " does not exist",
                    "Name the table's current one, from the volume's root");
        }
        TableMetadata metadata = table.parse();
        TableFolders.of(metadata, file).forEach(files::requireReachable);
        String uuid = link.optional(Definition.TABLE_UUID);
        if (uuid != null && !uuid.equals(Definition.uuidOf(metadata))) {
            throw new FirthException(
                    ErrorCode.TABLE_REPLACED,
                    file + " is the metadata of another table than the one that was linked",
                    "If that one is meant, link it with CREATE OR REPLACE ICEBERG TABLE");
        }
        Known last = known;
        known = new Known(source.version(), table);
        return new State(table, last != null && !last.table.version().equals(table.version()));
    }

    /** A link that stands still has its file in its entry. */
    @Override
    public LoadedTable published() {
        Known seen = known;
        LoadedTable last = link.optional(Definition.METADATA) != null ? ifCurrent() : seen == null ? null : seen.table;
        return last == null ? refresh(UnaryOperator.identity()).table() : last;
    }

    @Override
    public Inspection inspect() {
        return Inspection.ofIceberg(files, file());
    }

    private Location file() {
        String fixed = link.optional(Definition.METADATA);
        return fixed == null
                ? newest(files, Location.parse(link.required(Definition.LOCATION)))
                : Location.parse(fixed);
    }
}
