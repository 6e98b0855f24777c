package dev.firth.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.catalog.access.Vault;
import dev.firth.catalog.store.Entry;
import dev.firth.catalog.store.Store;
import dev.firth.formats.iceberg.MirrorKeys;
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
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.view.ViewMetadata;
import org.apache.iceberg.view.ViewMetadataParser;
import org.jspecify.annotations.Nullable;

/** Reads and publishes the metadata of native tables and views: files first, then all their pointers at once. */
record Publisher(Store store, Tree tree, Origins origins, Location warehouse) {
    /** A metadata file that a pointer is to move to. Without content it exists already, or the pointer stays on it. */
    record Draft(Pointer pointer, String location, @Nullable String content, String digest) {
        static Draft unchanged(Pointer pointer) {
            Entry entry = Objects.requireNonNull(pointer.entry());
            return new Draft(pointer, Pointer.metadataOf(entry), null, Pointer.digestOf(entry));
        }
    }

    Pointer pointer(TableIdentifier name, Entry.Kind kind) {
        return store.read(entries -> Pointer.read(entries, tree, name, kind));
    }

    ObjectStore files(@Nullable Entry volume) {
        return origins.files(volume);
    }

    FileIO io(Pointer pointer) {
        return new StoreFileIO(files(pointer.volume()));
    }

    Placement placement(Pointer pointer) {
        Entry volume = pointer.volume();
        return new Placement(pointer, volume == null ? warehouse : Volume.root(volume), files(volume));
    }

    /** Of a pointer that has an entry. */
    TableMetadata table(Pointer pointer) {
        String location = Objects.requireNonNull(pointer.metadata());
        return TableRoot.parse(Location.parse(location), location, committed(pointer, location));
    }

    ViewMetadata view(Pointer pointer) {
        String location = Objects.requireNonNull(pointer.metadata());
        return ViewMetadataParser.fromJson(location, new String(committed(pointer, location), UTF_8));
    }

    /** Refuses a file that is not the metadata of such a thing, or is a mirror's. */
    Draft registration(Pointer pointer, String location) {
        Location file = Location.parse(location);
        byte[] json = TableRoot.json(read(pointer, file));
        if (pointer.kind() == Entry.Kind.VIEW) {
            ViewMetadataParser.fromJson(location, new String(json, UTF_8));
        } else if (TableRoot.parse(file, location, json).properties().containsKey(MirrorKeys.DELTA_LOCATION)) {
            throw CatalogErrors.mirrorAsNative(location);
        }
        return new Draft(pointer, location, null, Vault.digest(json));
    }

    /** Refuses a change that the principal may not make. */
    Draft draft(Pointer pointer, @Nullable TableMetadata before, TableMetadata after) {
        return draft(
                pointer,
                before == null ? null : new Placement.Claim(before.location(), before.properties()),
                new Placement.Claim(after.location(), after.properties()),
                TableMetadataParser.toJson(after));
    }

    Draft draft(Pointer pointer, @Nullable ViewMetadata before, ViewMetadata after) {
        return draft(
                pointer,
                before == null ? null : new Placement.Claim(before.location(), before.properties()),
                new Placement.Claim(after.location(), after.properties()),
                ViewMetadataParser.toJson(after));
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
        List<Runnable> deletions = new ArrayList<>();
        try {
            for (Draft draft : drafts) {
                if (draft.content != null) {
                    Location file = Location.parse(draft.location);
                    ObjectStore files = files(draft.pointer.volume());
                    files.put(file, draft.content.getBytes(UTF_8));
                    deletions.add(() -> files.delete(file));
                }
            }
            store.write(entries -> {
                for (Draft draft : drafts) {
                    draft.pointer.move(entries, draft.location, draft.digest);
                }
                return true;
            });
        } catch (RuntimeException e) {
            if (!(e instanceof FirthException known && known.code() == ErrorCode.PUBLISH_UNKNOWN)) {
                deletions.forEach(Publisher::tidy);
            }
            throw e;
        }
    }

    /** Deletes the metadata files that a table's own settings no longer keep. */
    void dropOldMetadata(Pointer pointer, @Nullable TableMetadata before, TableMetadata after) {
        tidy(() -> CatalogUtil.deleteRemovedMetadataFiles(ownFiles(pointer, after), before, after));
    }

    /** Deletes what a dropped table lists, as far as it lies in the table's folders. */
    void purge(Pointer dropped) {
        tidy(() -> {
            TableMetadata table = table(dropped);
            CatalogUtil.dropTableData(ownFiles(dropped, table), table);
        });
    }

    /** A table's writers may list any file in it, so they must not have the server delete just any. */
    private FileIO ownFiles(Pointer pointer, TableMetadata table) {
        return new StoreFileIO(TableFolders.confine(files(pointer.volume()), TableFolders.of(table, null)));
    }

    private byte[] committed(Pointer pointer, String location) {
        return Pointer.verified(
                Objects.requireNonNull(pointer.entry()), TableRoot.json(read(pointer, Location.parse(location))));
    }

    private byte[] read(Pointer pointer, Location file) {
        try {
            return files(pointer.volume()).read(file);
        } catch (FirthException e) {
            throw e.code() == ErrorCode.NOT_FOUND ? CatalogErrors.noMetadata(file) : e;
        }
    }

    private Draft draft(Pointer pointer, Placement.@Nullable Claim before, Placement.Claim after, String json) {
        store.read(pointer::requireGranted);
        String folder = folder(after.location(), after.properties());
        if (!Location.hasScheme(folder) && !folder.startsWith("/")) {
            throw new IllegalArgumentException("Invalid location, which must be absolute: " + folder);
        }
        placement(pointer).requireAllowed(before, after);
        return new Draft(pointer, folder + "/" + pointer.nextFileName(), json, Vault.digest(json.getBytes(UTF_8)));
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
