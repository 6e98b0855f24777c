package dev.firth.bridge;

import dev.firth.bridge.LiveFile.Fate;
import dev.firth.formats.delta.FileKey;
import dev.firth.formats.iceberg.Content;
import dev.firth.formats.iceberg.ManifestEntry;
import dev.firth.formats.iceberg.ManifestFile;
import dev.firth.formats.iceberg.ManifestWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads and rewrites the manifests that a snapshot inherits. Entries are copied as bytes, statistics and all. */
final class ManifestEditor implements FileList.Editor {
    /** This many small manifests of one order of size are merged, so each entry is copied only a few times. */
    private static final int MERGE_WIDTH = 8;

    private static final int KEPT_MANIFESTS = 4;

    private final Draft draft;
    private final MirrorFiles files;
    private final List<ManifestFile> inherited;
    private final Set<ManifestFile> found = Collections.newSetFromMap(new IdentityHashMap<>());
    private final List<NewManifests> batches = new ArrayList<>();
    private final Map<String, List<Keyed>> kept = new ConcurrentHashMap<>();

    /** A live entry, with the key of the Delta file that it is about. */
    private record Keyed(FileKey key, ManifestEntry entry) {}

    private interface EntryVisitor {
        void visit(ManifestFile manifest, FileKey key, ManifestEntry entry);
    }

    ManifestEditor(Draft draft, List<ManifestFile> inherited) {
        this.draft = draft;
        this.files = draft.attempt.files();
        this.inherited = inherited;
    }

    @Override
    public void forEachLive(FileList.Visitor visitor) {
        forEachLive(inherited, (manifest, key, entry) -> show(manifest, key, entry, visitor));
    }

    @Override
    public void find(Set<FileKey> keys, FileList.Visitor visitor) {
        if (inherited.isEmpty()) {
            return;
        }
        forEachLive(Manifests.withTags(inherited, draft.attempt.index().candidates(keys)), (manifest, key, entry) -> {
            if (keys.contains(key)) {
                found.add(manifest);
                show(manifest, key, entry, visitor);
            }
        });
    }

    @Override
    public FileList.Batch batch(int size) {
        NewManifests batch = new NewManifests(draft, size);
        batches.add(batch);
        return batch;
    }

    @Override
    public FileList change(Function<FileKey, Fate> fates) {
        List<ManifestFile> manifests = added();
        manifests.addAll(merge(apply(inherited, found, fates)));
        return new Manifests(List.copyOf(manifests));
    }

    @Override
    public FileList replaceAll() {
        List<ManifestFile> manifests = added();
        if (!draft.attempt.dryRun()) {
            requireDistinct(manifests);
        }
        manifests.addAll(apply(inherited, inherited, key -> Fate.REMOVED));
        return new Manifests(List.copyOf(manifests));
    }

    /** Every step waits for its own workers. */
    @Override
    public void abandon() {}

    private List<ManifestFile> added() {
        List<ManifestFile> manifests = new ArrayList<>();
        for (NewManifests batch : batches) {
            manifests.addAll(batch.written);
        }
        return manifests;
    }

    private void show(ManifestFile manifest, FileKey key, ManifestEntry entry, FileList.Visitor visitor) {
        if (manifest.content() == Content.DELETES) {
            visitor.deletes(key, MirrorFiles.vectorIdOf(entry.location()));
            return;
        }
        visitor.file(
                key,
                entry.location(),
                () -> new LiveFile.Entry(
                        entry.tracking(),
                        files.isCopy(entry.location()) ? entry.location() : null,
                        entry.partition(),
                        entry.rows(),
                        entry.size(),
                        entry.firstRowId()));
    }

    private void forEachLive(List<ManifestFile> manifests, EntryVisitor visitor) {
        inParallel(manifests, manifest -> {
            List<Keyed> entries = read(manifest);
            synchronized (this) {
                for (Keyed keyed : entries) {
                    visitor.visit(manifest, keyed.key, keyed.entry);
                }
            }
            return List.of();
        });
    }

    private void requireDistinct(List<ManifestFile> manifests) {
        List<ManifestFile> data = new ArrayList<>(manifests);
        data.removeIf(manifest -> manifest.content() != Content.DATA);
        Set<FileKey> seen = new HashSet<>();
        BitSet suspects = draft.attempt.index().overlapping(Manifests.tagsOf(data));
        forEachLive(Manifests.withTags(data, suspects), (manifest, key, entry) -> {
            if (!seen.add(key)) {
                throw BridgeErrors.invalidLog(draft.layout.state(), "it lists " + entry.location() + " twice");
            }
        });
    }

    /**
     * The manifests after the given fates. Only the {@code touched} are read, and one with nothing live that an earlier
     * snapshot left is dropped.
     */
    private List<ManifestFile> apply(
            List<ManifestFile> manifests, Collection<ManifestFile> touched, Function<FileKey, Fate> fates) {
        List<ManifestFile> reading = new ArrayList<>(touched);
        List<List<ManifestFile>> rewritten = inParallel(reading, manifest -> rewrite(manifest, fates));
        IdentityHashMap<ManifestFile, List<ManifestFile>> replacements = new IdentityHashMap<>();
        for (int i = 0; i < reading.size(); i++) {
            replacements.put(reading.get(i), rewritten.get(i));
        }
        List<ManifestFile> result = new ArrayList<>();
        for (ManifestFile manifest : manifests) {
            if (manifest.liveFiles() > 0) {
                result.addAll(replacements.getOrDefault(manifest, List.of(manifest)));
            }
        }
        return result;
    }

