package dev.firth.copy;

import dev.firth.copy.change.Feed;
import dev.firth.rows.Batch;
import dev.firth.rows.Part;
import dev.firth.rows.sink.Action;
import dev.firth.rows.sink.BatchWriter;
import dev.firth.rows.sink.Load;
import dev.firth.rows.sink.LoadPlan;
import dev.firth.rows.spool.Workers;
import dev.firth.storage.FirthException;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BooleanSupplier;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Streams flows into a load, on as many threads as there are cores and pieces. */
final class Transfer implements Passage {
    private static final long ROWS_PER_REPORT = 1 << 18;

    private final Plan plan;
    private final List<Feed.Flow> flows;
    private final int threads;
    private final Rejects rejects;
    private final LongConsumer progress;
    private final AtomicLong read = new AtomicLong();
    private final LongAdder passed = new LongAdder();
    private volatile @Nullable Refusal refusal;

    /** They are numbered in the order of the source. */
    private record Piece(long number, Action action, Part rows) {}

    /** The pieces before it are read on, so that the fault that is named does not depend on the threads. */
    private record Refusal(long piece, FirthException cause) {}

    /** With one thread, rows keep their order. */
    Transfer(Plan plan, List<Feed.Flow> flows, int threads, Rejects rejects, LongConsumer progress) {
        this.plan = plan;
        this.flows = flows;
        this.threads = threads;
        this.rejects = rejects;
        this.progress = progress;
    }

    @Override
    public void run(LoadPlan planned, Load load) {
        try (Keys keys = new Keys(plan.schemas)) {
            AtomicLong numbers = new AtomicLong();
            Iterator<Piece> pieces = flows.stream()
                    .takeWhile(flow -> refusal == null)
                    .flatMap(flow -> (threads == 1
                                    ? List.of(flow.rows())
                                    : flow.rows().split())
                            .stream().map(piece -> new Piece(numbers.getAndIncrement(), flow.action(), piece)))
                    .iterator();
            Workers.run(threads, pieces, () -> new Mover(load, keys));
            Refusal first = refusal;
            if (first != null) {
                throw first.cause;
            }
            keys.requireDistinct();
        }
    }

    @Override
    public long rowsRead() {
        return read.get() + rejects.unreadCount();
    }

    @Override
    public long rowsPassed() {
        return passed.sum();
    }

    private boolean isWanted(Piece piece) {
        Refusal first = refusal;
        return first == null || piece.number < first.piece;
    }

    private synchronized void refuse(Piece piece, FirthException cause) {
        if (isWanted(piece)) {
            refusal = new Refusal(piece.number, cause);
        }
    }

    private final class Mover implements Workers.Worker<Piece> {
        private final Shaper shaper = new Shaper(plan, rejects);
        private final Map<Action, BatchWriter> writers = new EnumMap<>(Action.class);
        private final Load load;
        private final Keys keys;

        Mover(Load load, Keys keys) {
            this.load = load;
            this.keys = keys;
        }

        @Override
        public void run(Piece piece, BooleanSupplier goOn) {
            try {
                if (isWanted(piece)) {
                    move(piece, () -> goOn.getAsBoolean() && isWanted(piece));
                }
            } catch (FirthException e) {
                // Past the limit of rejects, every other piece would only stop at its next bad row.
                if (!e.code().isRefusal() || rejects.count() > 0) {
                    throw e;
                }
                refuse(piece, e);
            }
        }

        private void move(Piece piece, BooleanSupplier goOn) {
            piece.rows.read(batch -> {
                shaper.shape(piece.action, batch, (action, converted, given) -> write(action, converted));
                int count = batch.shown();
                long total = read.addAndGet(count);
                if (total % ROWS_PER_REPORT < count) {
                    progress.accept(total);
                }
                return goOn.getAsBoolean();
            });
        }

        @Override
        public void finish() {
            if (refusal == null) {
                writers.values().forEach(BatchWriter::finish);
            }
        }

        private void write(Action action, Batch batch) {
            if (action.needsKey()) {
                keys.add(action, batch);
            }
            Action simple = plan.simplify(action);
            int count = batch.shown();
            if (simple != null && count > 0) {
                writers.computeIfAbsent(simple, load::writer).write(batch);
                passed.add(count);
            }
        }
    }
}
