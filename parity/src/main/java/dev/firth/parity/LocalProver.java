package dev.firth.parity;

import dev.firth.rows.Batch;
import dev.firth.rows.Part;
import dev.firth.rows.Source;
import dev.firth.rows.filter.Filters;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads a side's rows and hashes them in Firth. Parts whose proofs are known are read only to locate a difference. */
final class LocalProver implements Prover {
    private final Source source;
    private final Projection projection;
    private final boolean portable;
    private final Crew crew;
    private final @Nullable Map<String, Proof> known;
    private final Map<String, Proof> proofs = new LinkedHashMap<>();
    private final List<Part> fresh = new ArrayList<>();
    private final List<Part> unread = new ArrayList<>();
    private final Buckets buckets = new Buckets();
    private Proof ofUnread = Proof.EMPTY;
    private long rows;

    /** {@code known} has proofs from an earlier run, and is null where none are to be kept. */
    LocalProver(Source source, Projection projection, boolean portable, Crew crew, @Nullable Map<String, Proof> known) {
        this.source = source;
        this.projection = projection;
        this.portable = portable;
        this.crew = crew;
        this.known = known;
    }

    /** To be called first, and once. */
    @Override
    public Proof prove() {
        List<@Nullable String> names = new ArrayList<>();
        for (Part part : Filters.parts(source, projection.columns(), projection.filter())) {
            String identity = known == null ? null : part.identity();
            String name = identity == null ? null : Digests.name(identity);
            Proof proof = known == null || name == null ? null : known.get(name);
            if (name == null || proof == null) {
                fresh.add(part);
                names.add(name);
            } else {
                unread.add(part);
                proofs.put(name, proof);
                ofUnread = ofUnread.plus(proof);
            }
        }
        AtomicLongArray sums = sum(fresh);
        Proof whole = ofUnread;
        for (int part = 0; part < fresh.size(); part++) {
            Proof proof = new Proof(sums.get(2 * part), sums.get(2 * part + 1));
            whole = whole.plus(proof);
            if (names.get(part) != null) {
                proofs.put(names.get(part), proof);
            }
        }
        rows = whole.rows();
        return whole;
    }

    /** Of each part that can be recognised in a later run. */
    Map<String, Proof> proofsByPart() {
        return proofs;
    }

    boolean readEverything() {
        return unread.isEmpty();
    }

    /** Where the parts that were not read hold the same rows on both sides, a difference lies in the others. */
    static void dropCommonParts(LocalProver left, LocalProver right) {
        if (left.ofUnread.equals(right.ofUnread)) {
            left.unread.clear();
            right.unread.clear();
        }
    }

    @Override
    public Buckets buckets() {
        sum(unread);
        fresh.addAll(unread);
        unread.clear();
        return buckets;
    }

    @Override
    public void forEachRow(BitSet chosen, Consumer<byte[]> consumer) {
        forEachRow(chosen, projection, consumer);
    }

    /** With other forms for columns that are not in the key. */
    void forEachRow(BitSet chosen, Projection encoded, Consumer<byte[]> consumer) {
        boolean[] wanted = new boolean[Buckets.COUNT];
        chosen.stream().forEach(bucket -> wanted[bucket] = true);
        crew.read(fresh, () -> {
            RowHasher hasher = RowHasher.of(encoded, portable);
            Encoder encoder = new Encoder();
            return (part, batch) -> {
                hasher.hash(batch, false);
                int size = batch.size();
                for (int row = next(hasher.buckets, wanted, 0, size);
                        row < size;
                        row = next(hasher.buckets, wanted, row + 1, size)) {
                    if (batch.shows(row)) {
                        hasher.encode(batch, row, encoder);
                        consumer.accept(encoder.toBytes());
                    }
                }
            };
        });
    }

    @Override
    public KeyCensus census() {
        return KeyCounter.count(source, projection, rows, crew);
    }

    private static int next(int[] buckets, boolean[] wanted, int from, int size) {
        int row = from;
        while (row < size && !wanted[buckets[row]]) {
            row++;
        }
        return row;
    }

    /** Adds the parts to the buckets, and returns the count and the hash of each in turn. */
    private AtomicLongArray sum(List<Part> parts) {
        AtomicLongArray sums = new AtomicLongArray(2 * parts.size());
        for (Summer summer : crew.read(parts, () -> new Summer(sums))) {
            buckets.addAll(summer.own);
        }
        return sums;
    }

    private final class Summer implements Crew.Reader {
        private final RowHasher hasher = RowHasher.of(projection, portable);
        private final Buckets own = new Buckets();
        private final AtomicLongArray sums;

        Summer(AtomicLongArray sums) {
            this.sums = sums;
        }

        @Override
        public void accept(int part, Batch batch) {
            hasher.hash(batch, true);
            long[] hashes = hasher.hashes;
            int[] chosen = hasher.buckets;
            boolean[] hidden = batch.hidden();
            int size = batch.size();
            long count = 0;
            long sum = 0;
            for (int row = 0; row < size; row++) {
                if (hidden == null || !hidden[row]) {
                    own.add(chosen[row], 1, hashes[row]);
                    sum += hashes[row];
                    count++;
                }
            }
            sums.addAndGet(2 * part, count);
            sums.addAndGet(2 * part + 1, sum);
        }
    }
}
