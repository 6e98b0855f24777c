package dev.firth.rows.spool;

import dev.firth.rows.Batch;
import dev.firth.rows.Column;
import dev.firth.rows.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Collects single rows into batches, for one thread. It gives decimals the scale of their types. */
public final class Batcher {
    private static final int MOST_BYTES = 8 << 20;

    private final List<Column> columns;
    private final Consumer<Batch> consumer;
    private final List<@Nullable Object[]> rows = new ArrayList<>();
    private long bytes;

    public Batcher(List<Column> columns, Consumer<Batch> consumer) {
        this.columns = columns;
        this.consumer = consumer;
    }

    /** Takes the first values, one for each column. */
    public void add(List<@Nullable Object> values) {
        @Nullable Object[] row = new Object[columns.size()];
        for (int i = 0; i < row.length; i++) {
            Object value = Values.rescaled(columns.get(i).type(), values.get(i));
            row[i] = value;
            bytes += value instanceof String text ? text.length() : value instanceof byte[] binary ? binary.length : 0;
        }
        rows.add(row);
        if (rows.size() == Batch.USUAL_SIZE || bytes > MOST_BYTES) {
            flush();
        }
    }

    public void flush() {
        if (!rows.isEmpty()) {
            Batch batch = Batch.of(rows, columns.size());
            rows.clear();
            bytes = 0;
            consumer.accept(batch);
        }
    }
}
