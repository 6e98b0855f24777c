package dev.firth.overlay;

import java.util.Set;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.expressions.Expression;
import org.jspecify.annotations.Nullable;

/**
 * What to plan.
 *
 * @param snapshot null for a table that has none
 * @param schema the one of the table's schemas whose names the filter uses
 * @param filter unbound
 * @param statsColumns the IDs of the columns whose statistics the planned data files keep
 * @param wholeFiles whether a file also comes with the deletes of rows that fail the filter, as a rewrite needs
 */
public record Scan(
        @Nullable Snapshot snapshot,
        Schema schema,
        Expression filter,
        boolean caseSensitive,
        Set<Integer> statsColumns,
        boolean wholeFiles) {
    public Scan {
        statsColumns = Set.copyOf(statsColumns);
    }

    /** For a reader that tests each row against the filter. */
    public Scan(
            @Nullable Snapshot snapshot,
            Schema schema,
            Expression filter,
            boolean caseSensitive,
            Set<Integer> statsColumns) {
        this(snapshot, schema, filter, caseSensitive, statsColumns, false);
    }
}
