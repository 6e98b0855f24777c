package dev.firth.copy;

import dev.firth.copy.change.Feed;
import dev.firth.rows.Batch;
import dev.firth.rows.sink.Action;
import dev.firth.rows.sink.BatchWriter;
import dev.firth.rows.sink.Load;
import dev.firth.rows.spool.Workers;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BooleanSupplier;
import java.util.function.LongConsumer;

/** Streams flows into a load, on as many threads as there are cores and pieces. */
final class Transfer {
    private static final long ROWS_PER_REPORT = 1 << 18;

    private final Plan plan;
    private final Rejects rejects;
    private final LongConsumer progress;
    private final AtomicLong read = new AtomicLong();
    private final LongAdder passed = new LongAdder();

    Transfer(Plan plan, Rejects rejects, LongConsumer progress) {
        this.plan = plan;
        this.rejects = rejects;
        this.progress = progress;
    }

    /** With one thread, rows keep their order. */
    void run(List<Feed.Flow> flows, Load load, int threads) {
        try (Keys keys = new Keys(plan.schemas)) {
            Iterator<Feed.Flow> pieces = flows.stream()
                    .flatMap(flow -> (threads == 1
                                    ? List.of(flow.rows())
                                    : flow.rows().split())
                            .stream().map(piece -> new Feed.Flow(flow.action(), piece)))
                    .iterator();
            Workers.run(threads, pieces, () -> new Mover(load, keys));
            keys.requireDistinct();
        }
    }

    long rowsRead() {
        return read.get() + rejects.unreadCount();
    }

    /** How many rows the load was given. */
    long rowsPassed() {
        return passed.sum();
    }

    private final class Mover implements Workers.Worker<Feed.Flow> {
        private final Shaper shaper = new Shaper(plan, rejects);
        private final Map<Action, BatchWriter> writers = new EnumMap<>(Action.class);
        private final Load load;
        private final Keys keys;

        Mover(Load load, Keys keys) {
            this.load = load;
            this.keys = keys;
        }

        @Override
        public void run(Feed.Flow flow, BooleanSupplier goOn) {
            flow.rows().read(batch -> {
                shaper.shape(flow.action(), batch, (action, converted, given) -> write(action, converted));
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
            writers.values().forEach(BatchWriter::finish);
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
