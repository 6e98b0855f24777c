package dev.firth.rows.filter;

import dev.firth.rows.Batch;
import dev.firth.rows.Column;
import dev.firth.rows.Condition;
import dev.firth.rows.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What is known of one column's values in some rows, without reading them. Bounds may be wider than the values.
 *
 * @param low no value is below it; absent where nothing is known
 * @param nulls whether some row may be NULL
 * @param values whether some row may be other than NULL
 */
public record Range(@Nullable Object low, @Nullable Object high, boolean nulls, boolean values) {
    public static final Range ANY = new Range(null, null, true, true);

    /** The same in every row. */
    public static Range exactly(@Nullable Object value) {
        return new Range(value, value, value == null, value != null);
    }

    /** False only if the condition is true of no row. */
    public static boolean mayPass(Condition condition, Function<Column, Range> ranges) {
        return mayBe(true, condition, ranges);
    }

    private static boolean mayBe(boolean truth, Condition condition, Function<Column, Range> ranges) {
        Predicate<Condition> part = inner -> mayBe(truth, inner, ranges);
        if (condition instanceof Condition.And all) {
            return truth
                    ? all.parts().stream().allMatch(part)
                    : all.parts().stream().anyMatch(part);
        } else if (condition instanceof Condition.Or any) {
            return truth
                    ? any.parts().stream().anyMatch(part)
                    : any.parts().stream().allMatch(part);
        } else if (condition instanceof Condition.Not not) {
            return mayBe(!truth, not.part(), ranges);
        } else if (condition instanceof Condition.IsNull test) {
            Range range = ranges.apply(test.column());
            return truth ? range.nulls : range.values;
        } else if (condition instanceof Condition.Like like) {
            Range range = ranges.apply(like.column());
            if (range.low == null || !range.low.equals(range.high)) {
                return range.values;
            }
            Batch row = new Batch(1, List.of(new Vector.Constant(range.low)), null);
            return range.values
                    && Objects.equals(RowTest.compile(like, new ArrayList<>()).test(row, 0), truth);
        }
        Condition.Compare compare = (Condition.Compare) condition;
        return ranges.apply(compare.column()).mayCompare(truth, compare);
    }

    private boolean mayCompare(boolean truth, Condition.Compare compare) {
        int least = low == null ? -1 : ValueOrder.compare(low, compare.value());
        int most = high == null ? 1 : ValueOrder.compare(high, compare.value());
        boolean less = least < 0;
        boolean equal = least <= 0 && most >= 0;
        boolean greater = most > 0;
        return values
                && switch (compare.operator()) {
                    case EQUAL -> truth ? equal : less || greater;
                    case NOT_EQUAL -> truth ? less || greater : equal;
                    case LESS -> truth ? less : equal || greater;
                    case LESS_OR_EQUAL -> truth ? less || equal : greater;
                    case GREATER -> truth ? greater : less || equal;
                    case GREATER_OR_EQUAL -> truth ? equal || greater : less;
                };
    }
}
