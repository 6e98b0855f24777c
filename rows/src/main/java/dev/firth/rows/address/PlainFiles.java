package dev.firth.rows.address;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.firth.rows.text.TextFiles;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectInfo;
import dev.firth.storage.ObjectStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The data files that an address names: one file, those of a folder at any depth, or those that match a pattern.
 *
 * @param root the folder below which folders may name columns
 * @param skipped how many files were left out for their extension
 */
record PlainFiles(String format, Location root, List<ObjectInfo> files, int skipped) {
    private static final String PARQUET = "parquet";
    private static final int SNIFFED = 4096;

    /** {@code format} is null to detect it. */
    static PlainFiles find(ObjectStore store, Location location, @Nullable String format) {
        ObjectInfo single = store.stat(location);
        if (single != null) {
            String found = format != null ? format : formatOf(store, single);
            if (found == null) {
                throw AddressErrors.unknownFormat(location);
            }
            return new PlainFiles(found, location.parent(), List.of(single), 0);
        }
        List<ObjectInfo> all = store.listTree(location);
        boolean pattern = all.isEmpty() && location.name().contains("*");
        Location root = pattern ? location.parent() : location;
        if (pattern) {
            all = new ArrayList<>(store.list(root, ""));
            all.removeIf(file -> !matches(location.name(), file.location().name()));
        }
        PlainFiles found = choose(store, root, visible(root, all), format);
        if (found == null) {
            throw AddressErrors.nothingThere(location, format);
        } else if (found.format.equals(PARQUET)) {
            TableTraces.requireNoneAbove(store, root);
        }
        return found;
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
        PlainFiles found = choose(store, place, visible(place, store.listTree(place)), null);
        return found == null ? null : found.format;
    }

    /** In the pattern, a star is any text. */
    static boolean matches(String pattern, String name) {
        return name.matches(Pattern.quote(pattern).replace("*", "\\E.*\\Q"));
    }

    private static List<ObjectInfo> visible(Location root, List<ObjectInfo> all) {
        List<ObjectInfo> files = new ArrayList<>();
        for (ObjectInfo file : all) {
            TableTraces.requireNone(root, file.location());
            if (TableTraces.namesBelow(root, file.location()).stream().noneMatch(TableTraces::isHidden)) {
                files.add(file);
            }
        }
        return files;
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

    private static @Nullable String byName(String name) {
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
