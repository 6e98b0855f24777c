package dev.firth.catalog;

import dev.firth.catalog.access.Vault;
import dev.firth.catalog.store.Entry;
import dev.firth.formats.iceberg.MirrorKeys;
import dev.firth.formats.iceberg.TableRoot;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import java.util.HexFormat;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.jspecify.annotations.Nullable;

/**
 * Where native tables and views keep their files. Each gets a folder of its own. Only an administrator may choose
 * another, since a table's writers get credentials for its folders.
 *
 * @param root the volume's, or the warehouse
 */
record Placement(Pointer pointer, Location root, ObjectStore files) {
    private static final int LONGEST_FOLDER = 60;
    private static final int SUFFIX = 12;

    /** What of a table's or a view's metadata tells where its files go. */
    record Claim(String location, Map<String, String> properties) {}

    /** New each time, so that a table made under a freed name never shares one. */
    Location newFolder() {
        return newFolder(root, pointer.tree().database(), pointer.name());
    }

    static Location newFolder(Location root, Entry database, TableIdentifier name) {
        return Location.parse(stem(root, database, name) + HexFormat.of().formatHex(Vault.random(SUFFIX / 2)));
    }

    static void requireNoMirror(Map<String, String> properties) {
        if (properties.containsKey(MirrorKeys.DELTA_LOCATION)) {
            throw new ForbiddenException("Only a mirror has the property %s", MirrorKeys.DELTA_LOCATION);
        }
    }

    void requireAllowed(@Nullable Claim before, Claim after) {
        requireNoMirror(after.properties);
        if (pointer.tree().principal().administrator()) {
            return;
        }
        if (before == null ? !isNewFolder(after.location) : !before.location.equals(after.location)) {
            throw new ForbiddenException(
                    "Only an administrator may choose the location of %s. Leave it out", pointer.name());
        }
        for (String key : TableFolders.PATH_PROPERTIES) {
            String path = after.properties.get(key);
            if (path != null
                    && (before == null || !path.equals(before.properties.get(key)))
                    && !Location.parse(path).isWithin(Location.parse(after.location))) {
                throw new ForbiddenException("Only an administrator may set %s outside %s", key, after.location);
            }
        }
    }

    /** A staged table has files already, but no metadata file. One that is or was another table's has one. */
    private boolean isNewFolder(String location) {
        return location.matches(Pattern.quote(stem(root, pointer.tree().database(), pointer.name())) + "[0-9a-f]{"
                        + SUFFIX + "}")
                && files.listTree(Location.parse(location)).stream()
                        .noneMatch(
                                file -> TableRoot.isMetadataName(file.location().name()));
    }

    private static String stem(Location root, Entry database, TableIdentifier name) {
        Location folder = root.resolve(folderName(database.name()));
        for (String level : name.namespace().levels()) {
            folder = folder.resolve(folderName(level));
        }
        return folder.resolve(folderName(name.name())) + "-";
    }

    /** It means the same to every reader of paths. With no hyphen, a namespace's folder never looks like a table's. */
    static String folderName(String name) {
        String plain = name.replaceAll("[^A-Za-z0-9_]", "_");
        return plain.substring(0, Math.min(plain.length(), LONGEST_FOLDER));
    }
}
