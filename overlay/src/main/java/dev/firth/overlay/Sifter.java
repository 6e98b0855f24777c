package dev.firth.overlay;

import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.apache.iceberg.expressions.And;
import org.apache.iceberg.expressions.Binder;
import org.apache.iceberg.expressions.BoundPredicate;
import org.apache.iceberg.expressions.BoundReference;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.Or;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/**
 * A filter as work on a block's sieves. It clears only files that Iceberg's {@code InclusiveMetricsEvaluator} would
 * reject, and leaves alone what it does not know.
 */
interface Sifter {
    Sifter NONE = (block, rows) -> {};

    /** Iceberg does not hold a longer list against bounds. */
    int LONGEST_IN = 200;

    void sift(Block block, BitSet rows) throws IOException;

    /** Refuses a filter that does not fit the scan's schema. */
    static Sifter of(Scan scan) {
        Expression bound;
        try {
            bound = Binder.bind(scan.schema().asStruct(), Expressions.rewriteNot(scan.filter()), scan.caseSensitive());
        } catch (RuntimeException e) {
            throw OverlayErrors.badFilter(e);
        }
        return of(bound);
    }

    private static Sifter of(Expression bound) {
        if (bound instanceof And and) {
            Sifter left = of(and.left());
            Sifter right = of(and.right());
            return (block, rows) -> {
                left.sift(block, rows);
                right.sift(block, rows);
            };
        } else if (bound instanceof Or or) {
            Sifter left = of(or.left());
            Sifter right = of(or.right());
            return (block, rows) -> {
                BitSet others = (BitSet) rows.clone();
                left.sift(block, rows);
                others.andNot(rows);
                right.sift(block, others);
                rows.or(others);
            };
        } else if (bound instanceof BoundPredicate<?> predicate
                && predicate.term() instanceof BoundReference<?> column) {
            String family = Keys.family(column.type());
            Test test = family == null ? null : test(predicate, column.type());
            return test == null
                    ? NONE
                    : (block, rows) -> {
                        Sieve sieve = rows.isEmpty() ? null : block.sieve(column.fieldId());
                        if (sieve != null && sieve.family().equals(family)) {
                            test.apply(sieve, block.file(), rows);
                        }
                    };
        }
        return NONE;
    }

    interface Test {
        void apply(Sieve sieve, SectionFile file, BitSet rows) throws IOException;
    }

    private static @Nullable Test test(BoundPredicate<?> predicate, Type type) {
        if (predicate.op() == Expression.Operation.IS_NULL) {
            return (sieve, file, rows) -> sieve.dropFlagged(file, Sieve.NO_NULLS, rows);
        } else if (predicate.op() == Expression.Operation.NOT_NULL) {
            return (sieve, file, rows) -> sieve.dropFlagged(file, Sieve.ONLY_NULLS, rows);
        } else if (predicate.op() == Expression.Operation.IN) {
            List<Object> keys = new ArrayList<>();
            predicate.asSetPredicate().literalSet().forEach(value -> keys.add(Keys.of(type, value)));
            return keys.size() > LONGEST_IN || keys.contains(null)
                    ? null
                    : (sieve, file, rows) -> sieve.keepAnyOf(file, keys, rows);
        }
        Object key = predicate.isLiteralPredicate()
                ? Keys.of(type, predicate.asLiteralPredicate().literal().value())
                : null;
        if (key == null) {
            return null;
        }
        return switch (predicate.op()) {
            case LT, LT_EQ -> between(null, key);
            case GT, GT_EQ -> between(key, null);
            case EQ -> between(key, key);
            case STARTS_WITH -> key instanceof byte[] prefix ? between(prefix, Keys.greatestWithPrefix(prefix)) : null;
            default -> null;
        };
    }

    private static Test between(@Nullable Object from, @Nullable Object to) {
        return (sieve, file, rows) -> sieve.keepBetween(file, from, to, rows);
    }
}
