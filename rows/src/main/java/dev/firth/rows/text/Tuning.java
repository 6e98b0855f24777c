package dev.firth.rows.text;

import dev.firth.rows.spool.Workers;
import dev.firth.storage.ObjectInfo;
import dev.firth.storage.ObjectStore;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * How a read is carried out, which changes no result.
 *
 * @param bytes whether CSV is scanned as bytes where it can be
 * @param threads for the survey
 * @param crew takes the survey in place of those threads
 */
record Tuning(
        boolean bytes,
        int bufferBytes,
        long pieceBytes,
        int threads,
        @Nullable Crew crew) {
    /** So many small files take longer than a job on a cluster. */
    private static final int FEW_FILES = 64;

    Tuning(boolean bytes, int bufferBytes, long pieceBytes, int threads) {
        this(bytes, bufferBytes, pieceBytes, threads, null);
    }

    static Tuning usual() {
        return new Tuning(true, 1 << 19, 32L << 20, Workers.count());
    }

    /** With the crew, unless there is too little for it to do. */
    Tuning with(@Nullable Crew offered, List<ObjectInfo> files) {
        boolean much = files.size() > FEW_FILES
                || files.stream().mapToLong(ObjectInfo::size).sum() > pieceBytes;
        return new Tuning(bytes, bufferBytes, pieceBytes, threads, much ? offered : null);
    }

    <T> Errand.Results<T> run(ObjectStore store, TextOptions options, int count, IntFunction<Errand<T>> errands) {
        return crew != null
                ? crew.run(store, options, count, errands)
                : new Ahead<>(threads, count, index -> {
                    Errand<T> errand = errands.apply(index);
                    return () -> errand.run(store, options);
                });
    }

    /**
     * For one of several files that are surveyed at once: threads by its share of their size. It keeps the crew only if
     * it is more than one task's share.
     */
    Tuning share(long size, long total) {
        if (crew != null) {
            boolean large = size > pieceBytes && size > total / crew.cluster().tasks();
            return new Tuning(bytes, bufferBytes, pieceBytes, 1, large ? crew : null);
        }
        return new Tuning(bytes, bufferBytes, pieceBytes, (int)
                Math.max(1, Math.ceil((double) size / Math.max(1, total) * threads)));
    }
}
