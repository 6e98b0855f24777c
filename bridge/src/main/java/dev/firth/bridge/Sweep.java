package dev.firth.bridge;

import dev.firth.formats.delta.TableState;
import dev.firth.formats.iceberg.Content;
import dev.firth.formats.iceberg.IdentitySpec;
import dev.firth.formats.iceberg.ManifestEntry;
import dev.firth.formats.iceberg.ManifestFile;
import dev.firth.formats.iceberg.ManifestLayout;
import dev.firth.formats.iceberg.ManifestList;
import dev.firth.formats.iceberg.MetadataFolder;
import dev.firth.formats.iceberg.Snapshot;
import dev.firth.formats.iceberg.TableMetadataFile;
import dev.firth.formats.iceberg.TreeMirror;
import dev.firth.formats.tree.FileVector;
import dev.firth.formats.tree.Tree;
import dev.firth.formats.tree.TreeDiff;
import dev.firth.formats.tree.TreeFile;
import dev.firth.formats.tree.TreeSchema;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectInfo;
import dev.firth.storage.ObjectStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Deletes the mirror's own files that no reader can still need: expired snapshots' files, and whatever a killed or
 * beaten run left. It looks only in the mirror's three folders, and only at names that Firth gives.
 *
 * <p>The oldest metadata that a reader may hold is the one that was current a grace period ago. Later versions refer
 * only to its files and to files named for them, so any older file that it does not reach is garbage.
 */
final class Sweep {
    private final MirrorFiles files;
    private final ObjectStore store;
    private final Workers workers;
    private final MetadataFolder folder;

    /** By name, so that a mirror that was moved is swept where it is now. */
    private final Set<String> needed = ConcurrentHashMap.newKeySet();

    private Sweep(MirrorFiles files, Workers workers) {
        this.files = files;
        this.store = files.store();
        this.workers = workers;
        this.folder = new MetadataFolder(store, files.root());
    }

    /** {@code cutoffMillis} is the start of the grace period. */
    static void run(MirrorFiles files, Workers workers, long cutoffMillis) {
        new Sweep(files, workers).run(cutoffMillis);
    }

    /**
     * Deletes what a view's writers have left. No published version needs any of it, but a job that has still to commit
     * may, for as long as the table spares that job's data files.
     */
    static void staged(MirrorFiles files, Workers workers, TableState table, long nowMillis) {
        long cutoff = nowMillis
                - Math.max(table.fileRetention().toMillis(), Duration.ofDays(1).toMillis());
        files.delete(
                files.store().list(files.root().resolve(MirrorFiles.STAGED), "").stream()
                        .filter(object -> object.modifiedMillis() < cutoff)
                        .map(ObjectInfo::location)
                        .toList(),
                workers);
    }

    private void run(long cutoffMillis) {
        List<ObjectInfo> metadataFiles = store.list(folder.location(), "");
        NavigableMap<Long, Location> versions = new TreeMap<>();
        long oldest = -1;
        List<Location> garbage = new ArrayList<>();
        for (ObjectInfo object : metadataFiles) {
            String name = object.location().name();
            long version = MetadataFolder.versionOf(name);
            if (version > 0) {
                versions.put(version, object.location());
                oldest = object.modifiedMillis() <= cutoffMillis ? Math.max(oldest, version) : oldest;
            }
        }
        if (oldest < 0) {
            return;
        }
        List<Location> copies = older(store.list(files.root().resolve(MirrorFiles.DATA), ""), oldest);
        List<Location> deletes = older(store.list(files.root().resolve(MirrorFiles.DELETES), ""), oldest);
        Published base = Published.parse(folder.file(oldest), files.read(folder.file(oldest)));
        // Telling which of these are needed takes every manifest, so they are counted first.
        if (copies.size() == everListed(base, Summary.MENDED_FILES, Summary.ADDED_MENDED_FILES)) {
            copies.clear();
        }
        base.indexRuns().forEach(run -> needed.add(run.name()));
        Location treeBase = base.base();
        if (treeBase != null) {
            // A tree's counts include Delta's own vectors, so they tell nothing of these.
            markTrees(base, treeBase, !copies.isEmpty() || !deletes.isEmpty());
        } else {
            if (deletes.size() == everListed(base, Summary.DELETE_FILES, Summary.ADDED_DELETE_FILES)) {
                deletes.clear();
            }
            mark(base, !copies.isEmpty(), !deletes.isEmpty());
        }
        garbage.addAll(older(metadataFiles, oldest));
        garbage.addAll(copies);
        garbage.addAll(deletes);
        garbage.removeIf(file -> needed.contains(file.name()));
        for (ObjectInfo object : metadataFiles) {
            if (isAbandonedDraft(object, cutoffMillis)) {
                garbage.add(object.location());
            }
        }
        versions.headMap(oldest, false).values().forEach(store::delete);
        files.delete(garbage, workers);
    }

