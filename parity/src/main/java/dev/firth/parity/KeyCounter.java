package dev.firth.parity;

import dev.firth.rows.Batch;
import dev.firth.rows.Source;
import dev.firth.rows.Vector;
import dev.firth.rows.filter.Filters;
import java.util.Arrays;

/** Counts duplicate and NULL keys by their 64-bit hashes. A large side is read once for each share of the hashes. */
final class KeyCounter {
    private static final int KEYS_PER_PASS = 6 << 20;

    private long[] seen = new long[1 << 10];
    private int distinct;
    private long repeats;
    private long nulls;

    static KeyCensus count(Source source, Projection whole, long rows, Crew crew) {
        Projection key = whole.ofKey();
        int passes = (int) (rows / KEYS_PER_PASS) + 1;
        KeyCensus total = new KeyCensus(0, 0);
        for (int pass = 0; pass < passes; pass++) {
            KeyCounter counter = new KeyCounter();
            int share = pass;
            crew.read(Filters.parts(source, key.columns(), key.filter()), () -> {
                RowHasher hasher = new FastHasher(key);
                return (part, batch) -> {
                    hasher.hash(batch, true);
                    counter.add(batch, hasher.hashes, share, passes);
                };
            });
            total = total.plus(new KeyCensus(counter.repeats, counter.nulls));
        }
        return total;
    }

    static int shareOf(long hash, int shares) {
        return (int) ((hash >>> 32) % shares);
    }

    static boolean hasNull(Batch batch, int row) {
        for (Vector vector : batch.vectors()) {
            if (vector.isNull(row)) {
                return true;
            }
        }
        return false;
    }

    void add(long hash) {
        // Zero marks a free slot.
        repeats += insert(hash == 0 ? 1 : hash) ? 0 : 1;
    }

    long repeats() {
        return repeats;
    }

    private synchronized void add(Batch batch, long[] hashes, int share, int shares) {
        for (int row = 0; row < batch.size(); row++) {
            if (batch.shows(row) && shareOf(hashes[row], shares) == share) {
                add(hashes[row]);
                nulls += hasNull(batch, row) ? 1 : 0;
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
