package dev.firth.spark;

import dev.firth.rows.cluster.Transport;
import java.io.Serializable;
import java.util.Collections;
import java.util.Iterator;
import java.util.SortedMap;
import java.util.function.BooleanSupplier;
import java.util.function.ObjIntConsumer;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.util.CollectionAccumulator;
import org.apache.spark.util.LongAccumulator;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/**
 * A job and its tasks as executors get them. They travel as a broadcast, which Spark neither shows nor logs.
 *
 * @param bytes the job, and then each task after the number of its partition
 */
record Tasks(Broadcast<byte[][]> bytes, LongAccumulator rows, int attempts) implements Serializable {
    private static Transport.@Nullable Runner runner;

    static Tasks send(JavaSparkContext spark, byte[] job, SortedMap<Integer, byte[]> tasks, int attempts) {
        byte[][] bytes = new byte[tasks.isEmpty() ? 1 : tasks.lastKey() + 2][];
        bytes[0] = job;
        tasks.forEach((partition, task) -> bytes[partition + 1] = task);
        return new Tasks(spark.broadcast(bytes), spark.sc().longAccumulator(), attempts);
    }

    /** On the driver: of the tasks that have ended. */
    long rowsRead() {
        return rows.sum();
    }

    /** On the driver. An executor that still needs them fetches them again. */
    void release() {
        if (SparkEnv.get() != null && !SparkEnv.get().isStopped()) {
            bytes.unpersist(false);
        }
    }

    /** Runs this partition's task, on the blocks of a shuffle or on none. */
    byte[] read(Iterator<Tuple2<Integer, byte[]>> blocks) {
        TaskContext task = TaskContext.get();
        Iterator<byte[]> input = new Iterator<>() {
            @Override
            public boolean hasNext() {
                return Isolation.inSpark(blocks::hasNext);
            }

            @Override
            public byte[] next() {
                return Isolation.inSpark(blocks::next)._2();
            }
        };
        return run(bytes.value(), task, input, (block, partition) -> {}, task::isInterrupted);
    }

    /** Runs this partition's task, and gives the blocks that it writes. */
    Iterator<Tuple2<Integer, byte[]>> write(CollectionAccumulator<Tuple2<Integer, byte[]>> results) {
        TaskContext task = TaskContext.get();
        byte[][] all = bytes.value();
        if (all.length == 1) {
            return Collections.emptyIterator();
        }
        Outflow blocks = new Outflow();
        task.addTaskCompletionListener(ended -> {
            blocks.abandon();
        });
        blocks.start(() -> results.add(new Tuple2<>(
                task.partitionId(),
                run(
                        all,
                        task,
                        Collections.emptyIterator(),
                        blocks::put,
                        () -> task.isInterrupted() || blocks.isAbandoned()))));
        return blocks;
    }

    private byte[] run(
            byte[][] all,
            TaskContext task,
            Iterator<byte[]> input,
            ObjIntConsumer<byte[]> output,
            BooleanSupplier cancelled) {
        Transport.Link link =
                new Transport.Link(input, output, rows::add, cancelled, task.attemptNumber() + 1 >= attempts);
        Transport.Runner firth = runner();
        try {
            return Isolation.inFirth(() -> firth.run(all[0], all[task.partitionId() + 1], link));
        } catch (RuntimeException e) {
            // The driver could not load the class of Firth's exception.
            throw new IllegalStateException(e.getMessage());
        }
    }

    private static synchronized Transport.Runner runner() {
        if (runner == null) {
            Transport.Runner host = Isolation.create("dev.firth.rows.cluster.Host");
            if (!SparkEnv.get().executorId().equals("driver")) {
                host.shareMachine();
            }
            runner = host;
        }
        return runner;
    }
}
