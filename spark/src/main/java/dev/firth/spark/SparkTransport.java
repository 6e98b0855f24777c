package dev.firth.spark;

import dev.firth.rows.cluster.Transport;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.LongConsumer;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import org.apache.spark.HashPartitioner;
import org.apache.spark.SimpleFutureAction;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.util.CollectionAccumulator;
import scala.Option;
import scala.Tuple2;
import scala.collection.Iterator;
import scala.jdk.javaapi.CollectionConverters;
import scala.runtime.AbstractFunction1;
import scala.runtime.BoxedUnit;

/** Firth's jobs as Spark's: a task is a partition of an RDD, and a shuffle is Spark's own. */
final class SparkTransport implements Transport, AutoCloseable {
    private static final long POLL_MILLIS = 100;

    private final Application application;

    SparkTransport(Application application) {
        this.application = application;
    }

    @Override
    public int slots() {
        return spark(application::slots);
    }

    @Override
    public void run(byte[] job, List<byte[]> tasks, ObjIntConsumer<byte[]> results, LongConsumer progress) {
        JavaPairRDD<Integer, byte[]> nothing = spark(() -> JavaPairRDD.fromJavaRDD(empty(tasks.size())));
        read(nothing, job, numbered(tasks), results, progress);
    }

    /**
     * A task's result comes by an accumulator, since the stage that writes a shuffle returns none. That stage is made to
     * run by a job on one more partition, which stays empty.
     */
    @Override
    public Blocks shuffle(
            byte[] job, List<byte[]> tasks, int partitions, ObjIntConsumer<byte[]> results, LongConsumer progress) {
        Tasks sent = send(job, numbered(tasks));
        CollectionAccumulator<Tuple2<Integer, byte[]>> finished =
                spark(() -> application.context().sc().collectionAccumulator());
        JavaPairRDD<Integer, byte[]> shuffled = spark(() -> empty(Math.max(1, tasks.size()))
                .mapPartitionsToPair(none -> sent.write(finished))
                .partitionBy(new HashPartitioner(partitions + 1)));
        Blocks blocks = new Blocks() {
            @Override
            public void run(
                    byte[] reading, SortedMap<Integer, byte[]> own, ObjIntConsumer<byte[]> taker, LongConsumer told) {
                read(shuffled, reading, own, taker, told);
            }

            @Override
            public void close() {
                // Not at once for the blocks, which a cancelled task may still be writing: Spark's cleaner takes them.
                sent.release();
            }
        };
        BitSet passed = new BitSet();
        boolean done = false;
        try {
            await(
                    shuffled.mapPartitions(none -> List.of(new byte[0]).iterator()),
                    List.of(partitions),
                    (none, at) -> {},
                    () -> {
                        for (Tuple2<Integer, byte[]> result : finished.value()) {
                            if (!passed.get(result._1())) {
                                passed.set(result._1());
                                results.accept(result._2(), result._1());
                            }
                        }
                        progress.accept(sent.rowsRead());
                    });
            if (passed.cardinality() != tasks.size()) {
                throw new Broken("The result of a task was lost", null);
            }
            done = true;
            return blocks;
        } finally {
            if (!done) {
                blocks.close();
            }
        }
    }

    @Override
    public void close() {
        application.close();
    }

    private void read(
            JavaPairRDD<Integer, byte[]> input,
            byte[] job,
            SortedMap<Integer, byte[]> tasks,
            ObjIntConsumer<byte[]> results,
            LongConsumer progress) {
        Tasks sent = send(job, tasks);
        try {
            await(
                    spark(() -> input.mapPartitions(
                            blocks -> List.of(sent.read(blocks)).iterator())),
                    List.copyOf(tasks.keySet()),
                    results,
                    () -> progress.accept(sent.rowsRead()));
        } finally {
            sent.release();
        }
    }

    /** Passes the one element of each of these partitions. {@code meanwhile} runs now and then, and at the end. */
    private void await(
            JavaRDD<byte[]> rdd, List<Integer> partitions, ObjIntConsumer<byte[]> results, Runnable meanwhile) {
        BlockingQueue<Map.Entry<Integer, byte[]>> arrived = new LinkedBlockingQueue<>();
        SimpleFutureAction<BoxedUnit> job = spark(() -> application
                .context()
                .sc()
                .submitJob(
                        rdd.rdd(),
                        new Only(),
                        CollectionConverters.asScala(new ArrayList<Object>(partitions))
                                .toList(),
                        (index, result) -> {
                            arrived.add(Map.entry(partitions.get((Integer) index), result));
                            return BoxedUnit.UNIT;
                        },
                        () -> BoxedUnit.UNIT));
        int missing = partitions.size();
        try {
            while (missing > 0) {
                boolean ended = job.isCompleted();
                Map.Entry<Integer, byte[]> result = spark(() -> arrived.poll(POLL_MILLIS, TimeUnit.MILLISECONDS));
                if (result != null) {
                    missing--;
                    results.accept(result.getValue(), result.getKey());
                }
                meanwhile.run();
                if (result == null && ended) {
                    throw broken(job.value().get().failed().get());
                }
            }
        } finally {
            if (missing > 0 && !job.isCompleted()) {
                job.cancel(Option.apply("Firth no longer needs it"));
            }
        }
    }

    private Tasks send(byte[] job, SortedMap<Integer, byte[]> tasks) {
        return spark(() -> Tasks.send(application.context(), job, tasks, application.attempts()));
    }

    private JavaRDD<Tuple2<Integer, byte[]>> empty(int partitions) throws InterruptedException {
        JavaSparkContext context = application.context();
        return context.parallelize(List.of(), partitions);
    }

    private static SortedMap<Integer, byte[]> numbered(List<byte[]> tasks) {
        SortedMap<Integer, byte[]> numbered = new TreeMap<>();
        IntStream.range(0, tasks.size()).forEach(task -> numbered.put(task, tasks.get(task)));
        return numbered;
    }

    /** Spark throws checked exceptions unannounced. */
    private static <T> T spark(Callable<T> call) {
        return Isolation.inSpark(() -> {
            try {
                return call.call();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw broken(e);
            } catch (Exception e) {
                throw broken(e);
            }
        });
    }

    /** Spark's messages go on with stack traces. */
    private static Broken broken(Throwable cause) {
        String message = Objects.requireNonNullElse(cause.getMessage(), cause.toString());
        return new Broken(message.lines().findFirst().orElse(""), cause);
    }

    private static final class Only extends AbstractFunction1<Iterator<byte[]>, byte[]> implements Serializable {
        private static final long serialVersionUID = 1L;

        @Override
        public byte[] apply(Iterator<byte[]> results) {
            return results.next();
        }
    }
}
