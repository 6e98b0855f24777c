package dev.firth.bridge;

import dev.firth.formats.delta.FileKey;
import dev.firth.formats.iceberg.IcebergErrors;
import dev.firth.storage.Location;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Tells which manifests may list a path, so that a commit reads only those that it changes. Even an append must ask,
 * because Delta may add a path that is already live.
 *
 * <p>An entry is eight bytes: the top 44 bits of a path's key and the 20-bit tag of a manifest. Entries are stored
 * sorted, big-endian, in a few immutable runs whose sizes grow fourfold. Keys are uniform, so a lookup computes where in
 * a run to read. Entries are never removed, only dropped in a merge once their manifest is gone. A stale or colliding
 * entry costs the reading of a manifest and nothing else.
 */
final class FileIndex {
    private static final int TAG_BITS = 20;
    private static final long TAG_MASK = (1L << TAG_BITS) - 1;
    private static final int GROWTH = 4;

    /** A run of up to this many entries is read whole, and is merged into the next new one. */
    private static final int SMALL_RUN = 2048;

    /** One file of sorted entries. */
    record Run(String name, int entries) {}

    private final MirrorFiles files;
    private final Workers workers;
    private final List<Run> runs;
    private final AtomicInteger nextTag;
    private final Map<Integer, long[]> unsaved = new ConcurrentHashMap<>();
    private final Map<String, long[]> loaded = new ConcurrentHashMap<>();

    /** {@code runs} are oldest first. */
    FileIndex(MirrorFiles files, Workers workers, List<Run> runs, int nextTag) {
        this.files = files;
        this.workers = workers;
        this.runs = new ArrayList<>(runs);
        this.nextTag = new AtomicInteger(nextTag);
    }

    int nextTag() {
        return (int) (nextTag.get() & TAG_MASK);
    }

    /** Records a new manifest by the high halves of its live keys, and returns its tag. Takes over the array. */
    int add(long[] keys) {
        int tag = newTag();
        put(tag, keys);
        return tag;
    }

    /** For a manifest that is named before its keys are known. */
    int newTag() {
        return (int) (nextTag.getAndIncrement() & TAG_MASK);
    }

    void put(int tag, long[] keys) {
        for (int i = 0; i < keys.length; i++) {
            keys[i] = (keys[i] & ~TAG_MASK) | tag;
        }
        unsaved.put(tag, keys);
    }

    /** Lets go of what is known in memory about manifests with other tags than these. */
    void retain(BitSet live) {
        unsaved.keySet().removeIf(tag -> !live.get(tag));
    }

    /** Forgets the stored runs, for a state that keeps none of the published manifests. */
    void startOver() {
        runs.clear();
    }

    /** The tags of the manifests that may list one of the keys. */
    BitSet candidates(Collection<FileKey> keys) {
        if (keys.isEmpty()) {
            return new BitSet();
        }
        long[] wanted = new long[keys.size()];
        int count = 0;
        for (FileKey key : keys) {
            wanted[count++] = key.high() & ~TAG_MASK;
        }
        Arrays.sort(wanted);
        BitSet tags = new BitSet();
        for (long[] entries : unsaved.values()) {
            match(entries, wanted, tags);
        }
        for (Run run : runs) {
            search(run, wanted, tags);
        }
        return tags;
    }

    /** Of some new data manifests' tags, those that may list one path twice between them. */
    BitSet overlapping(BitSet data) {
        long[] entries = merge(new ArrayList<>(unsaved.values()), data);
        BitSet tags = new BitSet();
        for (int i = 1; i < entries.length; i++) {
            if (((entries[i] ^ entries[i - 1]) & ~TAG_MASK) == 0) {
                tags.set((int) (entries[i] & TAG_MASK));
                tags.set((int) (entries[i - 1] & TAG_MASK));
            }
        }
        return tags;
    }

