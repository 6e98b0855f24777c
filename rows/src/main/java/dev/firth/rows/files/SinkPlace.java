package dev.firth.rows.files;

import dev.firth.rows.address.TableTraces;
import dev.firth.rows.sink.WriteOptions;
import dev.firth.rows.text.TextFiles;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectInfo;
import dev.firth.storage.ObjectStore;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where a file sink is, and which files are its own.
 *
 * @param prefix the start of its parts' names, or null to take every file of its kind
 * @param extension of its files, in lower case and without that of a compression
 * @param named the compression that the name or the extension asks for
 */
record SinkPlace(
        ObjectStore store,
        Location location,
        String format,
        boolean single,
        @Nullable String prefix,
        String extension,
        TextCompression named) {
    private static final List<String> PARQUET = List.of(".parquet", ".parq", ".pq");

    /**
     * What a listing shows.
     *
     * @param data the sink's files, by their paths below its folder
     * @param others visible files that are not the sink's
     */
    record Listing(NavigableMap<String, ObjectInfo> data, List<String> others) {}

    static SinkPlace of(ObjectStore store, Location location, SinkSettings settings, WriteOptions options) {
        String format = settings.format();
        boolean isFile = store.stat(location) != null;
        boolean isFolder = !isFile
                && (location.isLocal()
                        ? Files.isDirectory(location.toPath())
                        : !store.listFolders(location).isEmpty()
                                || !store.list(location, "").isEmpty());
        boolean parts = settings.mostRows() > 0 || !options.partitionBy().isEmpty() || options.fileBytes() > 0;
        boolean single = settings.flag("single", !parts && !isFolder && (isFile || formatOf(location.name()) != null));
        if (single && (parts || isFolder)) {
            throw settings.invalid("single", "A folder, partitions and a limit on size or rows all mean several files");
        } else if (isFile && !single) {
            throw FileErrors.usage(
                    location + " is a file, and this copy writes a folder of parts",
                    "Name a folder, or delete the file");
        }
        for (String name : List.of("name", "extension")) {
            if (single && settings.has(name)) {
                throw settings.invalid(name, "It names the parts of a folder, and " + location + " is one file");
            }
        }
        String prefix = settings.given().get("name");
        if (prefix != null && !prefix.matches("[^._/\\\\=*\\p{Cntrl}][^/\\\\=*\\p{Cntrl}]{0,59}")) {
            throw settings.invalid("name", "Give up to 60 characters with no /, = or *, and no . or _ at the start");
        }
        String given = settings.text("extension", format);
        if (!given.matches("(\\.?[A-Za-z0-9]{1,16})(\\.[A-Za-z0-9]{1,16}){0,2}")) {
            throw settings.invalid("extension", "Give letters and digits, as in .txt");
        }
        String name = single ? location.name() : given.startsWith(".") ? given : "." + given;
        String told = formatOf(name);
        String extension = extensionOf(name);
        if (told != null && !told.equals(format) && !(extension.equals(".txt") && format.equals("json"))) {
            throw FileErrors.usage(
                    "Readers would take " + name + " for " + told + ", and the sink's format is " + format,
                    "Change the extension or the format");
        }
        return new SinkPlace(store, location, format, single, prefix, extension, TextCompression.ofName(name));
    }

    /** Whether a file is visible, and in the sink's folder itself or in partitions of it. */
    static boolean isDataPath(String path) {
        String[] names = path.split("/", -1);
        for (int i = 0; i < names.length; i++) {
            if (names[i].isEmpty()
                    || TableTraces.isHidden(names[i])
                    || (i < names.length - 1 && names[i].indexOf('=') <= 0)) {
                return false;
            }
        }
        return true;
    }

    /** Only a local store has empty folders, and it deletes no other. A link to one is the user's. */
    static void deleteIfEmpty(ObjectStore store, Location folder) {
        if (folder.isLocal() && Files.isDirectory(folder.toPath(), LinkOption.NOFOLLOW_LINKS)) {
            store.delete(folder);
        }
    }

    Ledger ledger() {
        return single ? new Ledger(store, location.parent(), location.name()) : new Ledger(store, location, null);
    }

    Listing list() {
        Listing listing = new Listing(new TreeMap<>(), new ArrayList<>());
        if (single) {
            ObjectInfo file = store.stat(location);
            if (file != null) {
                listing.data.put(location.name(), file);
            }
            return listing;
        }
        for (ObjectInfo file : store.listTree(location)) {
            TableTraces.requireNoneInSink(location, file.location());
            List<String> names = TableTraces.namesBelow(location, file.location());
            String path = String.join("/", names);
            String name = file.location().name();
            if (isDataPath(path) && owns(name)) {
                listing.data.put(path, file);
            } else if (names.stream().noneMatch(TableTraces::isHidden)) {
                listing.others.add(path);
            }
        }
        return listing;
    }

    /** Whether a file has the extension of data in another format, which a note in plain text has not. */
    boolean isRival(String path) {
        String other = formatOf(path);
        return prefix == null
                && isDataPath(path)
                && other != null
                && !other.equals(format)
                && !extensionOf(path).equals(".txt");
    }

    boolean owns(String name) {
        if (prefix != null && !name.matches(Pattern.quote(prefix) + "-\\d{5,}-\\d{5,}-\\p{XDigit}{16}\\..*")) {
            return false;
        }
        boolean exact = format.equals("csv") || formatOf(extension) == null || extension.equals(".txt");
        return exact ? extensionOf(name).equals(extension) : format.equals(formatOf(name));
    }

    private static @Nullable String formatOf(String name) {
        return PARQUET.stream().anyMatch(name.toLowerCase(Locale.ROOT)::endsWith)
                ? "parquet"
                : TextFiles.formatOf(name);
    }

    private static String extensionOf(String name) {
        String bare = name.substring(
                0, name.length() - TextCompression.ofName(name).extension().length());
        return bare.contains(".") ? bare.substring(bare.lastIndexOf('.')).toLowerCase(Locale.ROOT) : "";
    }
}