    /** How many files of one kind the snapshots list between them. */
    private static long everListed(Published mirror, String total, String added) {
        List<Snapshot> snapshots = mirror.metadata().snapshots();
        long count = snapshots.get(0).count(total);
        for (Snapshot snapshot : snapshots.subList(1, snapshots.size())) {
            count += snapshot.count(added);
        }
        return count;
    }

    /** Each leaf is read once, and again only where a snapshot changed it. */
    private void markTrees(Published oldest, Location base, boolean entries) {
        TreeSchema bare = new TreeSchema(List.of(), List.of());
        List<Tree> trees = workers.map(
                oldest.metadata().snapshots(),
                (Snapshot snapshot) ->
                        TreeList.read(files, base, bare, TreeMirror.root(snapshot.manifestList(), snapshot.summary())));
        Tree previous = null;
        for (Tree tree : trees) {
            tree.manifests().forEach(manifest -> needed.add(manifest.name()));
            if (entries && previous == null) {
                tree.forEach(false, entry -> mark(entry.file()));
            } else if (entries && previous != null) {
                // A file that was listed anew has new own files under new names, so it counts as changed.
                TreeDiff.between(previous, tree, (before, after) -> mark(after));
            }
            previous = tree;
        }
    }

    private void mark(@Nullable TreeFile file) {
        if (file != null) {
            FileVector vector = file.vector();
            for (String name : List.of(
                    file.location().name(),
                    vector == null ? "" : vector.location().name())) {
                if (MirrorFiles.versionOf(name) >= 0) {
                    needed.add(name);
                }
            }
        }
    }

    private void mark(Published oldest, boolean copies, boolean deletes) {
        TableMetadataFile metadata = oldest.metadata();
        Map<String, ManifestFile> manifests = new ConcurrentHashMap<>();
        workers.map(metadata.snapshots(), (Snapshot snapshot) -> {
            Location list = files.inMetadata(snapshot.manifestList().name());
            for (ManifestFile manifest : ManifestList.decode(metadata.formatVersion(), list, files.read(list))) {
                manifests.putIfAbsent(manifest.location().name(), manifest);
            }
            return needed.add(list.name());
        });
        needed.addAll(manifests.keySet());
        Map<Integer, ManifestLayout> layouts = new HashMap<>();
        for (IdentitySpec spec : metadata.specs()) {
            layouts.put(
                    spec.specId(),
                    new ManifestLayout(
                            metadata.formatVersion(), metadata.schemas().get(0), spec));
        }
        List<ManifestFile> referring = new ArrayList<>(manifests.values());
        referring.removeIf(manifest -> manifest.content() == Content.DATA ? !copies : !deletes);
        workers.map(referring, manifest -> {
            byte[] content = files.read(files.inMetadata(manifest.location().name()));
            for (ManifestEntry entry :
                    Objects.requireNonNull(layouts.get(manifest.specId())).read(manifest, content)) {
                String name = entry.location().substring(entry.location().lastIndexOf('/') + 1);
                if (entry.tracking().isLive() && MirrorFiles.versionOf(name) >= 0) {
                    needed.add(name);
                }
            }
            return true;
        });
    }

    private static List<Location> older(List<ObjectInfo> objects, long oldestVersion) {
        List<Location> older = new ArrayList<>();
        for (ObjectInfo object : objects) {
            long version = MirrorFiles.versionOf(object.location().name());
            if (version >= 0 && version <= oldestVersion) {
                older.add(object.location());
            }
        }
        return older;
    }

    /** What the local store leaves of a metadata file or a hint when it is killed. One that is being written is young. */
    private static boolean isAbandonedDraft(ObjectInfo object, long cutoffMillis) {
        String name = object.location().name();
        return name.endsWith(".tmp")
                && (name.contains(".metadata.json.") || name.startsWith("version-hint.text."))
                && object.modifiedMillis() < cutoffMillis - 60_000;
    }
}
