package dev.firth.formats.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.storage.Location;
import dev.firth.storage.ObjectInfo;
import dev.firth.storage.ObjectStore;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.jspecify.annotations.Nullable;

/** Finds and loads the current metadata of any writer's Iceberg table, given only its folder. */
public final class TableRoot {
    private static final Pattern NUMBERED = Pattern.compile("v?(\\d{1,18})(-.*)?(\\.gz)?\\.metadata\\.json(\\.gz)?");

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
        MetadataFolder.Head head = folder.head();
        if (head.hinted() && !folder.hasCompressed(head.version() + 1)) {
            return new Newest(folder.file(head.version()), true);
        }
        List<Location> newest = new ArrayList<>();
        long highest = -1;
        for (ObjectInfo object : store.list(folder.location(), "")) {
            Matcher name = NUMBERED.matcher(object.location().name());
            long number = name.matches() ? Long.parseLong(name.group(1)) : -1;
            if (number > highest) {
                newest.clear();
                highest = number;
            }
            if (number >= 0 && number == highest) {
                newest.add(object.location());
            }
        }
        if (newest.size() > 1) {
            throw IcebergErrors.rivalMetadata(root, newest);
        }
        return newest.isEmpty()
                ? null
                : new Newest(newest.get(0), !newest.get(0).name().contains("-"));
    }

    /** Parses a metadata file, compressed or not. */
    public static TableMetadata parse(Location file, byte[] content) {
        boolean compressed = content.length > 2 && content[0] == (byte) 0x1F && content[1] == (byte) 0x8B;
        try {
            byte[] json = compressed ? new GZIPInputStream(new ByteArrayInputStream(content)).readAllBytes() : content;
            return TableMetadataParser.fromJson(file.toString(), new String(json, UTF_8));
        } catch (IOException | RuntimeException e) {
            throw IcebergErrors.unreadable(file, e);
        }
    }
}
