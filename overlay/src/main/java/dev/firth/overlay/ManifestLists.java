package dev.firth.overlay;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.firth.formats.iceberg.IcebergErrors;
import dev.firth.formats.iceberg.WholeList;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.StoreFileIO;
import java.util.List;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotParser;
import org.apache.iceberg.inmemory.InMemoryInputFile;
import org.apache.iceberg.io.FileIO;

/** Snapshots' manifest lists: on disk as they are, and the most used ones parsed. */
final class ManifestLists {
    /** At about 700 bytes each. */
    private static final int MANIFESTS_IN_MEMORY = 30_000;

    private final Folder folder;
    private final Cache<String, List<ManifestFile>> parsed = Caffeine.newBuilder()
            .maximumWeight(MANIFESTS_IN_MEMORY)
            .<String, List<ManifestFile>>weigher((key, manifests) -> manifests.size() + 1)
            .build();

    ManifestLists(Folder folder) {
        this.folder = folder;
    }

    List<ManifestFile> of(String owner, ObjectStore files, Snapshot snapshot) {
        if (snapshot.manifestListLocation() == null) {
            // The first format version may name its manifests in the table's metadata.
            return parse(snapshot, new StoreFileIO(files));
        }
        Location list = Location.parse(snapshot.manifestListLocation());
        files.requireReachable(list);
        String key =
                Folder.key(owner, list, snapshot.snapshotId(), snapshot.sequenceNumber(), snapshot.timestampMillis());
        List<ManifestFile> manifests = folder.has(key) ? parsed.getIfPresent(key) : null;
        if (manifests == null) {
            manifests = folder.read(
                    key,
                    target -> {
                        byte[] content = WholeList.read(files, snapshot);
                        // What does not parse is not kept, so that a file which is put right is read again.
                        parsed.put(key, parse(snapshot, content));
                        try (SectionFile.Writer out = new SectionFile.Writer(target, key)) {
                            out.finish(content);
                        }
                    },
                    file -> {
                        byte[] content = file.root();
                        return parsed.get(key, missing -> parse(snapshot, content));
                    });
        }
        return manifests;
    }

    private static List<ManifestFile> parse(Snapshot snapshot, byte[] list) {
        return parse(snapshot, new OneFile(new InMemoryInputFile(snapshot.manifestListLocation(), list)));
    }

    /** Through a copy, since a snapshot holds on to its list for as long as anyone holds its table. */
    private static List<ManifestFile> parse(Snapshot snapshot, FileIO io) {
        try {
            return List.copyOf(
                    SnapshotParser.fromJson(SnapshotParser.toJson(snapshot)).allManifests(io));
        } catch (RuntimeException e) {
            throw IcebergErrors.unreadable("the manifest list " + snapshot.manifestListLocation(), e);
        }
    }
}
