package dev.firth.copy.change;

import dev.firth.rows.Changing;
import dev.firth.rows.Column;
import dev.firth.rows.Condition;
import dev.firth.rows.Source;
import dev.firth.rows.filter.Filters;
import dev.firth.rows.filter.ValueOrder;
import dev.firth.rows.sink.Action;
import dev.firth.rows.spool.Groups;
import dev.firth.rows.spool.KeySieve;
import dev.firth.rows.spool.RowCodec;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Deletes keys, unless a lake table still has another row with one, as after its duplicates were removed. That row then
 * takes the deleted one's place. The table's key columns are read to find out, as far as the deleted keys reach.
 */
final class Survivors implements AutoCloseable {

    private static final int PRESENT = -1;

    private final Layout layout;
    private final Findings findings;
    private final Groups groups = new Groups();
    private final KeySieve deleted = new KeySieve();

    private final List<Extent> extents = new ArrayList<>();

    Survivors(Layout layout, Findings findings) {
        this.layout = layout;
        this.findings = findings;
        layout.keyColumns().forEach(column -> extents.add(new Extent(column)));
    }

    /** From any thread. The row's tag is its commit. */
    void delete(byte[] key, Held row) {
        groups.add(key, row.toBytes());
        List<@Nullable Object> values = RowCodec.decode(key);
        deleted.add(key);
        synchronized (this) {
            for (int i = 0; i < values.size(); i++) {
                extents.get(i).add(values.get(i));
            }
        }
    }

    void settle(IntFunction<Stamp> stamps) {
        if (!groups.isEmpty() && layout.source() instanceof Source.Pruning) {
            findPresent();
        }
        Scan.groups(groups, (key, stored) -> {
            List<Held> rows = stored.stream().map(Held::parse).toList();
            // The delete was added first.
            if (rows.get(0).tag() == PRESENT) {
                return;
            } else if (rows.size() > 2) {
                throw FeedErrors.keyTwice(layout.showKey(key));
            }
            Stamp stamp = stamps.apply(rows.get(0).tag());
            if (rows.size() == 1) {
                findings.keep(Action.DELETE, stamp, rows.get(0), 1);
            } else {
                findings.keep(
                        Action.UPSERT,
                        new Stamp(Changing.Kind.UPDATE_POSTIMAGE, stamp.version(), stamp.time()),
                        rows.get(1),
                        1);
            }
        });
    }

    @Override
    public void close() {
        groups.close();
    }

    private void findPresent() {
        Condition within = layout.filteredAnd(
                new Condition.And(extents.stream().map(Extent::condition).toList()));
        List<Integer> leading = IntStream.range(0, extents.size()).boxed().toList();
        AtomicBoolean any = new AtomicBoolean();
        Scan.run(Filters.pruned(layout.source(), layout.keyColumns(), within), (part, batch, codec) -> {
            for (int row = 0; row < batch.size() && !any.get(); row++) {
                if (batch.shows(row) && deleted.mayHave(codec.encode(batch, row, leading))) {
                    any.set(true);
                }
            }
        });
        if (!any.get()) {
            return;
        }
        Scan.run(Filters.pruned(layout.source(), layout.stored(), within), (part, batch, codec) -> {
            int file = findings.places.number(batch.origin());
            for (int row = 0; row < batch.size(); row++) {
                byte[] key = batch.shows(row) ? codec.encode(batch, row, layout.key()) : null;
                if (key != null && deleted.mayHave(key)) {
                    groups.add(
                            key,
                            Held.of(PRESENT, file, batch, row, codec.encode(batch, row, layout.all()))
                                    .toBytes());
                }
            }
        });
    }

    /** How far the values of one key column reach. */
    private static final class Extent {
        private final Column column;
        private @Nullable Object low;
        private @Nullable Object high;
        private boolean nulls;

        Extent(Column column) {
            this.column = column;
        }

        void add(@Nullable Object value) {
            if (value == null) {
                nulls = true;
            } else if (Watermark.orders(column.type())) {
                low = low == null || ValueOrder.compare(value, low) < 0 ? value : low;
                high = high == null || ValueOrder.compare(value, high) > 0 ? value : high;
            }
        }

        Condition condition() {
            Condition range = new Condition.And(List.of(
                    Watermark.bound(column, Condition.Operator.GREATER_OR_EQUAL, low),
                    Watermark.bound(column, Condition.Operator.LESS_OR_EQUAL, high)));
            return nulls ? new Condition.Or(List.of(range, new Condition.IsNull(column))) : range;
        }
    }
}
