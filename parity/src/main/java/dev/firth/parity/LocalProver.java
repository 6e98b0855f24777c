package dev.firth.parity;

import dev.firth.rows.Part;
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
    private final Reading reading;
    private final Projection projection;
    private final @Nullable Map<String, Proof> known;
    private final Map<String, Proof> proofs = new LinkedHashMap<>();
    private final List<Integer> fresh = new ArrayList<>();
    private final List<Integer> unread = new ArrayList<>();
    private final Buckets buckets = new Buckets();
    private Proof ofUnread = Proof.EMPTY;
    private long rows;

    /** {@code known} has proofs from an earlier run, and is null where none are to be kept. */
    LocalProver(Reading reading, Projection projection, @Nullable Map<String, Proof> known) {
        this.reading = reading;
        this.projection = projection;
        this.known = known;
    }

    /** To be called first, and once. */
    @Override
    public Proof prove() {
        List<Part> parts = reading.parts();
        List<@Nullable String> names = new ArrayList<>();
        for (int part = 0; part < parts.size(); part++) {
            String identity = known == null ? null : parts.get(part).identity();
            String name = identity == null ? null : Digests.name(identity);
            Proof proof = known == null || name == null ? null : known.get(name);
            names.add(name);
            if (name == null || proof == null) {
                fresh.add(part);
            } else {
                unread.add(part);
                proofs.put(name, proof);
                ofUnread = ofUnread.plus(proof);
            }
        }
        AtomicLongArray sums = new AtomicLongArray(2 * parts.size());
        reading.sum(fresh, buckets, (part, proof) -> {
            sums.addAndGet(2 * part, proof.rows());
            sums.addAndGet(2 * part + 1, proof.hash());
        });
        Proof whole = ofUnread;
        for (int part : fresh) {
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

    /** Null where this process reads the side. */
    @Nullable
    ClusterReading onCluster() {
        return reading instanceof ClusterReading cluster ? cluster : null;
    }

    /** The positions of the parts that are in {@link #buckets}. */
    List<Integer> summed() {
        return fresh;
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
        reading.sum(unread, buckets, (part, proof) -> {});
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
        reading.forEachRow(fresh, chosen, buckets.rowsIn(chosen), encoded, consumer);
    }

    @Override
    public KeyCensus census() {
        return reading.census(rows);
    }
}
