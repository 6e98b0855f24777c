package dev.firth.bridge;

import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.Storage;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The Delta tables under one root. The root is a boundary: no table is mirrored whose log or symbolic links lead out of
 * it. Safe for many threads.
 */
public final class Lake {
    private static final int DEEPEST = 16;

    private final ObjectStore unconfined;
    private final ObjectStore store;
    private final Location root;
    private final @Nullable Location mirrors;

    private Lake(ObjectStore store, Location root, @Nullable Location mirrors) {
        this.unconfined = store;
        this.store = mirrors == null ? Storage.confine(store, root) : Storage.confine(store, root, mirrors);
        this.root = root;
        this.mirrors = mirrors;
    }

    /** Each mirror goes to its table's {@code _iceberg}. Nothing is read yet. */
    public static Lake at(ObjectStore store, Location root) {
        return new Lake(store, root, null);
    }

    /** Each mirror goes to its table's path below another folder. The lake then needs only read access. */
    public Lake to(Location folder) {
        return new Lake(unconfined, root, folder);
    }

    /**
     * What a search found.
     *
     * @param tables paths from the root, in order; the empty one if the root itself is a table
     * @param unsearched why each folder that could not be listed was not, by its path
     */
    public record Contents(List<String> tables, Map<String, FirthException> unsearched) {}

    public Location root() {
        return root;
    }

    /** Null where mirrors lie inside their tables. */
    public @Nullable Location mirrors() {
        return mirrors;
    }

    /** Reaches the lake and its mirrors, and nothing else. */
    public ObjectStore store() {
        return store;
    }

    public Location table(String path) {
        return root.resolve(path);
    }

    public Mirror mirror(String path) {
        Mirror mirror = Mirror.of(store, table(path));
        return mirrors == null ? mirror : mirror.to(mirrors.resolve(path));
    }

    /** Lists folders and no files. It enters no table, no hidden folder and no partition. */
    public Contents search() {
        return search(path -> false);
    }

    /** As {@link #search()}, but a folder that is there is taken for a table, unlisted, if its path passes the test. */
    public Contents search(Predicate<String> isKnown) {
        if (root.isLocal() && !Files.isDirectory(root.toPath())) {
            throw new FirthException(
                    ErrorCode.INVALID_LOCATION, "The lake " + root + " is no folder", "Check the path");
        }
        Contents contents = new Contents(new ArrayList<>(), new TreeMap<>());
        search("", new ArrayList<>(), contents, isKnown);
        FirthException whole = contents.unsearched.get("");
        if (whole != null) {
            throw whole;
        }
        return contents;
    }

    /** Whether a search would find a table at this path. */
    public boolean holds(List<String> names) {
        Location folder = root;
        for (String name : names) {
            List<String> folders = store.listFolders(folder);
            if (folders.contains("_delta_log") || !folders.contains(name) || isPassedOver(folder.resolve(name))) {
                return false;
            }
            folder = folder.resolve(name);
        }
        return names.size() <= DEEPEST && store.listFolders(folder).contains("_delta_log");
    }

    private void search(String path, List<Location> above, Contents contents, Predicate<String> isKnown) {
        Location folder = table(path);
        try {
            List<String> folders = isKnown.test(path) ? List.of("_delta_log") : store.listFolders(folder);
            if (folders.contains("_delta_log")) {
                contents.tables.add(path);
            } else if (above.size() < DEEPEST && !above.contains(folder.real())) {
                above.add(folder.real());
                for (String name : folders) {
                    if (!isPassedOver(folder.resolve(name))) {
                        search(path.isEmpty() ? name : path + "/" + name, above, contents, isKnown);
                    }
                }
                above.remove(above.size() - 1);
            }
        } catch (FirthException e) {
            contents.unsearched.put(path, e);
        }
    }

    private boolean isPassedOver(Location folder) {
        String name = folder.name();
        return name.startsWith("_") || name.startsWith(".") || name.contains("=") || folder.equals(mirrors);
    }
}
