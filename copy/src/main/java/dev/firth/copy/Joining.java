package dev.firth.copy;

import dev.firth.rows.cluster.Attempt;
import dev.firth.rows.cluster.Cluster;
import dev.firth.rows.cluster.Share;
import dev.firth.rows.cluster.Work;
import dev.firth.rows.sink.Action;
import dev.firth.rows.sink.BatchWriter;
import dev.firth.rows.sink.LoadShare;
import dev.firth.rows.sink.SharedLoad;
import dev.firth.rows.spool.Groups;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The rounds of a copy on a cluster that go by key. The source is read once more, and its keys meet each other and
 * those of the sink's files in a shuffle. Then the files that lose rows are written again.
 */
final class Joining {
    /** The first byte of a record, which is followed by the key's length, the key and the value. */
    private static final byte FOR_KEYS = 0;

    private static final byte FOR_MERGE = 1;
    private static final int HEADER = 1 + Integer.BYTES;

    private Joining() {}

    /** Either a share of the source, or some of the sink's files with the number of the first. */
    private record Input(@Nullable Share share, int first, List<SharedLoad.TableFile> files) {}

    static void run(Cluster cluster, Stage stage, List<Share> shares, SharedLoad load) {
        int partitions = cluster.tasks();
        List<Input> inputs = new ArrayList<>();
        shares.forEach(share -> inputs.add(new Input(share, 0, List.of())));
        inputs.addAll(cut(load.candidates(), partitions));
        Map<Integer, Boolean> all = new TreeMap<>();
        for (int partition = 0; partition < partitions; partition++) {
            all.put(partition, true);
        }
        try (Cluster.Shuffle records =
                cluster.shuffle(new Emitting(stage, partitions), inputs, partitions, (done, task) -> {})) {
            records.run(new Merging(stage), all, (result, partition) -> load.adopt(result));
        }
        cluster.run(new Rewriting(stage), cut(load.losers(), partitions), (result, task) -> load.adopt(result));
    }

    private static List<Input> cut(List<SharedLoad.TableFile> files, int tasks) {
        List<Input> inputs = new ArrayList<>();
        int each = (files.size() + tasks - 1) / tasks;
        for (int first = 0; first < files.size(); first += each) {
            inputs.add(new Input(null, first, List.copyOf(files.subList(first, Math.min(files.size(), first + each)))));
        }
        return inputs;
    }

    /** It writes no file, so that it can run again whenever its records are lost. */
    private record Emitting(Stage stage, int partitions) implements Work<Input, Boolean> {
        @Override
        public Boolean run(Input input, Attempt attempt) {
            try (LoadShare share = stage.join(attempt)) {
                BiConsumer<byte[], byte[]> forMerge = emitter(FOR_MERGE, attempt);
                for (int i = 0; i < input.files.size(); i++) {
                    share.matching().scan(input.first + i, input.files.get(i), forMerge, Stage.wanted(attempt));
                }
                if (input.share != null) {
                    emit(input.share, share, attempt);
                }
                return true;
            }
        }

        private void emit(Share rows, LoadShare share, Attempt attempt) {
            Plan plan = stage.flows(attempt).plan();
            Shaper shaper = new Shaper(plan, null);
            BiConsumer<byte[], byte[]> forKeys = emitter(FOR_KEYS, attempt);
            BiConsumer<byte[], byte[]> forMerge = emitter(FOR_MERGE, attempt);
            Map<Action, BatchWriter> writers = new EnumMap<>(Action.class);
            stage.read(rows, attempt, (flow, batch) -> {
                shaper.shape(flow, batch, (action, converted, given) -> {
                    if (action.needsKey()) {
                        Keys.records(plan.schemas.key, action, converted, forKeys);
                    }
                    Action simple = plan.simplify(action);
                    if (simple != null && simple != Action.APPEND && converted.shown() > 0) {
                        writers.computeIfAbsent(
                                        simple, first -> share.matching().records(first, forMerge))
                                .write(converted);
                    }
                });
                return true;
            });
            writers.values().forEach(BatchWriter::finish);
        }

        /** The low bits of the hash are left for {@link Groups} to spread a partition by. */
        private BiConsumer<byte[], byte[]> emitter(byte kind, Attempt attempt) {
            return (key, value) -> attempt.emit(
                    (int) ((Groups.hash(key) >>> 32) % partitions),
                    ByteBuffer.allocate(HEADER + key.length + value.length)
                            .put(kind)
                            .putInt(key.length)
                            .put(key)
                            .put(value)
                            .array());
        }
    }

    private record Merging(Stage stage) implements Work<Boolean, SharedLoad.Result> {
        @Override
        public SharedLoad.Result run(Boolean unused, Attempt attempt) {
            try (LoadShare share = stage.join(attempt)) {
                if (stage.load(attempt).onlyAppends()) {
                    take(attempt, (key, value) -> {});
                } else {
                    share.matching().merge(forMerge -> take(attempt, forMerge));
                }
                return share.finish();
            }
        }

        private void take(Attempt attempt, BiConsumer<byte[], byte[]> forMerge) {
            try (Keys keys = new Keys(stage.flows(attempt).plan().schemas)) {
                attempt.input(record -> {
                    int end = HEADER + ByteBuffer.wrap(record).getInt(1);
                    byte[] key = Arrays.copyOfRange(record, HEADER, end);
                    byte[] value = Arrays.copyOfRange(record, end, record.length);
                    if (record[0] == FOR_KEYS) {
                        keys.take(key, value);
                    } else {
                        forMerge.accept(key, value);
                    }
                });
                keys.requireDistinct();
            }
        }
    }

    private record Rewriting(Stage stage) implements Work<Input, SharedLoad.Result> {
        @Override
        public SharedLoad.Result run(Input input, Attempt attempt) {
            try (LoadShare share = stage.join(attempt)) {
                input.files.forEach(file -> share.matching().rewrite(file, Stage.wanted(attempt)));
                return share.finish();
            }
        }
    }
}
