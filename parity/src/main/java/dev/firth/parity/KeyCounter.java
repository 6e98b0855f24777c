package dev.firth.parity;

import dev.firth.rows.Batch;
import dev.firth.rows.Source;
import dev.firth.rows.Vector;
import dev.firth.rows.filter.Filters;
import java.util.Arrays;
import java.util.List;

/** Counts duplicate and NULL keys by their 64-bit hashes. A large side is read once for each share of the hashes. */
final class KeyCounter {
    private static final int KEYS_PER_PASS = 6 << 20;

    private final int pass;
    private final int passes;
    private long[] seen = new long[1 << 10];
    private int distinct;
    private long repeats;
    private long nulls;

    private KeyCounter(int pass, int passes) {
        this.pass = pass;
        this.passes = passes;
    }

    static KeyCensus count(Source source, Projection whole, long rows, Crew crew) {
        Projection key = new Projection(
                whole.key().stream().map(whole.columns()::get).toList(),
                whole.key().stream().map(whole.cells()::get).toList(),
                List.of(),
                whole.filter());
        int passes = (int) (rows / KEYS_PER_PASS) + 1;
        KeyCensus total = new KeyCensus(0, 0);
        for (int pass = 0; pass < passes; pass++) {
            KeyCounter counter = new KeyCounter(pass, passes);
            crew.read(Filters.parts(source, key.columns(), key.filter()), () -> {
                RowHasher hasher = new FastHasher(key);
                return (part, batch) -> {
                    hasher.hash(batch, true);
                    counter.add(batch, hasher.hashes);
                };
            });
            total = new KeyCensus(total.repeats() + counter.repeats, total.nulls() + counter.nulls);
        }
        return total;
    }

    private synchronized void add(Batch batch, long[] hashes) {
        for (int row = 0; row < batch.size(); row++) {
            if (batch.shows(row) && (hashes[row] >>> 32) % passes == pass) {
                // Zero marks a free slot.
                repeats += insert(hashes[row] == 0 ? 1 : hashes[row]) ? 0 : 1;
                boolean anyNull = false;
                for (Vector vector : batch.vectors()) {
                    anyNull |= vector.isNull(row);
                }
                nulls += anyNull ? 1 : 0;
            }
        }
    }

    /** False if it was there. */
    private boolean insert(long hash) {
        if (distinct > seen.length / 8 * 7) {
            long[] old = seen;
            seen = new long[2 * old.length];
            distinct = 0;
            Arrays.stream(old).filter(kept -> kept != 0).forEach(this::insert);
        }
        int slot = (int) hash & (seen.length - 1);
        while (seen[slot] != 0 && seen[slot] != hash) {
            slot = (slot + 1) & (seen.length - 1);
        }
        boolean free = seen[slot] == 0;
        seen[slot] = hash;
        distinct += free ? 1 : 0;
        return free;
    }
}
