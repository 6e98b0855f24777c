package dev.firth.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.formats.iceberg.TableRoot;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.StoreFileIO;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.view.ViewMetadata;
import org.apache.iceberg.view.ViewMetadataParser;
import org.jspecify.annotations.Nullable;

/** Reads and publishes the metadata of native tables and views: files first, then all their pointers at once. */
record Publisher(Store store, ObjectStore files) {
    /** A metadata file that a pointer is to move to. Without content it exists already, or the pointer stays on it. */
    record Draft(Pointer pointer, String location, @Nullable String content) {}

    FileIO io() {
        return new StoreFileIO(files);
    }

    byte[] read(Location file) {
        try {
            return files.read(file);
        } catch (FirthException e) {
            throw e.code() == ErrorCode.NOT_FOUND ? CatalogErrors.noMetadata(file) : e;
        }
    }

    TableMetadata table(String location) {
        Location file = Location.parse(location);
        return TableRoot.parse(file, location, read(file));
    }

    ViewMetadata view(String location) {
        return ViewMetadataParser.fromJson(location, new String(TableRoot.json(read(Location.parse(location))), UTF_8));
    }

    static Draft draft(Pointer pointer, TableMetadata metadata) {
        return draft(pointer, metadata.location(), metadata.properties(), TableMetadataParser.toJson(metadata));
    }

    static Draft draft(Pointer pointer, ViewMetadata metadata) {
        return draft(pointer, metadata.location(), metadata.properties(), ViewMetadataParser.toJson(metadata));
    }

    static String folder(String location, Map<String, String> properties) {
        String given = properties.get(TableProperties.WRITE_METADATA_LOCATION);
        return given == null ? location.replaceFirst("/+$", "") + "/metadata" : given.replaceFirst("/+$", "");
    }

    /** The table as a client will load it once the draft is published. */
    static TableMetadata published(Draft draft) {
        return TableMetadataParser.fromJson(draft.location, Objects.requireNonNull(draft.content));
    }

    /** Moves every pointer or none. Files that lost are deleted, and none is while the outcome is in doubt. */
    void publish(List<Draft> drafts) {
        List<Location> written = new ArrayList<>();
        try {
            for (Draft draft : drafts) {
                if (draft.content != null) {
                    Location file = Location.parse(draft.location);
                    files.put(file, draft.content.getBytes(UTF_8));
                    written.add(file);
                }
            }
            store.write(entries -> {
                for (Draft draft : drafts) {
                    draft.pointer.move(entries, draft.location);
                }
                return true;
            });
        } catch (RuntimeException e) {
            if (!(e instanceof FirthException known && known.code() == ErrorCode.PUBLISH_UNKNOWN)) {
                tidy(() -> written.forEach(files::delete));
            }
            throw e;
        }
    }

    /** Deletes the metadata files that a table's own settings no longer keep. */
    void dropOldMetadata(@Nullable TableMetadata before, TableMetadata after) {
        tidy(() -> CatalogUtil.deleteRemovedMetadataFiles(io(), before, after));
    }

    private static Draft draft(Pointer pointer, String location, Map<String, String> properties, String json) {
        String folder = folder(location, properties);
        if (!Location.hasScheme(folder) && !folder.startsWith("/")) {
            throw new IllegalArgumentException("Invalid location, which must be absolute: " + folder);
        }
        return new Draft(pointer, folder + "/" + pointer.nextFileName(), json);
    }

    /** A file that stays behind is no reason to change a commit's outcome. */
    private static void tidy(Runnable deletion) {
        try {
            deletion.run();
        } catch (RuntimeException e) {
            // It is an orphan, which the table's own maintenance removes.
        }
    }
}
