package dev.firth.catalog;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.firth.catalog.store.Entry;
import dev.firth.formats.Fingerprint;
import dev.firth.formats.iceberg.TableRoot;
import dev.firth.formats.iceberg.TreeMirror;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectInfo;
import dev.firth.storage.ObjectStore;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** The metadata files that were loaded lately. */
final class MetadataCache {
    private static final long BYTES = 64L << 20;
    private static final long TABLES = 10_000;

    private final Cache<String, byte[]> texts = Caffeine.newBuilder()
            .maximumWeight(BYTES)
            .weigher((String version, byte[] json) -> json.length)
            .executor(Runnable::run)
            .build();
    private final Cache<String, List<Location>> folders =
            Caffeine.newBuilder().maximumSize(TABLES).executor(Runnable::run).build();

    /** Weighed by their text, of which they take a few times the room. */
    private final Cache<String, Parsed> parsed = Caffeine.newBuilder()
            .maximumWeight(BYTES / 4)
            .weigher((String version, Parsed table) -> table.length)
            .executor(Runnable::run)
            .build();

    private final Cache<String, Boolean> trees =
            Caffeine.newBuilder().maximumSize(TABLES).executor(Runnable::run).build();

    private record Parsed(TableMetadata metadata, int length) {}

    /** Null if there is no such file. */
    @Nullable
    LoadedTable at(ObjectStore files, Location file) {
        return at(files, file, file.toString(), "", UnaryOperator.identity());
    }

    /** Of a native table. Null if its file is gone. */
    @Nullable
    LoadedTable committed(ObjectStore files, Entry table) {
        String location = Pointer.metadataOf(table);
        return at(
                files,
                Location.parse(location),
                location,
                Pointer.digestOf(table),
                json -> Pointer.verified(table, json));
    }

    /** The file's size and time count too, since a mirror that is deleted and made again has the same names. */
    private @Nullable LoadedTable at(
            ObjectStore files, Location file, String spelling, String digest, UnaryOperator<byte[]> check) {
        ObjectInfo info = files.stat(file);
        if (info == null) {
            return null;
        }
        String version = Fingerprint.of(info + digest);
        Supplier<byte[]> json = () -> texts.get(version, absent -> check.apply(TableRoot.json(files.read(file))));
        return new LoadedTable(spelling, version, json, new Reach(files, null), null);
    }

    /** A table whose text another catalog has sent, or can be had again from {@code source}. */
    LoadedTable remote(String version, String location, byte @Nullable [] sent, Reach reach, Supplier<byte[]> source) {
        if (sent != null) {
            texts.put(version, sent);
        }
        return new LoadedTable(location, version, () -> texts.get(version, absent -> source.get()), reach, null);
    }

    TableMetadata parsed(LoadedTable table) {
        return parsed.get(
                        table.version(),
                        absent -> new Parsed(table.parse(), table.json().get().length))
                .metadata;
    }

    /** Whether it is a mirror in format version 4, which must not reach an engine. */
    boolean isTree(LoadedTable table) {
        return trees.get(
                table.version(), absent -> TreeMirror.isTree(table.json().get()));
    }

    List<Location> folders(LoadedTable table) {
        return folders.get(table.version(), absent -> TableFolders.of(table.parse(), Location.parse(table.location())));
    }
}
