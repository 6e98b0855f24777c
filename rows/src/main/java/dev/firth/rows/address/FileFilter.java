package dev.firth.rows.address;

import dev.firth.rows.FileChoice;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectInfo;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Picks files below a folder by a user's choice, and by the wildcards of an address.
 *
 * @param pattern the names of the address from its first wildcard on; none if it has no wildcard
 */
record FileFilter(Location root, List<String> pattern, FileChoice choice) {
    /** The first setting that is not the usual one, in a user's words. Null if there is none. */
    static @Nullable String describe(FileChoice choice) {
        if (choice.listed() != null) {
            return "A list of files";
        } else if (choice.names() != null || choice.folders() != null) {
            return "A pattern for " + (choice.names() != null ? "file" : "folder") + " names";
        } else if (choice.prefix() != null) {
            return "A prefix of file names";
        } else if (choice.modifiedFrom() != null || choice.modifiedBefore() != null) {
            return "A window of modification times";
        } else if (!choice.recursive()) {
            return "Leaving out subfolders";
        }
        return choice.partitions() && choice.partitionRoot() == null ? null : "A setting for partition discovery";
    }

    /** Whether files in folders below the root can be picked. */
    boolean isDeep() {
        if (choice.listed() != null) {
            return choice.listed().stream().anyMatch(path -> path.contains("/"));
        }
        return pattern.isEmpty()
                ? choice.recursive() || choice.folders() != null || prefixDepth() > 0
                : pattern.size() > 1 || pattern.contains("**");
    }

    /** Whether the user has said which names are wanted, so that their extensions need not. */
    boolean picksNames() {
        return choice.listed() != null || !namePatterns().isEmpty();
    }

    /** The files that are picked and not hidden. Those of a table are refused. */
    List<ObjectInfo> pick(List<ObjectInfo> listed) {
        requireAll(listed);
        List<ObjectInfo> picked = listed.stream()
                .filter(file -> (choice.listed() != null || isVisible(file)) && matches(file))
                .toList();
        Set<Location> folders = new HashSet<>();
        for (ObjectInfo file : picked) {
            Location folder = file.location().parent();
            while (folder.isWithin(root) && folders.add(folder)) {
                folder = folder.parent();
            }
        }
        boolean all = pattern.isEmpty() && describe(choice) == null;
        for (ObjectInfo file : listed) {
            TableTraces.requireNone(root, file.location(), table -> all || folders.contains(table));
        }
        return picked;
    }

    /** Refuses a list that names any file besides these. */
    void requireAll(List<ObjectInfo> present) {
        if (choice.list() != null && choice.listed() != null) {
            Set<String> missing = new TreeSet<>(choice.listed());
            present.forEach(file -> missing.remove(file.location().below(root)));
            if (!missing.isEmpty()) {
                throw AddressErrors.notAsListed(
                        choice.list(), missing.iterator().next(), root);
            }
        }
    }

    /** The folder below which folders name columns, or null if none do. */
    @Nullable
    Location partitionRoot() {
        String path = choice.partitionRoot();
        if (!choice.partitions() || path == null) {
            return choice.partitions() ? root : null;
        }
        // It may be written as an address is, or from the top of a bucket or a connection.
        Address address = Address.parse(path);
        Location named = address.connection() == null && !path.isEmpty() ? Location.parse(address.path()) : null;
        String ending = "/" + String.join("/", Wildcards.names(address.path()));
        for (Location folder = root; ; folder = folder.parent()) {
            if (folder.equals(named) || ("/" + folder.key()).endsWith(ending)) {
                return folder;
            } else if (folder.key().isEmpty()) {
                throw AddressErrors.partitionRootElsewhere(path, root);
            }
        }
    }

    /** Whether a file passes, hidden or not. */
    boolean matches(ObjectInfo file) {
        List<String> path = TableTraces.namesBelow(root, file.location());
        Instant modified = Instant.ofEpochMilli(file.modifiedMillis());
        return (pattern.isEmpty() || Wildcards.matches(pattern, path))
                && (choice.listed() == null || choice.listed().contains(String.join("/", path)))
                && picksFolder(path.subList(0, path.size() - 1))
                && (choice.names() == null
                        || Wildcards.matches(choice.names(), file.location().name()))
                && (choice.prefix() == null || String.join("/", path).startsWith(choice.prefix()))
                && (choice.modifiedFrom() == null || !modified.isBefore(choice.modifiedFrom()))
                && (choice.modifiedBefore() == null || modified.isBefore(choice.modifiedBefore()));
    }

    /** A pattern that itself starts as hidden names do asks for such files. */
    private boolean isVisible(ObjectInfo file) {
        return TableTraces.namesBelow(root, file.location().parent()).stream().noneMatch(TableTraces::isHidden)
                && (!TableTraces.isHidden(file.location().name())
                        || namePatterns().stream().anyMatch(TableTraces::isHidden));
    }

    private boolean picksFolder(List<String> folders) {
        if (choice.folders() == null) {
            return choice.recursive()
                    || choice.listed() != null
                    || !pattern.isEmpty()
                    || folders.size() == prefixDepth();
        }
        List<String> wanted = new ArrayList<>(Wildcards.names(choice.folders()));
        if (choice.recursive()) {
            wanted.add("**");
        }
        return Wildcards.matches(wanted, folders);
    }

    private long prefixDepth() {
        return choice.prefix() == null
                ? 0
                : choice.prefix().chars().filter(letter -> letter == '/').count();
    }

    private List<String> namePatterns() {
        List<String> patterns = new ArrayList<>();
        if (choice.names() != null) {
            patterns.add(choice.names());
        }
        if (!pattern.isEmpty() && !pattern.get(pattern.size() - 1).equals("**")) {
            patterns.add(pattern.get(pattern.size() - 1));
        }
        return patterns;
    }
}
