package dev.firth.rows.delta;

import dev.firth.rows.Batch;
import dev.firth.rows.Column;
import dev.firth.rows.Origin;
import dev.firth.rows.sink.BatchWriter;
import dev.firth.rows.spool.Workers;
import java.util.List;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads files that lose rows, on one thread.
 *
 * @param columns all that a row keeps when it is written again
 * @param width how many of them are the table's
 * @param data takes the rows that stay, unless a vector hides the others
 * @param feed takes those that go, if the load writes a feed
 */
record Survivors(
        List<Column> columns,
        int width,
        @Nullable BatchWriter data,
        @Nullable BatchWriter feed) implements Workers.Worker<TouchedFile> {
    @Override
    public void run(TouchedFile file, BooleanSupplier goOn) {
        file.rows(columns).read(batch -> {
            split(file, batch);
            return goOn.getAsBoolean();
        });
    }

    @Override
    public void finish() {
        Stream.of(data, feed).filter(Objects::nonNull).forEach(BatchWriter::finish);
    }

    private void split(TouchedFile file, Batch batch) {
        if (data != null) {
            write(data, batch, position -> !file.gone().contains(position));
        }
        if (feed != null) {
            write(feed, FileOutput.marked(batch, width, "update_preimage"), file.updated()::contains);
            write(
                    feed,
                    FileOutput.marked(batch, width, "delete"),
                    position ->
                            file.gone().contains(position) && !file.updated().contains(position));
        }
    }

    private static void write(BatchWriter out, Batch batch, IntPredicate positions) {
        Origin origin = Objects.requireNonNull(batch.origin());
        boolean[] hidden = new boolean[batch.size()];
        for (int row = 0; row < hidden.length; row++) {
            hidden[row] = !batch.shows(row) || !positions.test((int) (origin.line(row) - 1));
        }
        Batch chosen = batch.hiding(hidden);
        if (chosen.shown() > 0) {
            out.write(chosen);
        }
    }
}
