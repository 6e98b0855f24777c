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

    private interface Refusal {
        FirthException of(Location table, String format);
    }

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
        descend(root, file, isRead, (table, format) -> AddressErrors.tableAsFiles(root, table, format));
    }

    /** The same for a folder that files are written to. */
    public static void requireNoneInSink(Location sink, Location file) {
        descend(sink, file, folder -> true, (table, format) -> AddressErrors.tableInSink(sink, table, format));
    }

    private static void descend(Location root, Location file, Predicate<Location> isRead, Refusal refusal) {
        Location folder = root;
        for (String name : namesBelow(root, file)) {
            if (!isRead.test(folder) && !(folder.name().equals("metadata") && isRead.test(folder.parent()))) {
                return;
            } else if (DELTA_FOLDERS.contains(name) || VECTOR.matcher(name).matches()) {
                throw refusal.of(folder, "Delta");
            } else if (name.equals(".hoodie")) {
                throw refusal.of(folder, "Hudi");
            } else if (isHidden(name)) {
                return;
            } else if (TableRoot.isMetadataName(name)
                    || (folder.name().equals("metadata") && name.startsWith("snap-") && name.endsWith(".avro"))) {
                throw refusal.of(folder.parent(), "Iceberg");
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
        climbBoth(store, folder, (table, format) -> AddressErrors.tableAsFiles(folder, table, format));
    }

    static void requireNoneAboveSink(ObjectStore store, Location sink) {
        climbBoth(store, sink.parent(), (table, format) -> AddressErrors.sinkInTable(sink, table, format));
    }

    private static void climbBoth(ObjectStore store, Location folder, Refusal refusal) {
        climb(store, folder, refusal);
        if (!folder.real().equals(folder)) {
            climb(store, folder.real(), refusal);
        }
    }

    private static void climb(ObjectStore store, Location folder, Refusal refusal) {
        try {
            Location below = folder;
            for (Location above = folder;
                    above.equals(folder) || !below.name().matches("_[^=]*");
                    above = above.parent()) {
                boolean mayHoldData = above.equals(folder)
                        || below.name().equals("data")
                        || below.name().contains("=");
                if (SourceFormats.isDelta(store, above) || hasEmptyLog(above)) {
                    throw refusal.of(above, "Delta");
                } else if (mayHoldData && TableRoot.newest(store, above) != null) {
                    throw refusal.of(above, "Iceberg");
                } else if (mayHoldData && store.stat(above.resolve(".hoodie/hoodie.properties")) != null) {
                    throw refusal.of(above, "Hudi");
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
