package dev.firth.parity;

import java.util.BitSet;

/** A proof for each bucket of keys. For one thread. */
final class Buckets {
    static final int COUNT = 1 << 16;

    /** Rows and hash in turn, so that an update touches one cache line. */
    private final long[] sums = new long[2 * COUNT];

    void add(int bucket, long rows, long hash) {
        sums[2 * bucket] += rows;
        sums[2 * bucket + 1] += hash;
    }

    void addAll(Buckets other) {
        for (int i = 0; i < sums.length; i++) {
            sums[i] += other.sums[i];
        }
    }

    Proof get(int bucket) {
        return new Proof(sums[2 * bucket], sums[2 * bucket + 1]);
    }

    BitSet differingFrom(Buckets other) {
        BitSet differing = new BitSet(COUNT);
        for (int i = 0; i < sums.length; i++) {
            if (sums[i] != other.sums[i]) {
                differing.set(i / 2);
            }
        }
        return differing;
    }
}