    /** Merges small manifests of earlier snapshots, so that their number grows only with the table. */
    private List<ManifestFile> merge(List<ManifestFile> manifests) {
        Map<String, List<ManifestFile>> tiers = new TreeMap<>();
        for (ManifestFile manifest : manifests) {
            // Wide tables reach the size of a full manifest with fewer files.
            boolean small = manifest.liveFiles() < ManifestPipeline.MANIFEST_FILES / 2 && manifest.length() < 1 << 20;
            if (small && manifest.snapshotId() != draft.id) {
                int tier = (Integer.SIZE - 1 - Integer.numberOfLeadingZeros(manifest.liveFiles())) / 3;
                tiers.computeIfAbsent(
                                manifest.content() + "-" + manifest.specId() + "-" + tier, any -> new ArrayList<>())
                        .add(manifest);
            }
        }
        List<ManifestFile> result = new ArrayList<>(manifests);
        for (List<ManifestFile> tier : tiers.values()) {
            if (tier.size() >= MERGE_WIDTH) {
                Set<ManifestFile> merged = Collections.newSetFromMap(new IdentityHashMap<>());
                merged.addAll(tier);
                result.removeIf(merged::contains);
                result.addAll(inParallel(bins(tier), this::concatenate));
            }
        }
        return result;
    }

    private static List<List<ManifestFile>> bins(List<ManifestFile> tier) {
        List<List<ManifestFile>> bins = new ArrayList<>();
        long entries = 0;
        long bytes = 0;
        for (ManifestFile manifest : tier) {
            entries += manifest.liveFiles();
            bytes += manifest.length();
            if (bins.isEmpty() || entries > ManifestPipeline.MANIFEST_FILES || bytes > 2 << 20) {
                bins.add(new ArrayList<>());
                entries = manifest.liveFiles();
                bytes = manifest.length();
            }
            bins.get(bins.size() - 1).add(manifest);
        }
        return bins;
    }

    private ManifestFile concatenate(List<ManifestFile> bin) {
        if (bin.size() == 1) {
            return bin.get(0);
        }
        ManifestWriter writer = writer(bin.get(0));
        long[] keys = new long[bin.stream().mapToInt(ManifestFile::liveFiles).sum()];
        int count = 0;
        for (List<Keyed> entries : draft.attempt.workers().map(bin, this::read)) {
            for (Keyed keyed : entries) {
                writer.copy(keyed.entry.tracking().existing(), keyed.entry);
                keys[count++] = keyed.key.high();
            }
        }
        return draft.finish(writer, keys);
    }

    private List<ManifestFile> rewrite(ManifestFile manifest, Function<FileKey, Fate> fates) {
        boolean data = manifest.content() == Content.DATA;
        List<Keyed> entries = read(manifest);
        Fate staysBesidesKept = data ? Fate.MORE_DELETED : Fate.RESTATED;
        if (entries.stream()
                .map(keyed -> fates.apply(keyed.key))
                .allMatch(fate -> fate == Fate.KEPT || fate == staysBesidesKept)) {
            return List.of(manifest);
        }
        ManifestWriter writer = writer(manifest);
        Summary.Tally removed = new Summary.Tally();
        @Nullable String leftForGood = null;
        long[] keys = new long[entries.size()];
        int count = 0;
        for (Keyed keyed : entries) {
            ManifestEntry entry = keyed.entry;
            Fate fate = fates.apply(keyed.key);
            if (fate == Fate.KEPT || fate == staysBesidesKept) {
                writer.copy(entry.tracking().existing(), entry);
                keys[count++] = keyed.key.high();
            } else if (fate != Fate.RESTATED) {
                boolean copy = data && files.isCopy(entry.location());
                writer.copy(entry.tracking().deletedBy(draft.id), entry);
                removed.add(entry.rows(), entry.size(), copy);
                leftForGood = data && !copy && fate == Fate.REMOVED ? entry.location() : leftForGood;
            }
        }
        draft.summary.removed(manifest.content(), removed, leftForGood);
        return writer.isEmpty() ? List.of() : List.of(draft.finish(writer, Arrays.copyOf(keys, count)));
    }

    private ManifestWriter writer(ManifestFile like) {
        return new ManifestWriter(draft.manifestLayout(like.specId()), like.content());
    }

    private List<Keyed> read(ManifestFile manifest) {
        String name = manifest.location().key();
        List<Keyed> entries = kept.get(name);
        if (entries == null) {
            entries = new ArrayList<>(manifest.liveFiles());
            for (ManifestEntry entry :
                    draft.manifestLayout(manifest.specId()).read(manifest, files.read(manifest.location()))) {
                if (entry.tracking().isLive()) {
                    entries.add(new Keyed(files.keyOf(entry.dataFile()), entry));
                }
            }
            if (kept.size() < KEPT_MANIFESTS) {
                kept.put(name, entries);
            }
        }
        return entries;
    }

    private <I, T> List<T> inParallel(List<I> items, Function<I, T> task) {
        return draft.attempt.workers().inBatches(items, task);
    }
}
