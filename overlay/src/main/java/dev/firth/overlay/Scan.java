package dev.firth.overlay;

import java.util.Set;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.expressions.Expression;
import org.jspecify.annotations.Nullable;

/**
 * What to plan.
 *
 * @param snapshot null for a table that has none
 * @param schema the one of the table's schemas whose names the filter uses
 * @param filter unbound
 * @param statsColumns the IDs of the columns whose statistics the planned data files keep
 */
public record Scan(
        @Nullable Snapshot snapshot,
        Schema schema,
        Expression filter,
        boolean caseSensitive,
        Set<Integer> statsColumns) {
    public Scan {
        statsColumns = Set.copyOf(statsColumns);
    }

    /** With exact names, and no statistics in the result. */
    public Scan(@Nullable Snapshot snapshot, Schema schema, Expression filter) {
        this(snapshot, schema, filter, true, Set.of());
    }

    /** Of the table's current snapshot and schema. */
    public static Scan current(TableMetadata table, Expression filter) {
        return new Scan(table.currentSnapshot(), table.schema(), filter);
    }
}
