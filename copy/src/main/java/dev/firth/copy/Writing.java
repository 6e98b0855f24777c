package dev.firth.copy;

import dev.firth.copy.change.Feed;
import dev.firth.rows.Batch;
import dev.firth.rows.Part;
import dev.firth.rows.cluster.Attempt;
import dev.firth.rows.cluster.Share;
import dev.firth.rows.cluster.Work;
import dev.firth.rows.sink.Action;
import dev.firth.rows.sink.BatchWriter;
import dev.firth.rows.sink.LoadShare;
import dev.firth.rows.sink.SharedLoad;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The first round of a copy on a cluster: a task converts its share of the rows, and writes those that are appended.
 *
 * @param room for the bad rows of one task, as {@link SetAside} takes it
 */
record Writing(Stage stage, boolean tolerant, long mostRejects, long room) implements Work<Share, Writing.Done> {
    /**
     * What a task has done.
     *
     * @param files absent if it stopped early, at a refusal or past the limit of bad rows
     * @param keyed whether some row had an action that needs its key
     * @param bad absent if they were too many to send
     */
    record Done(
            SharedLoad.@Nullable Result files,
            long read,
            long passed,
            boolean keyed,
            SetAside.@Nullable Rows bad,
            Map<String, String> warnings,
            @Nullable Refusal refusal) {}

    /** It is a result, so that the driver can name the one that comes first in the source. */
    record Refusal(int part, int piece, ErrorCode code, String message, String hint) {}

    @Override
    public Done run(Share share, Attempt attempt) {
        try (LoadShare files = stage.join(attempt);
                SetAside bad = new SetAside(tolerant, room)) {
            Flows flows = stage.flows(attempt);
            Mover mover = new Mover(flows.plan(), files, bad, attempt);
            Refusal refusal = move(share, stage.parts().parts(attempt), mover);
            return new Done(
                    refusal == null && bad.count() <= mostRejects ? mover.finish() : null,
                    mover.read,
                    mover.passed,
                    mover.keyed,
                    bad.rows(),
                    flows.source().warningsByTopic(),
                    refusal);
        }
    }

    private @Nullable Refusal move(Share share, List<Part> all, Mover mover) {
        for (int part : share.parts()) {
            int piece = share.slice();
            try {
                List<Part> pieces = all.get(part).split();
                for (; piece < pieces.size(); piece += share.slices()) {
                    Feed.Flow flow = (Feed.Flow) pieces.get(piece);
                    flow.read(batch -> mover.move(flow.action(), batch) <= mostRejects);
                    if (mover.bad.count() > mostRejects) {
                        return null;
                    }
                }
            } catch (FirthException e) {
                if (!e.code().isRefusal()) {
                    throw e;
                }
                return new Refusal(part, piece, e.code(), e.getMessage(), e.hint());
            }
        }
        return null;
    }

    private static final class Mover {
        private final Plan plan;
        private final LoadShare files;
        private final SetAside bad;
        private final Attempt attempt;
        private final Shaper shaper;
        private final Map<Action, BatchWriter> writers = new EnumMap<>(Action.class);
        private long read;
        private long passed;
        private boolean keyed;

        Mover(Plan plan, LoadShare files, SetAside bad, Attempt attempt) {
            this.plan = plan;
            this.files = files;
            this.bad = bad;
            this.attempt = attempt;
            this.shaper = new Shaper(plan, bad);
        }

        /** Returns how many rows are bad so far. */
        long move(Action flow, Batch batch) {
            shaper.shape(flow, batch, (action, converted, given) -> {
                Action simple = plan.simplify(action);
                int count = converted.shown();
                keyed |= count > 0 && action.needsKey();
                if (simple != null && count > 0) {
                    writers.computeIfAbsent(simple, files::writer).write(converted);
                    passed += count;
                }
            });
            int count = batch.shown();
            read += count;
            attempt.progress(count);
            return bad.count();
        }

        SharedLoad.Result finish() {
            writers.values().forEach(BatchWriter::finish);
            return files.finish();
        }
    }
}
