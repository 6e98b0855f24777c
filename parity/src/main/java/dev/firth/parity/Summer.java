package dev.firth.parity;

import dev.firth.rows.Batch;

/** Adds the rows of batches to buckets of its own, and to the proofs of their parts. For one thread. */
final class Summer implements Crew.Reader {
    final Buckets buckets = new Buckets();

    private final RowHasher hasher;
    private final PartSums sums;

    /** Takes a share of a part's proof. */
    interface PartSums {
        void add(int part, Proof proof);
    }

    Summer(RowHasher hasher, PartSums sums) {
        this.hasher = hasher;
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
                buckets.add(chosen[row], 1, hashes[row]);
                sum += hashes[row];
                count++;
            }
        }
        sums.add(part, new Proof(count, sum));
    }
}
