package dev.firth.parity;

import java.nio.ByteBuffer;
import java.util.Arrays;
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

    /** From {@link #toBytes}. */
    void addAll(byte[] other) {
        for (ByteBuffer in = ByteBuffer.wrap(other); in.hasRemaining(); ) {
            add(in.getChar(), in.getLong(), in.getLong());
        }
    }

    /** Those that have rows. */
    byte[] toBytes() {
        ByteBuffer out = ByteBuffer.allocate(COUNT * (Character.BYTES + 2 * Long.BYTES));
        for (int bucket = 0; bucket < COUNT; bucket++) {
            if (sums[2 * bucket] != 0) {
                out.putChar((char) bucket).putLong(sums[2 * bucket]).putLong(sums[2 * bucket + 1]);
            }
        }
        return Arrays.copyOf(out.array(), out.position());
    }

    long rowsIn(BitSet chosen) {
        return chosen.stream().mapToLong(bucket -> sums[2 * bucket]).sum();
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
