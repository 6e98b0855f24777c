package dev.firth.bridge.reverse;

import dev.firth.formats.delta.FileKey;
import dev.firth.formats.iceberg.IcebergErrors;
import dev.firth.formats.iceberg.WholeList;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectInfo;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.StoreFileIO;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotParser;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.CloseableIterable;
import org.jspecify.annotations.Nullable;

/** Some manifests of a table. Their live entries are streamed by Iceberg's library, anew on each call. */
record Manifests(ObjectStore store, TableMetadata table, List<ManifestFile> list) {
    static Manifests of(ObjectStore store, TableMetadata table, @Nullable Snapshot snapshot) {
        if (snapshot == null) {
            return new Manifests(store, table, List.of());
        }
        Snapshot read = snapshot;
        if (snapshot.manifestListLocation() != null) {
            WholeList.read(store, snapshot);
            // A snapshot keeps the list that it has read, and a run may pass thousands.
            read = SnapshotParser.fromJson(SnapshotParser.toJson(snapshot));
        }
        return new Manifests(
                store,
                table,
                read.allManifests(new StoreFileIO(store)).stream()
                        .filter(manifest -> manifest.hasAddedFiles() || manifest.hasExistingFiles())
                        .toList());
    }

    /** A manifest that is here twice and there once stays once. */
    Manifests without(Manifests others) {
        Map<String, Integer> counts = new HashMap<>();
        others.list.forEach(manifest -> counts.merge(identity(manifest), 1, Integer::sum));
        List<ManifestFile> rest = new ArrayList<>();
        for (ManifestFile manifest : list) {
            if (counts.merge(identity(manifest), -1, Integer::sum) < 0) {
                rest.add(manifest);
            }
        }
        return new Manifests(store, table, rest);
    }

    void forEachFile(Consumer<DataFile> action) {
        forEach(
                ManifestContent.DATA,
                manifest -> ManifestFiles.read(manifest, new StoreFileIO(store), table.specsById()),
                action);
    }

    void forEachDelete(Consumer<DeleteFile> action) {
        forEach(
                ManifestContent.DELETES,
                manifest -> ManifestFiles.readDeleteManifest(manifest, new StoreFileIO(store), table.specsById()),
                action);
    }

    static FileKey key(String location) {
        return FileKey.of(Location.parse(location));
    }

    static long sequence(ContentFile<?> file) {
        return Objects.requireNonNullElse(file.dataSequenceNumber(), 0L);
    }

    /** Avro's reader would take the early end of a file for the end of its records. */
    static void requireWhole(ObjectStore store, Location file, long length) {
        ObjectInfo found = store.stat(file);
        if (found != null && found.size() < length) {
            throw IcebergErrors.cutShort(file);
        }
    }

    /** Entries inherit their sequence number from the list. */
    private static String identity(ManifestFile manifest) {
        return manifest.sequenceNumber() + " " + manifest.path();
    }

    private <F> void forEach(
            ManifestContent content, Function<ManifestFile, CloseableIterable<F>> reader, Consumer<F> action) {
        for (ManifestFile manifest : list) {
            if (manifest.content() == content) {
                requireWhole(store, Location.parse(manifest.path()), manifest.length());
                try (CloseableIterable<F> files = reader.apply(manifest)) {
                    files.forEach(action);
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }
        }
    }
}
