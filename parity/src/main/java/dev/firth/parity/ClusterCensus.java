package dev.firth.parity;

import dev.firth.parity.SharedSide.Effort;
import dev.firth.rows.cluster.Attempt;
import dev.firth.rows.cluster.Cluster;
import dev.firth.rows.cluster.Share;
import dev.firth.rows.cluster.Work;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Counts duplicate and NULL keys on a cluster, in one pass: the hashes of equal keys meet in a partition. */
final class ClusterCensus {
    private static final int KEYS_PER_PARTITION = 2 << 20;

    private ClusterCensus() {}

    private record Scattered(long nulls, Effort effort) {}

    private record Scatter(SharedSide key, int partitions) implements Work<Share, Scattered> {
        @Override
        public Scattered run(Share share, Attempt attempt) {
            RowHasher hasher = key.hasher();
            ByteBuffer record = ByteBuffer.allocate(Long.BYTES);
            long[] nulls = {0};
            Effort effort = key.read(share, attempt, (part, batch) -> {
                hasher.hash(batch, true);
                for (int row = 0; row < batch.size(); row++) {
                    if (batch.shows(row)) {
                        long hash = hasher.hashes[row];
                        attempt.emit(
                                KeyCounter.shareOf(hash, partitions),
                                record.putLong(0, hash).array());
                        nulls[0] += KeyCounter.hasNull(batch, row) ? 1 : 0;
                    }
                }
            });
            return new Scattered(nulls[0], effort);
        }
    }

    private record CountRepeats() implements Work<Integer, Long> {
        @Override
        public Long run(Integer partition, Attempt attempt) {
            KeyCounter counter = new KeyCounter();
            attempt.input(record -> counter.add(ByteBuffer.wrap(record).getLong()));
            return counter.repeats();
        }
    }

    static KeyCensus count(Cluster cluster, SharedSide key, List<Share> shares, long rows, Consumer<Effort> efforts) {
        int partitions = (int) Math.max(cluster.slots(), rows / KEYS_PER_PARTITION + 1);
        long[] nulls = {0};
        long[] repeats = {0};
        try (Cluster.Shuffle hashes =
                cluster.shuffle(new Scatter(key, partitions), shares, partitions, (done, task) -> {
                    nulls[0] += done.nulls;
                    efforts.accept(done.effort);
                })) {
            Map<Integer, Integer> tasks = new HashMap<>();
            for (int partition = 0; partition < partitions; partition++) {
                tasks.put(partition, partition);
            }
            hashes.run(new CountRepeats(), tasks, (found, partition) -> repeats[0] += found);
        }
        return new KeyCensus(repeats[0], nulls[0]);
    }
}
