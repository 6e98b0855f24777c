package dev.firth.rows.cluster;

import dev.firth.rows.address.Tables;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.Storage;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.function.LongConsumer;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;

/**
 * Two hosts on the caller's thread, which share only bytes with it. Tasks run in a random order. With {@link #unruly},
 * they also die midway, run twice, and lose their host and its blocks.
 */
public final class InProcessCluster implements Transport, AutoCloseable {
    private static final int ATTEMPTS = 4;

    private final int slots;
    private final Random random;
    private final Host[] hosts = {new Host(), new Host()};
    private boolean unruly;
    private Runnable beforeJob = () -> {};
    private int attempts;
    private int mishaps;
    private long largestCall;

    public InProcessCluster(int slots, long seed) {
        this.slots = slots;
        this.random = new Random(seed);
    }

    /** Executors that read local files. */
    public record LocalSite() implements Site {
        @Override
        public ObjectStore openStore() {
            return Storage.local();
        }
    }

    private record Done(byte[] result, Map<Integer, List<byte[]>> blocks) {}

    public InProcessCluster unruly() {
        unruly = true;
        return this;
    }

    public InProcessCluster beforeEachJob(Runnable action) {
        beforeJob = action;
        return this;
    }

    /** Local tables, whose work goes to this cluster. */
    public Tables tables() {
        return new Tables(Storage.local()).on(this, LocalSite::new);
    }

    public int attempts() {
        return attempts;
    }

    /** Attempts that died, or whose results were thrown away. */
    public int mishaps() {
        return mishaps;
    }

    /** The most bytes of results that one call has brought to the driver. */
    public long largestCall() {
        return largestCall;
    }

    @Override
    public int slots() {
        return slots;
    }

    @Override
    public void run(byte[] job, List<byte[]> tasks, ObjIntConsumer<byte[]> results, LongConsumer progress) {
        runAll(job, numbered(tasks), task -> List.of(), results, progress);
    }

    @Override
    public Blocks shuffle(
            byte[] job, List<byte[]> tasks, int partitions, ObjIntConsumer<byte[]> results, LongConsumer progress) {
        Map<Integer, Done> written = runAll(job, numbered(tasks), task -> List.of(), results, progress);
        return new Blocks() {
            @Override
            public void run(
                    byte[] reading, SortedMap<Integer, byte[]> own, ObjIntConsumer<byte[]> taker, LongConsumer told) {
                if (!tasks.isEmpty() && mishap()) {
                    int lost = random.nextInt(tasks.size());
                    written.put(lost, complete(job, tasks.get(lost), List.of(), rows -> {}));
                }
                runAll(reading, own, this::partition, taker, told);
            }

            private List<byte[]> partition(int number) {
                List<byte[]> blocks = new ArrayList<>();
                written.values().forEach(done -> blocks.addAll(done.blocks.getOrDefault(number, List.of())));
                Collections.shuffle(blocks, random);
                return blocks;
            }

            @Override
            public void close() {
                written.clear();
            }
        };
    }

    @Override
    public void close() {
        List.of(hosts).forEach(Host::close);
    }

    private synchronized Map<Integer, Done> runAll(
            byte[] job,
            Map<Integer, byte[]> tasks,
            IntFunction<List<byte[]>> inputs,
            ObjIntConsumer<byte[]> results,
            LongConsumer progress) {
        beforeJob.run();
        List<Integer> order = new ArrayList<>(tasks.keySet());
        Collections.shuffle(order, random);
        Map<Integer, Done> all = new TreeMap<>();
        long[] rows = {0};
        long bytes = 0;
        for (int task : order) {
            Done done = complete(job, tasks.get(task), inputs.apply(task), more -> progress.accept(rows[0] += more));
            if (mishap()) {
                Done again = complete(job, tasks.get(task), inputs.apply(task), more -> {});
                done = random.nextBoolean() ? done : again;
            }
            all.put(task, done);
            bytes += done.result.length;
            largestCall = Math.max(largestCall, bytes);
            results.accept(done.result, task);
        }
        return all;
    }

    private Done complete(byte[] job, byte[] task, List<byte[]> input, LongConsumer progress) {
        for (int attempt = 1; ; attempt++) {
            attempts++;
            boolean last = attempt == ATTEMPTS;
            int host = random.nextInt(hosts.length);
            int[] life = {!last && mishap() ? random.nextInt(3) : Integer.MAX_VALUE};
            Map<Integer, List<byte[]>> blocks = new TreeMap<>();
            ObjIntConsumer<byte[]> output =
                    (block, partition) -> blocks.computeIfAbsent(partition, absent -> new ArrayList<>())
                            .add(block);
            try {
                return new Done(
                        hosts[host].run(
                                job,
                                task,
                                new Transport.Link(input.iterator(), output, progress, () -> life[0]-- <= 0, last)),
                        blocks);
            } catch (RuntimeException e) {
                if (last) {
                    throw e;
                } else if (life[0] < 0 && random.nextInt(4) == 0) {
                    hosts[host].close();
                    hosts[host] = new Host();
                }
            }
        }
    }

    private boolean mishap() {
        boolean happens = unruly && random.nextInt(4) == 0;
        mishaps += happens ? 1 : 0;
        return happens;
    }

    private static Map<Integer, byte[]> numbered(List<byte[]> tasks) {
        Map<Integer, byte[]> numbered = new TreeMap<>();
        IntStream.range(0, tasks.size()).forEach(task -> numbered.put(task, tasks.get(task)));
        return numbered;
    }
}
