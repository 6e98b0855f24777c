package dev.firth.rows.address;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.firth.rows.FileChoice;
import dev.firth.rows.ReadOptions;
import dev.firth.rows.files.PublishedFiles;
import dev.firth.rows.text.TextFiles;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectInfo;
import dev.firth.storage.ObjectStore;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The data files that an address names: one file, those of a folder at any depth, or those that match a pattern.
 *
 * @param root the folder below which folders may name columns, or null if none do
 * @param skipped how many files were left out for their extension
 */
record PlainFiles(String format, @Nullable Location root, List<ObjectInfo> files, int skipped) {
    private static final String PARQUET = "parquet";
    private static final int SNIFFED = 4096;

    /** {@code format} is null to detect it. There are no files only where a choice has left none. */
    static PlainFiles find(ObjectStore store, Location location, @Nullable String format, ReadOptions options) {
        ObjectInfo single = store.stat(location);
        if (single != null) {
            return ofOne(store, single, format, options);
        }
        FileFilter filter = new FileFilter(location, List.of(), options.files());
        List<ObjectInfo> listed = list(store, filter);
        if (listed.isEmpty() && Wildcards.occurIn(location.key())) {
            Location fixed = Wildcards.fixedPart(location);
            filter = new FileFilter(fixed, TableTraces.namesBelow(fixed, location), options.files());
            listed = list(store, filter);
        }
        Location root = filter.root();
        List<ObjectInfo> picked = filter.pick(listed);
        boolean asNamed = format != null ? filter.picksNames() : TextFiles.namesCompression(options);
        PlainFiles found = asNamed && !picked.isEmpty()
                ? new PlainFiles(format != null ? format : textFormat(picked.get(0)), root, picked, 0)
                : choose(store, root, picked, format);
        if (found == null) {
            if (FileFilter.describe(options.files()) == null || !picked.isEmpty() || !exists(store, root, listed)) {
                throw AddressErrors.nothingThere(location, format);
            }
            return new PlainFiles(format != null ? format : "files", root, List.of(), 0);
        } else if (found.format.equals(PARQUET)) {
            TableTraces.requireNoneAbove(store, root);
        }
        return new PlainFiles(found.format, filter.partitionRoot(), found.files, found.skipped);
    }

    /** By the place's name, or else by the files that are there. Null if neither tells. */
    static @Nullable String formatAt(ObjectStore store, Location place) {
        String named = byName(place.name());
        if (named != null) {
            return named;
        }
        ObjectInfo single = store.stat(place);
        if (single != null) {
            return formatOf(store, single);
        }
        List<ObjectInfo> visible = new FileFilter(place, List.of(), FileChoice.ALL).pick(store.listTree(place));
        PlainFiles found = choose(store, place, visible, null);
        return found == null ? null : found.format;
    }

    private static PlainFiles ofOne(ObjectStore store, ObjectInfo file, @Nullable String format, ReadOptions options) {
        String found = format != null ? format : formatOf(store, file);
        if (found == null && !TextFiles.namesCompression(options)) {
            throw AddressErrors.unknownFormat(file.location());
        }
        FileFilter filter = new FileFilter(file.location().parent(), List.of(), options.files());
        filter.requireAll(List.of(file));
        return new PlainFiles(
                found != null ? found : textFormat(file),
                filter.partitionRoot(),
                filter.matches(file) ? List.of(file) : List.of(),
                0);
    }

    private static List<ObjectInfo> list(ObjectStore store, FileFilter filter) {
        Location root = filter.root();
        return PublishedFiles.list(store, root, () -> filter.isDeep() ? store.listTree(root) : store.list(root, ""));
    }

    /** A bucket has no empty folders. A local one has just been listed, and so is within reach. */
    private static boolean exists(ObjectStore store, Location folder, List<ObjectInfo> listed) {
        return !listed.isEmpty()
                || (folder.isLocal()
                        ? Files.isDirectory(folder.toPath())
                        : !store.listFolders(folder).isEmpty());
    }

    /** A file that is taken for CSV is still read as JSON if it holds that. */
    private static String textFormat(ObjectInfo file) {
        String named = TextFiles.formatOf(file.location().name());
        return named != null ? named : "csv";
    }

    private static @Nullable PlainFiles choose(
            ObjectStore store, Location root, List<ObjectInfo> visible, @Nullable String wanted) {
        String format = wanted;
        List<ObjectInfo> chosen = new ArrayList<>();
        for (ObjectInfo file : visible) {
            String named = byName(file.location().name());
            // Engines such as Hive and Trino give their files no extension.
            String own = named != null || file.location().name().contains(".")
                    ? named
                    : wanted != null ? wanted : formatOf(store, file);
            if (wanted == null && (own == null || (format != null && !own.equals(format)))) {
                if (visible.size() == 1) {
                    throw AddressErrors.unknownFormat(file.location());
                }
                ObjectInfo other = visible.get(visible.get(0).equals(file) ? 1 : 0);
                throw AddressErrors.mixedFormats(root, other.location(), file.location());
            }
            format = format == null ? own : format;
            if (own != null && own.equals(format)) {
                chosen.add(file);
            }
        }
        return format == null || chosen.isEmpty()
                ? null
                : new PlainFiles(format, root, chosen, visible.size() - chosen.size());
    }

    static @Nullable String byName(String name) {
        return name.toLowerCase(Locale.ROOT).matches(".*\\.(parquet|parq|pq)") ? PARQUET : TextFiles.formatOf(name);
    }

    private static @Nullable String formatOf(ObjectStore store, ObjectInfo file) {
        String named = byName(file.location().name());
        if (named != null) {
            return named;
        }
        byte[] head = store.read(file.location(), 0, SNIFFED);
        return new String(head, 0, Math.min(4, head.length), US_ASCII).matches("PAR[1E]")
                ? PARQUET
                : TextFiles.sniff(head);
    }
}
