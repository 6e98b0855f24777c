package dev.firth.copy;

import dev.firth.copy.change.Feed;
import dev.firth.rows.Batch;
import dev.firth.rows.cluster.Attempt;
import dev.firth.rows.cluster.Share;
import dev.firth.rows.cluster.SharedParts;
import dev.firth.rows.cluster.Witness;
import dev.firth.rows.files.DataFiles;
import dev.firth.rows.sink.Action;
import dev.firth.rows.sink.LoadPlan;
import dev.firth.rows.sink.LoadShare;
import dev.firth.rows.sink.SharedLoad;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * What every task of a copy knows.
 *
 * @param parts of a {@link Replay}
 * @param actions those of the flows, with {@code stream} as {@link Plan#load} takes them
 */
record Stage(
        SharedParts parts, List<Action> actions, @Nullable String stream, SharedLoad.Terms terms, Witness witness) {
    /** For row groups of a useful size. */
    private static final long LEAST_MEMORY = 32L << 20;

    /** Takes a batch with its flow's action, and says whether to go on. */
    interface Reader {
        boolean read(Action flow, Batch batch);
    }

    Flows flows(Attempt attempt) {
        return (Flows) parts.source(attempt);
    }

    LoadPlan load(Attempt attempt) {
        return flows(attempt).plan().load(actions, stream);
    }

    /** The caller closes it. */
    LoadShare join(Attempt attempt) {
        // Nothing is written before this machine has shown that it has the driver's plan and folder.
        parts.parts(attempt);
        witness.require();
        return flows(attempt).sink().join(load(attempt), terms, memory());
    }

    void read(Share share, Attempt attempt, Reader reader) {
        share.forEach(
                parts.parts(attempt),
                (piece, part) -> piece.read(batch -> {
                    attempt.progress(0);
                    return reader.read(((Feed.Flow) piece).action(), batch);
                }));
    }

    /** An executor may run a task on each of its cores. */
    private static long memory() {
        long all = DataFiles.usualMemory();
        return Math.max(Math.min(all, LEAST_MEMORY), all / Runtime.getRuntime().availableProcessors());
    }

    /** Throws once the task is cancelled. */
    static BooleanSupplier wanted(Attempt attempt) {
        return () -> {
            attempt.progress(0);
            return true;
        };
    }
}
