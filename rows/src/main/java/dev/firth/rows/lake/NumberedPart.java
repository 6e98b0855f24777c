package dev.firth.rows.lake;

import dev.firth.rows.Batch;
import dev.firth.rows.ColumnType;
import dev.firth.rows.Part;
import dev.firth.rows.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;

/**
 * A whole file, with a column that counts its rows, the hidden among them. It does not split.
 *
 * @param column where the count goes among the file's columns
 */
record NumberedPart(Part file, int column, long first) implements Part {
    @Override
    public void read(Predicate<Batch> consumer) {
        long[] next = {first};
        file.read(batch -> {
            long[] numbers = new long[batch.size()];
            Arrays.setAll(numbers, row -> next[0] + row);
            next[0] += batch.size();
            List<Vector> vectors = new ArrayList<>(batch.vectors());
            vectors.add(column, new Vector.Longs(ColumnType.LONG, numbers, null));
            return consumer.test(batch.with(vectors));
        });
    }
}
