package dev.firth.bridge;

import dev.firth.formats.delta.FileKey;
import dev.firth.formats.iceberg.MirrorKeys;
import dev.firth.formats.iceberg.WholeList;
import dev.firth.formats.tree.FileVector;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectInfo;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.StoreFileIO;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileIO;

/**
 * How a client's snapshot differs from the view's current one. It goes by which entries are live, and not by what the
 * summary or the entries say was done. Manifests that both snapshots list are not read.
 */
final class SnapshotDiff {
    /** A deletion vector in a Puffin file, and the data file that it is for, as the view or the client spells it. */
    record Blob(Location dataFile, FileVector vector) {}

    /** All maps are by the key of Delta's file. */
    final Map<FileKey, DataFile> added = new LinkedHashMap<>();

    final Map<FileKey, Location> removed = new LinkedHashMap<>();
    final Map<FileKey, Blob> vectorsBefore = new LinkedHashMap<>();
    final Map<FileKey, Blob> vectorsAfter = new LinkedHashMap<>();

    private final ObjectStore store;
    private final FileIO io;
    private final MirrorFiles files;
    private final TableMetadata view;
    private final Set<FileKey> listed = new HashSet<>();

    /** @param store reaches the table and the mirror, and nothing else */
    SnapshotDiff(ObjectStore store, MirrorFiles files, TableMetadata view, Snapshot snapshot) {
        this.store = store;
        this.io = new StoreFileIO(store);
        this.files = files;
        this.view = view;
        Map<Location, ManifestFile> gone = manifests(view.currentSnapshot());
        Map<Location, ManifestFile> come = manifests(snapshot);
        Set<Location> shared = new HashSet<>(gone.keySet());
        shared.retainAll(come.keySet());
        gone.keySet().removeAll(shared);
        come.keySet().removeAll(shared);
        gone.values().forEach(manifest -> read(manifest, this::before));
        come.values().forEach(manifest -> read(manifest, file -> after(file, snapshot.sequenceNumber())));
        vectorsAfter.entrySet().removeIf(vector -> vectorsBefore.remove(vector.getKey(), vector.getValue()));
    }

    private void before(ContentFile<?> file) {
        if (file instanceof DeleteFile deletes) {
            Blob blob = blob(deletes);
            vectorsBefore.put(key(blob.dataFile), blob);
        } else {
            Location location = Location.parse(file.location());
            removed.put(key(location), location);
        }
    }

    private void after(ContentFile<?> file, long sequence) {
        if (file.keyMetadata() != null) {
            throw ViewErrors.unsupported("adds an encrypted file", "Leave encryption to the storage");
        } else if (file instanceof DeleteFile deletes) {
            Blob blob = blob(deletes);
            if (vectorsAfter.put(key(blob.dataFile), blob) != null) {
                throw twoVectors(blob.dataFile);
            }
            return;
        }
        Location location = Location.parse(file.location());
        FileKey key = key(location);
        boolean stays = removed.remove(key) != null;
        if (!listed.add(key) || (stays && Objects.equals(file.fileSequenceNumber(), sequence))) {
            throw listedTwice(location);
        } else if (!stays && file.recordCount() != 0) {
            added.put(key, (DataFile) file.copy());
        }
    }

    static FirthException listedTwice(Object file) {
        return ViewErrors.unsupported(
                "adds " + file + ", which the table has already, and Delta lists a file only once",
                "Write the rows to a new file");
    }

    static FirthException twoVectors(Location dataFile) {
        return ViewErrors.invalid("leaves " + dataFile + " with two deletion vectors");
    }

    private FileKey key(Location file) {
        return MirrorFiles.versionOf(file.name()) < 0 ? FileKey.of(file) : files.keyOf(file.toString());
    }

    private static Blob blob(DeleteFile file) {
        if (file.content() == FileContent.EQUALITY_DELETES) {
            throw ViewErrors.unsupported(
                    "has equality deletes, which Delta cannot express",
                    "Delete by position: turn upsert mode off, or use MERGE");
        } else if (file.format() != FileFormat.PUFFIN) {
            throw ViewErrors.unsupported(
                    "has a position delete file", "Write deletion vectors, as format version 3 asks");
        }
        return new Blob(
                Location.parse(file.referencedDataFile()),
                new FileVector(
                        Location.parse(file.location()),
                        file.contentOffset(),
                        file.contentSizeInBytes(),
                        file.recordCount()));
    }

    private Map<Location, ManifestFile> manifests(Snapshot snapshot) {
        Map<Location, ManifestFile> manifests = new LinkedHashMap<>();
        reading(snapshot.manifestListLocation(), () -> {
            WholeList.read(store, snapshot);
            for (ManifestFile manifest : snapshot.allManifests(io)) {
                if (manifests.put(Location.parse(manifest.path()), manifest) != null) {
                    throw ViewErrors.invalid("lists the manifest " + manifest.path() + " twice");
                }
            }
        });
        return manifests;
    }

    private void read(ManifestFile manifest, Consumer<ContentFile<?>> consumer) {
        reading(manifest.path(), () -> {
            ObjectInfo stored = store.stat(Location.parse(manifest.path()));
            // Avro's reader takes the end of a file that was cut short for the end of its records.
            if (stored == null || stored.size() != manifest.length()) {
                throw new IllegalArgumentException("It is missing, or has not the length that the snapshot gives");
            }
            long live = 0;
            try (CloseableIterable<? extends ContentFile<?>> entries = manifest.content() == ManifestContent.DATA
                    ? ManifestFiles.read(manifest, io, view.specsById())
                    : ManifestFiles.readDeleteManifest(manifest, io, view.specsById())) {
                for (ContentFile<?> file : entries) {
                    consumer.accept(file);
                    live++;
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            if (live != (long) manifest.addedFilesCount() + manifest.existingFilesCount()) {
                throw new IllegalArgumentException("It has not the number of entries that the snapshot gives");
            }
        });
    }

    /** Iceberg's library throws what it likes at a file that it cannot read. */
    private void reading(String path, Runnable step) {
        Location file = Location.parse(path);
        Location table = Location.parse(view.property(MirrorKeys.DELTA_LOCATION, ""));
        if (!file.isWithin(files.root()) && !file.isWithin(table)) {
            throw ViewErrors.misplaced(file, table);
        }
        try {
            step.run();
        } catch (RuntimeException e) {
            FirthException known = FirthException.among(e);
            if (known != null && known.code() != ErrorCode.NOT_FOUND) {
                throw known;
            }
            if (file.parent().equals(files.root().resolve(MirrorFiles.METADATA))
                    && MirrorFiles.versionOf(file.name()) >= 0
                    && store.stat(file) == null) {
                throw new CommitFailedException(e, "The view was made anew, and no longer has %s", file);
            }
            throw ViewErrors.invalid("names " + file + ", which cannot be read. " + e.getMessage(), e);
        }
    }
}
