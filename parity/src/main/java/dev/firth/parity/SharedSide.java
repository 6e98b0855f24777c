package dev.firth.parity;

import dev.firth.rows.cluster.Attempt;
import dev.firth.rows.cluster.Share;
import dev.firth.rows.cluster.SharedParts;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

/** One side of a comparison as executors read it. */
record SharedSide(SharedParts parts, Projection projection, boolean portable) {
    /** What a task read, and what the source has had to say on its executor. */
    record Effort(long rows, long bytes, Map<String, String> warnings) {}

    RowHasher hasher() {
        return RowHasher.of(projection, portable);
    }

    Effort read(Share share, Attempt attempt, Crew.Reader reader) {
        long[] rows = {0};
        share.forEach(
                parts.parts(attempt),
                (piece, part) -> piece.read(batch -> {
                    reader.accept(part, batch);
                    rows[0] += batch.size();
                    attempt.progress(batch.size());
                    return true;
                }));
        // Tasks share the executor's count, and each reports what no other has.
        long total = attempt.tables().bytesRead();
        long reported = attempt.once(Effort.class, AtomicLong::new).getAndAccumulate(total, Math::max);
        return new Effort(
                rows[0], Math.max(0, total - reported), parts.source(attempt).warningsByTopic());
    }
}
