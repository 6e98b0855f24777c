package dev.firth.copy.change;

import dev.firth.rows.Batch;
import dev.firth.rows.Origin;
import dev.firth.rows.Part;
import dev.firth.rows.spool.Batcher;
import dev.firth.rows.spool.RowCodec;
import dev.firth.rows.spool.Shelf;
import dev.firth.rows.spool.Workers;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The rows of one action, which wait in memory or on disk until the load reads them. Several threads may add. */
final class Spool implements AutoCloseable {
    private static final int BUFFER_BYTES = 256 << 10;
    private static final int PENDING_BYTES = 8 << 20;
    /** So many rows go to one shelf, so that a few rows make one part, and so one file. */
    private static final int RUN = 1 << 16;

    private final Layout layout;
    private final Places places;
    private final List<Shelf> shelves = new ArrayList<>();
    private final AtomicLong added = new AtomicLong();

    Spool(Layout layout, Places places) {
        this.layout = layout;
        this.places = places;
        for (int i = Workers.count(); i > 0; i--) {
            shelves.add(new Shelf(BUFFER_BYTES));
        }
    }

    void add(Stamp stamp, Held row, long times) {
        byte[] stamped = new byte[0];
        if (layout.tellsAny()) {
            RowCodec codec = new RowCodec();
            stamp.values().forEach(codec::add);
            stamped = codec.take();
        }
        byte[] bytes = row.toBytes();
        for (long i = 0; i < times; i++) {
            shelves.get((int) (added.getAndIncrement() / RUN % shelves.size())).add(stamped, bytes);
        }
    }

    List<Part> parts() {
        return shelves.stream()
                .filter(shelf -> shelf.count() > 0)
                .<Part>map(shelf -> consumer -> new Reader(consumer).read(shelf))
                .toList();
    }

    @Override
    public void close() {
        shelves.forEach(Shelf::close);
    }

    private record Row(long line, List<@Nullable Object> values) {}

    /** A batch has one origin, so rows are sorted by their files as they are collected. */
    private final class Reader {
        private final Predicate<Batch> consumer;
        private final Map<Integer, List<Row>> pending = new LinkedHashMap<>();
        private int rows;
        private long bytes;
        private boolean more = true;

        Reader(Predicate<Batch> consumer) {
            this.consumer = consumer;
        }

        void read(Shelf shelf) {
            shelf.forEach((stamp, stored) -> {
                if (more) {
                    Held held = Held.parse(stored);
                    List<@Nullable Object> values = held.decode();
                    values.addAll(RowCodec.decode(stamp));
                    pending.computeIfAbsent(held.file(), first -> new ArrayList<>())
                            .add(new Row(held.line(), layout.arrange(values)));
                    bytes += stored.length;
                    if (++rows == 4 * Batch.USUAL_SIZE || bytes > PENDING_BYTES) {
                        flush();
                    }
                }
            });
            flush();
        }

        private void flush() {
            pending.forEach((file, held) -> {
                List<Long> lines = held.stream().map(Row::line).toList();
                int[] done = {0};
                Batcher batcher = new Batcher(layout.request().wanted(), batch -> {
                    Origin origin = places.origin(file, lines.subList(done[0], done[0] + batch.size()));
                    done[0] += batch.size();
                    more = more && consumer.test(new Batch(batch.size(), batch.vectors(), null, origin));
                });
                held.forEach(row -> batcher.add(row.values));
                batcher.flush();
            });
            pending.clear();
            rows = 0;
            bytes = 0;
        }
    }
}
