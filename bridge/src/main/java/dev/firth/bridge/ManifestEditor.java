package dev.firth.bridge;

import dev.firth.bridge.LiveFile.Fate;
import dev.firth.formats.delta.FileKey;
import dev.firth.formats.iceberg.Content;
import dev.firth.formats.iceberg.ManifestEntry;
import dev.firth.formats.iceberg.ManifestFile;
import dev.firth.formats.iceberg.ManifestWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads and rewrites the manifests that a snapshot inherits. Entries are copied as bytes, statistics and all. */
final class ManifestEditor {
    /** This many small manifests of one order of size are merged, so each entry is copied only a few times. */
    private static final int MERGE_WIDTH = 8;

    private static final int KEPT_MANIFESTS = 4;

    private final Draft draft;
    private final MirrorFiles files;
    private final Map<String, List<Keyed>> kept = new ConcurrentHashMap<>();

    /** A live entry, with the key of the Delta file that it is about. */
    record Keyed(FileKey key, ManifestEntry entry) {}

    /** Receives live entries, one at a time but on any thread. */
    interface Visitor {
        void visit(ManifestFile manifest, FileKey key, ManifestEntry entry);
    }

    ManifestEditor(Draft draft) {
        this.draft = draft;
        this.files = draft.attempt.files();
    }

    /** One of the given Delta files that the state lists as it is, and not as a mended copy; null if there is none. */
    static @Nullable String findShared(Attempt attempt, MirrorState state, Set<FileKey> keys) {
        List<String> found = new ArrayList<>();
        new ManifestEditor(new Draft(attempt, state.layout(), 0))
                .forEachLive(attempt.index().candidates(keys, state.manifests()), (manifest, key, entry) -> {
                    if (found.isEmpty()
                            && keys.contains(key)
                            && !attempt.files().isCopy(entry.dataFile())) {
                        found.add(entry.dataFile());
                    }
                });
        return found.isEmpty() ? null : found.get(0);
    }

    void forEachLive(List<ManifestFile> manifests, Visitor visitor) {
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

    /** Refuses new manifests that list one path twice, which no valid log leads to. */
    void requireDistinct(List<ManifestFile> manifests) {
        Set<FileKey> seen = new HashSet<>();
        forEachLive(draft.attempt.index().overlapping(manifests), (manifest, key, entry) -> {
            if (!seen.add(key)) {
                throw BridgeErrors.invalidLog(draft.layout.state(), "it lists " + entry.location() + " twice");
            }
        });
    }

    /**
     * The manifests after the given fates. Only the {@code touched} are read, and one with nothing live that an earlier
     * snapshot left is dropped.
     */
    List<ManifestFile> apply(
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
    List<ManifestFile> merge(List<ManifestFile> manifests) {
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
        if (items.size() == 1) {
            return List.of(task.apply(items.get(0)));
        }
        List<Future<T>> futures = new ArrayList<>();
        for (I item : items) {
            futures.add(draft.attempt.workers().batch(() -> task.apply(item)));
        }
        return Workers.awaitAll(futures);
    }
}
