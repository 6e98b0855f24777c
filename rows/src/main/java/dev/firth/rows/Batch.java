package dev.firth.rows;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Some rows, as one vector for each column that was asked for.
 *
 * @param hidden the rows that are deleted or filtered out, and must be passed over; absent where there are none
 * @param origin absent where the rows are in no file, or their places are not known
 */
public record Batch(
        int size,
        List<Vector> vectors,
        boolean @Nullable [] hidden,
        @Nullable Origin origin) {
    /** The size that sources aim at: small enough for a row's columns to stay in the processor's cache. */
    public static final int USUAL_SIZE = 2048;

    public Batch(int size, List<Vector> vectors, boolean @Nullable [] hidden) {
        this(size, vectors, hidden, null);
    }

    /** From rows of plain values, each as long as {@code width}. */
    public static Batch of(List<@Nullable Object[]> rows, int width) {
        List<Vector> vectors = new ArrayList<>(width);
        for (int column = 0; column < width; column++) {
            @Nullable Object[] values = new Object[rows.size()];
            for (int row = 0; row < values.length; row++) {
                values[row] = rows.get(row)[column];
            }
            vectors.add(new Vector.Plain(values));
        }
        return new Batch(rows.size(), vectors, null);
    }

    public boolean shows(int row) {
        return hidden == null || !hidden[row];
    }

    /** How many rows are not hidden. */
    public int shown() {
        int count = size;
        for (int row = 0; hidden != null && row < size; row++) {
            count -= hidden[row] ? 1 : 0;
        }
        return count;
    }

    /** The same rows with other columns. */
    public Batch with(List<Vector> others) {
        return new Batch(size, others, hidden, origin);
    }

    /** The same columns with other rows hidden. */
    public Batch hiding(boolean @Nullable [] others) {
        return new Batch(size, vectors, others, origin);
    }

    public @Nullable Object get(int row, int column) {
        return vectors.get(column).get(row);
    }
}
