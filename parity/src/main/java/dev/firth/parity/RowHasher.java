package dev.firth.parity;

import dev.firth.rows.Batch;
import java.util.List;

/** Hashes the rows of batches, and tells their buckets. For one thread. */
abstract sealed class RowHasher permits FastHasher, Md5Hasher {
    final Projection projection;
    /** Of the last batch, by row. Those of hidden rows mean nothing. */
    long[] hashes = {};

    int[] buckets = {};

    RowHasher(Projection projection) {
        this.projection = projection;
    }

    static RowHasher of(Projection projection, boolean portable) {
        return portable ? new Md5Hasher(projection) : new FastHasher(projection);
    }

    /** Fills in the buckets, and if {@code whole} the hashes too. */
    final void hash(Batch batch, boolean whole) {
        if (hashes.length < batch.size()) {
            hashes = new long[Math.max(batch.size(), Batch.USUAL_SIZE)];
            buckets = new int[hashes.length];
        }
        fill(batch, whole || projection.key().isEmpty());
    }

    abstract void fill(Batch batch, boolean whole);

    /** Replaces what the encoder holds with one row. */
    final void encode(Batch batch, int row, Encoder encoder) {
        encoder.clear();
        List<Cell> cells = projection.cells();
        for (int column = 0; column < cells.size(); column++) {
            encoder.write(cells.get(column), batch.vectors().get(column), row);
        }
    }
}