    /** Writes what is new as a run, and returns the runs that serve the manifests with these tags. */
    List<Run> save(BitSet live) {
        retain(live);
        List<long[]> parts = new ArrayList<>(unsaved.values());
        long size = 0;
        for (long[] part : parts) {
            size += part.length;
        }
        List<Run> kept = new ArrayList<>(runs);
        while (size > 0 && !kept.isEmpty() && kept.get(kept.size() - 1).entries <= Math.max(SMALL_RUN, GROWTH * size)) {
            Run run = kept.remove(kept.size() - 1);
            parts.add(whole(run));
            size += run.entries;
        }
        long[] entries = merge(parts, live);
        if (entries.length > 0) {
            ByteBuffer bytes = ByteBuffer.allocate(entries.length * Long.BYTES);
            bytes.asLongBuffer().put(entries);
            Location file = files.newIndexRun();
            files.store().put(file, bytes.array());
            kept.add(new Run(file.name(), entries.length));
        }
        return kept;
    }

    private void search(Run run, long[] wanted, BitSet tags) {
        // A key's rank has a standard deviation of at most half the square root of the run's size.
        int reach = 3 * (int) Math.sqrt(run.entries) + 16;
        if (run.entries <= SMALL_RUN || 4L * reach * wanted.length > run.entries || loaded.containsKey(run.name)) {
            match(whole(run), wanted, tags);
            return;
        }
        List<long[]> windows = workers.map(Arrays.stream(wanted).boxed().toList(), key -> {
            long rank = (long) ((key / 0x1p64 + 0.5) * run.entries);
            int from = (int) Math.max(0, rank - reach);
            int to = (int) Math.min(run.entries, rank + reach);
            long[] window = read(run, from, to);
            boolean brackets = (from == 0 || window[0] < key)
                    && (to == run.entries || window[window.length - 1] > (key | TAG_MASK));
            return brackets ? window : whole(run);
        });
        for (int i = 0; i < wanted.length; i++) {
            collect(windows.get(i), wanted[i], tags);
        }
    }

    /** {@code entries} need not be sorted. */
    private static void match(long[] entries, long[] wanted, BitSet tags) {
        for (long entry : entries) {
            if (Arrays.binarySearch(wanted, entry & ~TAG_MASK) >= 0) {
                tags.set((int) (entry & TAG_MASK));
            }
        }
    }

    private static void collect(long[] sorted, long key, BitSet tags) {
        int found = Arrays.binarySearch(sorted, key);
        for (int i = found < 0 ? -found - 1 : found; i < sorted.length && (sorted[i] & ~TAG_MASK) == key; i++) {
            tags.set((int) (sorted[i] & TAG_MASK));
        }
    }

    private long[] whole(Run run) {
        return loaded.computeIfAbsent(run.name, name -> read(run, 0, run.entries));
    }

    private long[] read(Run run, int from, int to) {
        Location file = files.inMetadata(run.name);
        byte[] bytes = files.read(file, (long) from * Long.BYTES, (long) (to - from) * Long.BYTES);
        long[] entries = new long[to - from];
        if (bytes.length != entries.length * Long.BYTES) {
            throw IcebergErrors.damaged(file, null);
        }
        ByteBuffer.wrap(bytes).asLongBuffer().get(entries);
        for (int i = 1; i < entries.length; i++) {
            if (entries[i] < entries[i - 1] || entries[i] == 0) {
                throw IcebergErrors.damaged(file, null);
            }
        }
        return entries;
    }

    private static long[] merge(List<long[]> parts, BitSet live) {
        int size = 0;
        for (long[] part : parts) {
            size += part.length;
        }
        long[] entries = new long[size];
        int count = 0;
        for (long[] part : parts) {
            for (long entry : part) {
                if (live.get((int) (entry & TAG_MASK))) {
                    entries[count++] = entry;
                }
            }
        }
        Arrays.sort(entries, 0, count);
        return count == size ? entries : Arrays.copyOf(entries, count);
    }
}
