package dev.firth.rows.lake;

import dev.firth.rows.Batch;
import dev.firth.rows.Condition;
import dev.firth.rows.Part;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Rows from a table's past. That their files are gone, or no longer fit its columns, is said as a loss of changes. */
record PastRows(Part rows, Location table) implements Part {
    @Override
    public void read(Predicate<Batch> consumer) {
        boolean[] consuming = {false};
        try {
            rows.read(batch -> {
                consuming[0] = true;
                boolean more = consumer.test(batch);
                consuming[0] = false;
                return more;
            });
        } catch (FirthException e) {
            throw consuming[0] ? e : ChangeErrors.explain(table, e);
        }
    }

    @Override
    public List<Part> split() {
        try {
            return rows.split().stream()
                    .<Part>map(piece -> new PastRows(piece, table))
                    .toList();
        } catch (FirthException e) {
            throw ChangeErrors.explain(table, e);
        }
    }

    @Override
    public @Nullable String label() {
        return rows.label();
    }

    @Override
    public Part narrowed(Condition filter) {
        return new PastRows(rows.narrowed(filter), table);
    }
}
