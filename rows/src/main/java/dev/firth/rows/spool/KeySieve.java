package dev.firth.rows.spool;

import java.util.concurrent.atomic.AtomicLongArray;

/** A Bloom filter of 8 MiB, which rules out most keys that were never added. Safe for many threads. */
public final class KeySieve {
    private static final int WORD_BITS = 20;

    private final AtomicLongArray words = new AtomicLongArray(1 << WORD_BITS);

    public void add(byte[] key) {
        long hash = Groups.hash(key);
        words.accumulateAndGet(word(hash), bits(hash), (one, other) -> one | other);
    }

    public boolean mayHave(byte[] key) {
        long hash = Groups.hash(key);
        return (words.get(word(hash)) & bits(hash)) == bits(hash);
    }

    private static int word(long hash) {
        return (int) (hash >>> (Long.SIZE - WORD_BITS));
    }

    private static long bits(long hash) {
        return 1L << (hash >>> 14)
                | 1L << (hash >>> 20)
                | 1L << (hash >>> 26)
                | 1L << (hash >>> 32)
                | 1L << (hash >>> 38);
    }
}
