package dev.firth.rows.address;

import dev.firth.formats.iceberg.TableRoot;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Notices that files belong to a table, whose removed files and deleted rows would count if they were read as plain. */
public final class TableTraces {
    /** The log, the change feed and a mirror. */
    private static final List<String> DELTA_FOLDERS = List.of("_delta_log", "_change_data", "_iceberg");

    private static final Pattern VECTOR = Pattern.compile("deletion_vector_[-\\p{XDigit}]{36}\\.bin");

    private TableTraces() {}

    /** Names that start with a dot or an underscore are a writer's own, such as {@code _SUCCESS}. */
    public static boolean isHidden(String name) {
        return name.startsWith(".") || (name.startsWith("_") && !name.contains("="));
    }

    /**
     * Refuses a file below {@code root} that only a table has, even one that has lost its log or its metadata.
     *
     * @param isRead whether some file in a folder, at any depth, is to be read
     */
    public static void requireNone(Location root, Location file, Predicate<Location> isRead) {
        Location folder = root;
        for (String name : namesBelow(root, file)) {
            if (!isRead.test(folder) && !(folder.name().equals("metadata") && isRead.test(folder.parent()))) {
                return;
            } else if (DELTA_FOLDERS.contains(name) || VECTOR.matcher(name).matches()) {
                throw AddressErrors.tableAsFiles(root, folder, "Delta");
            } else if (name.equals(".hoodie")) {
                throw AddressErrors.hudi(folder);
            } else if (isHidden(name)) {
                return;
            } else if (TableRoot.isMetadataName(name)
                    || (folder.name().equals("metadata") && name.startsWith("snap-") && name.endsWith(".avro"))) {
                throw AddressErrors.tableAsFiles(root, folder.parent(), "Iceberg");
            }
            folder = folder.resolve(name);
        }
    }

    public static List<String> namesBelow(Location root, Location file) {
        List<String> names = new ArrayList<>(
                List.of(file.key().substring(root.key().length()).split("/", -1)));
        names.removeIf(String::isEmpty);
        return names;
    }

    /** A folder may be a partition of a table whose root lies above it, or a symbolic link to one. */
    static void requireNoneAbove(ObjectStore store, Location folder) {
        climb(store, folder);
        if (!folder.real().equals(folder)) {
            climb(store, folder.real());
        }
    }

    private static void climb(ObjectStore store, Location folder) {
        try {
            Location below = folder;
            for (Location above = folder;
                    above.equals(folder) || !below.name().matches("_[^=]*");
                    above = above.parent()) {
                boolean mayHoldData = above.equals(folder)
                        || below.name().equals("data")
                        || below.name().contains("=");
                if (SourceFormats.isDelta(store, above) || hasEmptyLog(above)) {
                    throw AddressErrors.tableAsFiles(folder, above, "Delta");
                } else if (mayHoldData && TableRoot.newest(store, above) != null) {
                    throw AddressErrors.tableAsFiles(folder, above, "Iceberg");
                } else if (mayHoldData && store.stat(above.resolve(".hoodie/hoodie.properties")) != null) {
                    throw AddressErrors.hudi(above);
                } else if (above.parent().equals(above)) {
                    return;
                }
                below = above;
            }
        } catch (FirthException e) {
            // What lies beyond the user's reach cannot be checked.
            if (e.code() != ErrorCode.OUTSIDE_ROOT && e.code() != ErrorCode.ACCESS_DENIED) {
                throw e;
            }
        }
    }

    /** A store lists no empty folder. It has just listed this one, so it is within reach. */
    private static boolean hasEmptyLog(Location table) {
        return table.isLocal() && Files.isDirectory(table.resolve("_delta_log").toPath());
    }
}
