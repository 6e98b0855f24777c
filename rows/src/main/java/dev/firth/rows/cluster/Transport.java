package dev.firth.rows.cluster;

import java.util.Iterator;
import java.util.List;
import java.util.SortedMap;
import java.util.function.BooleanSupplier;
import java.util.function.LongConsumer;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A scheduler, which brings a job and each of its tasks to the {@link Runner} of some machine. It runs a task again if
 * that throws or its machine is lost.
 *
 * <p>Each call returns when every task has a result. Results come on the caller's thread, once for each task and in any
 * order, with the task's position. If the consumer throws or the thread is interrupted, the job is cancelled. Progress
 * is a rough total of what the tasks have reported. Several threads may call at once.
 *
 * <p>This file is all that a scheduler's class loader shares with Firth's, so it names only types of the JDK.
 */
public interface Transport {
    /** How many tasks can run at once, at least 1. */
    int slots();

    void run(byte[] job, List<byte[]> tasks, ObjIntConsumer<byte[]> results, LongConsumer progress);

    /** The same, and keeps the blocks that each task's last attempt wrote. */
    Blocks shuffle(
            byte[] job, List<byte[]> tasks, int partitions, ObjIntConsumer<byte[]> results, LongConsumer progress);

    /** Firth's end in an executor, for any number of threads. */
    interface Runner {
        /** Returns the task's result, or the failure that ends its job. It throws to be tried again. */
        byte[] run(byte[] job, byte[] task, Link link);

        /** Tells that the process gets a task for each core, so that none should start threads to fill them. */
        void shareMachine();
    }

    /**
     * What ties an attempt at a task to its transport.
     *
     * @param input the blocks of the partition that it reads
     * @param output takes a block, with its partition
     * @param progress takes rows that were read since its last call
     * @param last whether the task would not be run again if it threw
     */
    record Link(
            Iterator<byte[]> input,
            ObjIntConsumer<byte[]> output,
            LongConsumer progress,
            BooleanSupplier cancelled,
            boolean last) {}

    /** The scheduler could not start or has given up a job, or the caller was interrupted. */
    final class Broken extends RuntimeException {
        private static final long serialVersionUID = 1L;

        public Broken(String message, @Nullable Throwable cause) {
            super(message, cause);
        }
    }

    /** What a shuffle wrote. A task whose blocks are lost is run again. */
    interface Blocks extends AutoCloseable {
        /** Each task reads the partition that it is listed under, and its result comes with that number. */
        void run(byte[] job, SortedMap<Integer, byte[]> tasks, ObjIntConsumer<byte[]> results, LongConsumer progress);

        @Override
        void close();
    }
}
