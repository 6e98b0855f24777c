package dev.firth.formats.tree;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntFunction;
import org.apache.iceberg.ContentStats;
import org.apache.iceberg.FieldStats;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.InclusiveStatsEvaluator;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Tells by statistics whether a file or a leaf may have a row that a filter passes. Iceberg's library gives the verdict. */
public final class Pruner {
    private static final Types.StructType UNTYPED = Types.StructType.of();

    private final InclusiveStatsEvaluator evaluator;
    private final Map<Integer, Integer> positions = new HashMap<>();

    public Pruner(Schema table, TreeSchema schema, Expression filter, boolean caseSensitive) {
        this.evaluator = new InclusiveStatsEvaluator(table, filter, caseSensitive);
        for (TreeSchema.Field field : schema.columns()) {
            positions.put(field.id(), positions.size());
        }
    }

    /** {@code stats} gives those of the column at a position, and is asked only for the filter's. */
    boolean mayMatch(IntFunction<@Nullable Stats> stats, long rows) {
        return evaluator.eval(new Columns(stats), rows);
    }

    /** The evaluator asks for a column several times in a row, so the last one is kept. */
    private final class Columns implements ContentStats {
        private final IntFunction<@Nullable Stats> stats;
        private int lastId = -1;
        private @Nullable Stats found;

        Columns(IntFunction<@Nullable Stats> stats) {
            this.stats = stats;
        }

        @Override
        public <T> @Nullable FieldStats<T> statsFor(int id) {
            if (id != lastId) {
                Integer position = positions.get(id);
                found = position == null ? null : stats.apply(position);
                lastId = id;
            }
            return found == null ? null : new Column<>(id, found);
        }

        @Override
        public Iterable<FieldStats<?>> fieldStats() {
            return positions.keySet().stream()
                    .<FieldStats<?>>map(this::statsFor)
                    .filter(Objects::nonNull)
                    .toList();
        }

        @Override
        public Types.StructType type() {
            return UNTYPED;
        }

        @Override
        public ContentStats copy() {
            return this;
        }

        @Override
        public ContentStats copy(Set<Integer> ids) {
            return this;
        }
    }

    @SuppressWarnings("unchecked")
    private record Column<T>(int fieldId, Stats stats) implements FieldStats<T> {
        @Override
        public Types.StructType type() {
            return UNTYPED;
        }

        @Override
        public @Nullable T lowerBound() {
            return (T) stats.lower();
        }

        @Override
        public @Nullable T upperBound() {
            return (T) stats.upper();
        }

        @Override
        public boolean tightBounds() {
            return stats.tight();
        }

        @Override
        public boolean hasValueCount() {
            return stats.values() != Stats.UNKNOWN;
        }

        @Override
        public long valueCount() {
            return stats.values();
        }

        @Override
        public boolean hasNullValueCount() {
            return stats.nulls() != Stats.UNKNOWN;
        }

        @Override
        public long nullValueCount() {
            return stats.nulls();
        }

        @Override
        public boolean hasNanValueCount() {
            return stats.nans() != Stats.UNKNOWN;
        }

        @Override
        public long nanValueCount() {
            return stats.nans();
        }

        @Override
        public @Nullable Integer avgValueSizeInBytes() {
            return null;
        }

        @Override
        public FieldStats<T> copy() {
            return this;
        }
    }
}
