package dev.firth.copy.change;

import dev.firth.rows.Batch;
import dev.firth.rows.filter.ValueOrder;
import dev.firth.rows.sink.Action;
import dev.firth.rows.spool.Groups;
import dev.firth.rows.spool.RowCodec;
import dev.firth.storage.FirthException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Keeps, of the rows that share a key, the one of the highest rank. NULL ranks lowest. Several threads may add. */
final class Newest implements AutoCloseable {
    private final Layout layout;
    private final Findings findings;
    private final Groups groups = new Groups();
    private final AtomicBoolean superseded = new AtomicBoolean();

    Newest(Layout layout, Findings findings) {
        this.layout = layout;
        this.findings = findings;
    }

    /** Takes the rows that the batch shows. A batch gives each key only its best, so that no group grows large. */
    void add(Batch batch, IntFunction<@Nullable Object> ranks, RowCodec codec) {
        Map<ByteBuffer, List<Integer>> best = new LinkedHashMap<>();
        for (int row = 0; row < batch.size(); row++) {
            if (batch.shows(row)) {
                List<Integer> rows = best.computeIfAbsent(
                        ByteBuffer.wrap(codec.encode(batch, row, layout.key())), first -> new ArrayList<>(1));
                if (!rows.isEmpty()) {
                    superseded.set(true);
                }
                int order = rows.isEmpty() ? 0 : compare(ranks.apply(row), ranks.apply(rows.get(0)));
                if (order > 0) {
                    rows.clear();
                }
                if (order >= 0) {
                    rows.add(row);
                }
            }
        }
        int file = findings.places.number(batch.origin());
        best.forEach((key, rows) -> {
            for (int row : rows) {
                // The rank leads the values, and the tag is its length.
                byte[] rank = codec.add(ranks.apply(row)).take();
                byte[] values = codec.add(ranks.apply(row)).encode(batch, row, layout.all());
                groups.add(
                        Held.bytes(key),
                        Held.of(rank.length, file, batch, row, values).toBytes());
            }
        });
    }

    /**
     * Gives the winners to the feed, and tells whether any row lost.
     *
     * @param tie the error for a key, as it is shown, whose highest rank has different rows
     */
    boolean settle(Function<String, FirthException> tie) {
        Scan.groups(groups, (key, stored) -> {
            Held winner = Held.parse(stored.get(0));
            boolean tied = false;
            for (byte[] bytes : stored.subList(1, stored.size())) {
                superseded.set(true);
                Held rival = Held.parse(bytes);
                int order = compare(rank(rival), rank(winner));
                if (order > 0) {
                    winner = rival;
                    tied = false;
                } else if (order == 0) {
                    tied |= !values(rival).equals(values(winner));
                }
            }
            if (tied) {
                throw tie.apply(layout.showKey(key));
            }
            findings.keep(Action.UPSERT, Stamp.NEW, winner.with(0, 1, values(winner)), 1);
        });
        return superseded.get();
    }

    @Override
    public void close() {
        groups.close();
    }

    private static @Nullable Object rank(Held held) {
        return RowCodec.decode(Held.bytes(held.values().slice(0, held.tag()))).get(0);
    }

    private static ByteBuffer values(Held held) {
        return held.values().slice(held.tag(), held.values().remaining() - held.tag());
    }

    private static int compare(@Nullable Object one, @Nullable Object other) {
        return one == null || other == null
                ? Boolean.compare(one != null, other != null)
                : ValueOrder.compare(one, other);
    }
}
