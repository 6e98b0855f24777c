package dev.firth.formats.delta;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.formats.iceberg.FileMetrics.Bound;
import dev.firth.formats.iceberg.MetricsSink;
import dev.firth.formats.tree.Stats;
import dev.firth.formats.tree.TreeSchema;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntPredicate;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** A log's statistics as a tree's, by the rules of {@link StatsTranslator}. For one thread. */
public final class TreeStats {
    private final TreeSchema schema;
    private final StatsColumns columns;
    private final StatsTranslator translator;
    private final Map<Integer, Integer> positions = new HashMap<>();
    private final @Nullable Object[] lower;
    private final @Nullable Object[] upper;
    private final long[] nulls;

    /** The two must give each column the same ID. */
    public TreeStats(StatsColumns columns, TreeSchema schema) {
        this.schema = schema;
        this.columns = columns;
        schema.columns().forEach(field -> positions.put(field.id(), positions.size()));
        this.lower = new Object[positions.size()];
        this.upper = new Object[positions.size()];
        this.nulls = new long[positions.size()];
        this.translator = new StatsTranslator(columns, new Cells());
    }

    /** One for each of the schema's columns. The parameters are those of {@link StatsTranslator#translate}. */
    public List<@Nullable Stats> translate(AddFile file, long knownRows, IntPredicate hasNoNaN) {
        translator.translate(file, knownRows, hasNoNaN);
        @Nullable Stats[] all = new Stats[lower.length];
        for (StatsColumns.Slot slot : columns.slots) {
            int at = positions.getOrDefault(slot.id(), -1);
            if (at >= 0 && (lower[at] != null || upper[at] != null || nulls[at] != Stats.UNKNOWN)) {
                all[at] = new Stats(
                        lower[at],
                        upper[at],
                        translator.isTight() && isAsWritten(slot, lower[at]) && isAsWritten(slot, upper[at]),
                        nulls[at] == Stats.UNKNOWN ? Stats.UNKNOWN : translator.rows(),
                        nulls[at],
                        // A floating-point maximum is kept only where NaN is ruled out.
                        upper[at] instanceof Float || upper[at] instanceof Double ? 0 : Stats.UNKNOWN);
            }
        }
        return Arrays.asList(all);
    }

    /** The last file's row count, or -1. */
    public long rows() {
        return translator.rows();
    }

    /** Whether a bound is neither cut by writers nor widened here. */
    private static boolean isAsWritten(StatsColumns.Slot slot, @Nullable Object bound) {
        if (bound instanceof BigDecimal number) {
            return slot.exact() || number.precision() < StatsColumns.SAFE_DIGITS;
        } else if (bound instanceof Float || bound instanceof Double) {
            return slot.kind() != StatsColumns.Kind.DOUBLE_ONCE_FLOAT && ((Number) bound).doubleValue() != 0;
        }
        return bound != null && slot.exact();
    }

    private final class Cells implements MetricsSink {
        @Override
        public void clear() {
            Arrays.fill(lower, null);
            Arrays.fill(upper, null);
            Arrays.fill(nulls, Stats.UNKNOWN);
        }

        @Override
        public void addCounts(int fieldId, long valueCount, long nullCount) {
            Integer at = positions.get(fieldId);
            if (at != null) {
                nulls[at] = nullCount;
            }
        }

        @Override
        public void addBound(Bound bound, int fieldId, long bits, int width) {
            set(bound, fieldId, type -> switch (type.typeId()) {
                case BOOLEAN -> (Object) (bits != 0);
                case INTEGER, DATE -> (Object) (int) bits;
                case FLOAT -> (Object) Float.intBitsToFloat((int) bits);
                case DOUBLE -> (Object) Double.longBitsToDouble(bits);
                default -> (Object) bits;
            });
        }

        @Override
        public void addBound(Bound bound, int fieldId, byte[] bytes, int offset, int length) {
            set(
                    bound,
                    fieldId,
                    type -> type instanceof Types.DecimalType decimal
                            ? new BigDecimal(new BigInteger(bytes, offset, length), decimal.scale())
                            : new String(bytes, offset, length, UTF_8));
        }

        private void set(Bound bound, int fieldId, Function<Type, Object> value) {
            Integer at = positions.get(fieldId);
            if (at != null) {
                (bound == Bound.LOWER ? lower : upper)[at] =
                        value.apply(schema.columns().get(at).type());
            }
        }
    }
}
