package dev.firth.parity;

import dev.firth.rows.Batch;
import java.util.BitSet;
import java.util.function.Consumer;

/** Passes on the canonical encoding of each row that lies in some buckets. For one thread. */
final class Picker implements Crew.Reader {
    private final RowHasher hasher;
    private final boolean[] wanted = new boolean[Buckets.COUNT];
    private final Consumer<byte[]> consumer;
    private final Encoder encoder = new Encoder();

    Picker(RowHasher hasher, BitSet chosen, Consumer<byte[]> consumer) {
        this.hasher = hasher;
        this.consumer = consumer;
        chosen.stream().forEach(bucket -> wanted[bucket] = true);
    }

    @Override
    public void accept(int part, Batch batch) {
        hasher.hash(batch, false);
        int size = batch.size();
        for (int row = next(0, size); row < size; row = next(row + 1, size)) {
            if (batch.shows(row)) {
                hasher.encode(batch, row, encoder);
                consumer.accept(encoder.toBytes());
            }
        }
    }

    private int next(int from, int size) {
        int[] buckets = hasher.buckets;
        int row = from;
        while (row < size && !wanted[buckets[row]]) {
            row++;
        }
        return row;
    }
}
