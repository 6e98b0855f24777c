package dev.firth.catalog;

import dev.firth.bridge.SyncOptions;
import dev.firth.formats.iceberg.TableRoot;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** Another writer's Iceberg table, found in its files: at one metadata file, or at the newest in its folder. */
final class FilesOrigin implements Origin {
    private final ObjectStore files;
    private final Entry link;
    private final MetadataCache cache;
    private volatile @Nullable LoadedTable known;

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
        LoadedTable last = known;
        LoadedTable present = last == null ? null : cache.at(files, file());
        return last != null && present != null && last.version().equals(present.version()) ? last : null;
    }

    @Override
    public State refresh(UnaryOperator<SyncOptions> once) {
        Location file = file();
        LoadedTable table = cache.at(files, file);
        if (table == null) {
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
        LoadedTable last = known;
        known = table;
        return new State(table, null, last != null && !last.version().equals(table.version()), List.of());
    }

    /** A link that stands still has its file in its entry. */
    @Override
    public LoadedTable published() {
        LoadedTable last = link.optional(Definition.METADATA) == null ? known : ifCurrent();
        return last == null ? refresh(UnaryOperator.identity()).table() : last;
    }

    private Location file() {
        String fixed = link.optional(Definition.METADATA);
        return fixed == null
                ? newest(files, Location.parse(link.required(Definition.LOCATION)))
                : Location.parse(fixed);
    }
}
