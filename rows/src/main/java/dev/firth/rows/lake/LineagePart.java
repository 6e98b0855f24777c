package dev.firth.rows.lake;

import dev.firth.rows.Batch;
import dev.firth.rows.Column;
import dev.firth.rows.Origin;
import dev.firth.rows.Part;
import dev.firth.rows.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A file of an Iceberg table, whose rows inherit their lineage from its entry where they have none of their own. */
record LineagePart(Part stored, PlannedFile file, List<Column> columns) implements Part {
    @Override
    public void read(Predicate<Batch> consumer) {
        Long first = file.firstRowId();
        stored.read(batch -> {
            List<Vector> vectors = new ArrayList<>(batch.vectors());
            if (first != null) {
                Origin origin = Objects.requireNonNull(batch.origin());
                inherit(vectors, IcebergSource.ROW_ID, batch.size(), row -> first + origin.line(row) - 1);
                inherit(vectors, IcebergSource.LAST_CHANGE, batch.size(), row -> file.sequence());
            }
            return consumer.test(batch.with(vectors));
        });
    }

    private void inherit(List<Vector> vectors, Column column, int size, IntFunction<@Nullable Long> inherited) {
        int position = columns.indexOf(column);
        if (position >= 0) {
            Vector own = vectors.get(position);
            @Nullable Object[] values = new Object[size];
            for (int row = 0; row < size; row++) {
                values[row] = own.isNull(row) ? inherited.apply(row) : own.get(row);
            }
            vectors.set(position, new Vector.Plain(values));
        }
    }
}
