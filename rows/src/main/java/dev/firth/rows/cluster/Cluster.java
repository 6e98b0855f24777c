package dev.firth.rows.cluster;

import dev.firth.rows.Connection;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.LongConsumer;
import java.util.function.ObjIntConsumer;
import java.util.function.Supplier;

/**
 * The driver's view of a cluster.
 *
 * <p>Results come on the caller's thread, once for each task and in any order, with the task's position. All those of
 * one call may be in the driver's memory at once, so large ones are asked for a few tasks at a time. A task's {@code
 * FirthException} is thrown here with its code and hint. That, a throwing consumer or an interrupt cancels the job.
 */
public final class Cluster {
    /** Enough that a slow or repeated task holds up little. */
    private static final int TASKS_PER_SLOT = 4;

    private final Transport transport;
    private final Supplier<Site> site;
    private final Supplier<Map<String, Connection>> connections;
    private final UUID run;
    private final LongConsumer progress;

    /** Executors know the connections that the supplier gives when a job starts. */
    public Cluster(Transport transport, Supplier<Site> site, Supplier<Map<String, Connection>> connections) {
        this(transport, site, connections, UUID.randomUUID(), rows -> {});
    }

    private Cluster(
            Transport transport,
            Supplier<Site> site,
            Supplier<Map<String, Connection>> connections,
            UUID run,
            LongConsumer progress) {
        this.transport = transport;
        this.site = site;
        this.connections = connections;
        this.run = run;
        this.progress = progress;
    }

    /** The same cluster, whose jobs each tell a rough total of {@link Attempt#progress}. */
    public Cluster reportingTo(LongConsumer listener) {
        return new Cluster(transport, site, connections, run, listener);
    }

    /** How many tasks can run at once. */
    public int slots() {
        return guarded(transport::slots);
    }

    /** Into how many tasks a job is best cut. */
    public int tasks() {
        return TASKS_PER_SLOT * slots();
    }

    public <T, R> void run(Work<T, R> work, List<T> tasks, ObjIntConsumer<R> results) {
        if (!tasks.isEmpty()) {
            guard(() ->
                    transport.run(job(work, 0), tasks.stream().map(Wire::write).toList(), reading(results), progress));
        }
    }

    /**
     * Runs tasks that {@link Attempt#emit} records. One may run again at any time until the shuffle is closed, and must
     * then give each partition the same records.
     */
    public <T, R> Shuffle shuffle(Work<T, R> work, List<T> tasks, int partitions, ObjIntConsumer<R> results) {
        return new Shuffle(guarded(() -> transport.shuffle(
                job(work, partitions),
                tasks.stream().map(Wire::write).toList(),
                partitions,
                reading(results),
                progress)));
    }

    /** Records in partitions, which can be read any number of times. */
    public final class Shuffle implements AutoCloseable {
        private final Transport.Blocks blocks;

        private Shuffle(Transport.Blocks blocks) {
            this.blocks = blocks;
        }

        /** A task's {@link Attempt#input} is the partition that it is listed under. Its result has that number. */
        public <T, R> void run(Work<T, R> work, Map<Integer, T> tasks, ObjIntConsumer<R> results) {
            SortedMap<Integer, byte[]> written = new TreeMap<>();
            tasks.forEach((partition, task) -> written.put(partition, Wire.write(task)));
            if (!written.isEmpty()) {
                guard(() -> blocks.run(job(work, 0), written, reading(results), progress));
            }
        }

        @Override
        public void close() {
            blocks.close();
        }
    }

    private byte[] job(Work<?, ?> work, int partitions) {
        return Wire.write(new Job(run, site.get(), connections.get(), work, partitions));
    }

    private static void guard(Runnable call) {
        guarded(() -> {
            call.run();
            return call;
        });
    }

    private static <V> V guarded(Supplier<V> call) {
        try {
            return call.get();
        } catch (Transport.Broken e) {
            throw ClusterErrors.broken(e);
        }
    }

    @SuppressWarnings("unchecked")
    private static <R> ObjIntConsumer<byte[]> reading(ObjIntConsumer<R> results) {
        return (bytes, task) -> {
            Object result = Wire.read(bytes, Object.class);
            if (result instanceof Failure failure) {
                throw failure.exception();
            }
            results.accept((R) result, task);
        };
    }
}
