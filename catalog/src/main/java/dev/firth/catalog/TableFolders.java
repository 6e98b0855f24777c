package dev.firth.catalog;

import dev.firth.catalog.store.Entry;
import dev.firth.formats.iceberg.MirrorKeys;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.Storage;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** The folders that hold a table's files, which are all that a grant on it reaches. */
final class TableFolders {
    /** The properties that move a table's files out of its location. */
    static final List<String> PATH_PROPERTIES =
            List.of("write.data.path", "write.metadata.path", "write.object-storage.path", "write.folder-storage.path");

    private TableFolders() {}

    /** None lies inside another. {@code file} is the metadata's own, if it has one yet. */
    static List<Location> of(TableMetadata table, @Nullable Location file) {
        List<String> named = new ArrayList<>(List.of(table.location()));
        PATH_PROPERTIES.forEach(key -> named.add(table.property(key, table.location())));
        // Only the server writes a mirror's, and so a table's writer cannot widen its own reach with these.
        if (table.properties().containsKey(MirrorKeys.DELTA_LOCATION)) {
            named.add(0, table.property(MirrorKeys.DELTA_LOCATION, ""));
            named.addAll(Entry.items(table.property(MirrorKeys.OUTSIDE_FOLDERS, "[]")));
        }
        List<Location> all = Stream.concat(
                        named.stream().map(Location::parse),
                        Stream.ofNullable(file).map(Location::parent))
                .distinct()
                .toList();
        return all.stream()
                .filter(folder -> all.stream().noneMatch(other -> !other.equals(folder) && folder.isWithin(other)))
                .toList();
    }

    /** Closing it closes {@code files}, so it is never closed. */
    static ObjectStore confine(ObjectStore files, List<Location> folders) {
        return Storage.confine(files, folders.get(0), folders.toArray(Location[]::new));
    }
}
