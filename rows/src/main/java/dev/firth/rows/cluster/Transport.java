package dev.firth.rows.cluster;

import java.util.List;
import java.util.SortedMap;
import java.util.function.LongConsumer;
import java.util.function.ObjIntConsumer;

/**
 * A scheduler, which brings a job and each of its tasks to the {@link Host} of some machine. It runs a task again if
 * that throws or its machine is lost.
 *
 * <p>Each call returns when every task has a result. Results come on the caller's thread, once for each task and in any
 * order, with the task's position. If the consumer throws or the thread is interrupted, the job is cancelled. Progress
 * is a rough total of what the tasks have reported. Several threads may call at once.
 */
public interface Transport {
    /** How many tasks can run at once, at least 1. */
    int slots();

    void run(byte[] job, List<byte[]> tasks, ObjIntConsumer<byte[]> results, LongConsumer progress);

    /** The same, and keeps the blocks that each task's last attempt wrote. */
    Blocks shuffle(
            byte[] job, List<byte[]> tasks, int partitions, ObjIntConsumer<byte[]> results, LongConsumer progress);

    /** What a shuffle wrote. A task whose blocks are lost is run again. */
    interface Blocks extends AutoCloseable {
        /** Each task reads the partition that it is listed under, and its result comes with that number. */
        void run(byte[] job, SortedMap<Integer, byte[]> tasks, ObjIntConsumer<byte[]> results, LongConsumer progress);

        @Override
        void close();
    }
}
