package dev.firth.rows.text;

import dev.firth.rows.Batch;
import dev.firth.rows.Column;
import dev.firth.rows.Vector;
import dev.firth.storage.FirthException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Turns records into batches of plain values, a row at a time. */
final class RecordBatches {
    /** A batch of long values ends early. */
    private static final int BATCH_CHARS = 1 << 20;

    private final TextFile file;
    private final Records records;
    private final int[] positions;
    private final ColumnReader[] readers;
    private final @Nullable Object[][] values;
    private final List<Vector> vectors = new ArrayList<>();
    private final long[] lines;
    private int size;

    RecordBatches(TextFile file, Records records) {
        int width = file.wanted().size();
        this.file = file;
        this.records = records;
        this.positions = new int[width];
        this.readers = new ColumnReader[width];
        this.lines = new long[capacity(width)];
        this.values = new Object[width][lines.length];
        for (int i = 0; i < width; i++) {
            Column column = file.wanted().get(i);
            positions[i] = file.position(column);
            vectors.add(positions[i] < 0 ? file.constant(column) : new Vector.Plain(values[i]));
            if (positions[i] >= 0) {
                readers[i] = file.reader(column, records::line);
            }
        }
    }

    /** The most rows of so many columns in one batch. */
    static int capacity(int width) {
        return Math.max(1, Math.min(Batch.USUAL_SIZE, BATCH_CHARS / Math.max(1, width)));
    }

    /** False if the consumer had enough. */
    boolean read(Predicate<Batch> consumer) throws IOException {
        int weight = 0;
        for (@Nullable Object[] row = records.next(); row != null; row = records.next()) {
            try {
                add(row);
            } catch (FirthException e) {
                // The consumer may find fault with an earlier row, which is then the one to report.
                if (pass(consumer)) {
                    throw e;
                }
                return false;
            }
            weight += records.weight();
            if (size == lines.length || weight > BATCH_CHARS) {
                if (!pass(consumer)) {
                    return false;
                }
                weight = 0;
            }
        }
        return pass(consumer);
    }

    private void add(@Nullable Object[] row) {
        for (int i = 0; i < positions.length; i++) {
            Object cell = positions[i] >= 0 && positions[i] < row.length ? row[positions[i]] : null;
            try {
                values[i][size] = cell == null ? null : readers[i].read(cell);
            } catch (FirthException e) {
                if (!file.options().rejects()) {
                    throw e;
                }
                String column = file.wanted().get(i).name();
                file.options()
                        .reject(TextErrors.badValue(
                                        e, file.listed().location(), records.line(), column, cell, records.text())
                                .inTurn(records.turn()));
                return;
            }
        }
        lines[size++] = records.line();
    }

    private boolean pass(Predicate<Batch> consumer) {
        boolean more = size == 0 || consumer.test(new Batch(size, vectors, null, file.origin(lines)));
        // Long values past the end of a shorter batch would pile up.
        for (@Nullable Object[] column : values) {
            Arrays.fill(column, 0, size, null);
        }
        size = 0;
        return more;
    }
}
