package dev.firth.parity;

import dev.firth.rows.Batch;
import dev.firth.rows.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The hash of two local sides, computed a column at a time and once for each entry of a dictionary.
 *
 * <p>A value becomes a 64-bit word, which is mixed with its column's seed. A row is the mix of the sum of those. The
 * seeds tell swapped columns apart, and the last mix tells values that were swapped between rows.
 */
final class FastHasher extends RowHasher {
    /** Raised when hashes change, so that none from a state file is trusted. */
    static final int VERSION = 1;

    private static final long GOLDEN_RATIO = 0x9E37_79B9_7F4A_7C15L;

    private final Words words = new Words();
    private final List<Integer> others = new ArrayList<>();
    private final @Nullable Vector[] dictionaries;
    private final long[][] entryHashes;
    private long[] room = {};

    FastHasher(Projection projection) {
        super(projection);
        int columns = projection.cells().size();
        this.dictionaries = new Vector[columns];
        this.entryHashes = new long[columns][0];
        for (int column = 0; column < columns; column++) {
            if (!projection.key().contains(column)) {
                others.add(column);
            }
        }
    }

    @Override
    void fill(Batch batch, boolean whole) {
        int size = batch.size();
        Arrays.fill(hashes, 0, size, 0);
        for (int column : projection.key()) {
            add(column, batch.vectors().get(column), size);
        }
        if (!projection.key().isEmpty()) {
            assignBuckets(hashes, buckets, size);
        }
        if (whole) {
            for (int column : others) {
                add(column, batch.vectors().get(column), size);
            }
            if (projection.key().isEmpty()) {
                assignBuckets(hashes, buckets, size);
            }
            finish(hashes, size);
        }
    }

    private void add(int column, Vector vector, int size) {
        Cell cell = projection.cells().get(column);
        long seed = mix(GOLDEN_RATIO * (column + 1));
        if (vector instanceof Vector.Coded coded) {
            if (dictionaries[column] != coded.dictionary()) {
                dictionaries[column] = coded.dictionary();
                entryHashes[column] = new long[coded.entries()];
                addMixed(
                        entryHashes[column], wordsOf(cell, coded.dictionary(), coded.entries()), seed, coded.entries());
            }
            addCoded(hashes, entryHashes[column], coded.codes(), size);
        } else {
            addMixed(hashes, wordsOf(cell, vector, size), seed, size);
        }
    }

    private long[] wordsOf(Cell cell, Vector vector, int size) {
        if (room.length < size) {
            room = new long[Math.max(size, Batch.USUAL_SIZE)];
        }
        return words.of(cell, vector, size, room);
    }

    private static void addMixed(long[] sums, long[] values, long seed, int size) {
        for (int row = 0; row < size; row++) {
            sums[row] += mix(values[row] + seed);
        }
    }

    private static void addCoded(long[] sums, long[] entries, int[] codes, int size) {
        for (int row = 0; row < size; row++) {
            sums[row] += entries[codes[row]];
        }
    }

    /** The sums are of mixed words already. */
    private static void assignBuckets(long[] sums, int[] buckets, int size) {
        for (int row = 0; row < size; row++) {
            buckets[row] = (int) (sums[row] >>> 48);
        }
    }

    private static void finish(long[] sums, int size) {
        for (int row = 0; row < size; row++) {
            sums[row] = mix(sums[row] + GOLDEN_RATIO);
        }
    }

    /** The finalizer of SplitMix64: a bijection in which every bit of the input reaches every bit of the result. */
    private static long mix(long value) {
        long mixed = (value ^ (value >>> 30)) * 0xBF58_476D_1CE4_E5B9L;
        mixed = (mixed ^ (mixed >>> 27)) * 0x94D0_49BB_1331_11EBL;
        return mixed ^ (mixed >>> 31);
    }
}
