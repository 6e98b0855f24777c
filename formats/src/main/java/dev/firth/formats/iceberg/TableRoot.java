package dev.firth.formats.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.storage.Location;
import dev.firth.storage.ObjectInfo;
import dev.firth.storage.ObjectStore;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.jspecify.annotations.Nullable;

/** Finds and loads the current metadata of any writer's Iceberg table, given only its folder. */
public final class TableRoot {
    /** Snowflake numbers by the nanosecond. A bare UUID is no number, even where it starts with digits. */
    private static final Pattern NUMBERED =
            Pattern.compile("(?!\\d{8}(?:-\\p{XDigit}{4}){3}-)v?([0-8]?\\d{1,18})[-.].*");

    private TableRoot() {}

    /**
     * A table's newest metadata file.
     *
     * @param certain false where a catalog holds the pointer, so that the newest file may be that of a failed commit
     */
    public record Newest(Location file, boolean certain) {}

    public static boolean isMetadataName(String name) {
        return name.endsWith(".metadata.json") || name.endsWith(".metadata.json.gz");
    }

    /** Null if the folder is no table's root. */
    public static @Nullable Newest newest(ObjectStore store, Location root) {
        MetadataFolder folder = new MetadataFolder(store, root);
        // Before the listing, which then has the hinted file or a later one.
        long hint = folder.hint();
        List<ObjectInfo> files = new ArrayList<>(store.list(folder.location(), ""));
        files.removeIf(file -> !isMetadataName(file.location().name()));
        if (files.isEmpty()) {
            return null;
        }
        files.sort(Comparator.comparingLong(TableRoot::number).reversed());
        ObjectInfo newest = files.get(0);
        ObjectInfo rival =
                files.size() > 1 && number(files.get(1)) == number(newest) ? files.get(1) : successor(store, files);
        if (rival != null) {
            throw IcebergErrors.rivalMetadata(root, List.of(newest.location(), rival.location()));
        } else if (hint > number(newest) && !isByCatalog(newest)) {
            throw IcebergErrors.hintedFileGone(root, folder.file(hint));
        }
        return new Newest(newest.location(), !isByCatalog(newest));
    }

    /**
     * A file with a lower number and a later commit. Numbers start again where a catalog takes a table over, and where
     * a table is made among the remains of a dropped one. Names and file times only tell which files to look into.
     */
    private static @Nullable ObjectInfo successor(ObjectStore store, List<ObjectInfo> descending) {
        ObjectInfo highest = descending.get(0);
        Set<ObjectInfo> suspects = new LinkedHashSet<>();
        descending.stream()
                .filter(file -> isByCatalog(file) != isByCatalog(highest))
                .limit(1)
                .forEach(suspects::add);
        suspects.add(Collections.max(descending, Comparator.comparingLong(ObjectInfo::modifiedMillis)));
        suspects.remove(highest);
        for (ObjectInfo suspect : suspects) {
            TableMetadata first = parseEvenTree(highest.location(), store.read(highest.location()));
            TableMetadata other = parseEvenTree(suspect.location(), store.read(suspect.location()));
            boolean oneSeries =
                    isByCatalog(suspect) == isByCatalog(highest) && Objects.equals(first.uuid(), other.uuid());
            if (!oneSeries && other.lastUpdatedMillis() >= first.lastUpdatedMillis()) {
                return suspect;
            }
        }
        return null;
    }

    private static long number(ObjectInfo file) {
        Matcher name = NUMBERED.matcher(file.location().name());
        return name.matches() ? Long.parseLong(name.group(1)) : 0;
    }

    private static boolean isByCatalog(ObjectInfo file) {
        return !file.location().name().matches("v?\\d+\\..*");
    }

    /** As {@link #parse}, for a caller that also knows what to do with a {@link TreeMirror}. */
    public static TableMetadata parseEvenTree(Location file, byte[] content) {
        try {
            return fromJson(file, new String(json(content), UTF_8));
        } catch (RuntimeException e) {
            throw IcebergErrors.unreadable(file, e);
        }
    }

    /** The library comes first, so that no other table pays for trees. It fails on each of those. */
    static TableMetadata fromJson(Location file, String text) {
        try {
            return TableMetadataParser.fromJson(file.toString(), text);
        } catch (RuntimeException e) {
            TableMetadata tree = TreeMirror.parse(file, text);
            if (tree == null) {
                throw e;
            }
            return tree;
        }
    }

    /** Parses a metadata file, compressed or not. A {@link TreeMirror} is refused by name. */
    public static TableMetadata parse(Location file, byte[] content) {
        return parse(file, file.toString(), content);
    }

    /** With the file's location as another writer spelled it, which later metadata has to repeat. */
    public static TableMetadata parse(Location file, String spelling, byte[] content) {
        try {
            return TableMetadataParser.fromJson(spelling, new String(json(content), UTF_8));
        } catch (RuntimeException e) {
            throw TreeMirror.isTree(content) ? IcebergErrors.treeMirror(file) : IcebergErrors.unreadable(file, e);
        }
    }

    /** The text of a metadata file, compressed or not. */
    public static byte[] json(byte[] content) {
        boolean compressed = content.length > 2 && content[0] == (byte) 0x1F && content[1] == (byte) 0x8B;
        try {
            return compressed ? new GZIPInputStream(new ByteArrayInputStream(content)).readAllBytes() : content;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
