package dev.firth.rows.sink;

import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import org.jspecify.annotations.Nullable;

/** A sink whose data files other processes can write, for one of them to commit. */
public interface SharedSink extends Sink {
    /** A reason for {@link #needsOneWriter}. */
    String MERGES = "--merge-files takes one writer";

    /** Why one process must write all rows, as in "the sink is one file", or null if several can. */
    @Nullable
    String needsOneWriter();

    Twin twin();

    @Override
    SharedLoad begin(LoadPlan plan);

    /**
     * Takes part in a load that another process has begun. For a twin, on any threads and any number of times.
     *
     * @param plan equal to that of the load
     * @param memory for rows that wait to be written
     */
    LoadShare join(LoadPlan plan, SharedLoad.Terms terms, long memory);

    /** A value from which another process gets this sink as it was opened, whatever has been written since. */
    interface Twin {
        Location location();

        SharedSink open(ObjectStore store);
    }
}
