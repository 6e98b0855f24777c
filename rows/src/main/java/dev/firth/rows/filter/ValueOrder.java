package dev.firth.rows.filter;

import dev.firth.rows.Condition;
import dev.firth.rows.Values;
import java.math.BigDecimal;
import java.time.LocalTime;
import java.util.Arrays;

/** The order of two values of one column, as {@link Condition.Compare} defines it. */
public final class ValueOrder {
    private ValueOrder() {}

    public static int compare(Object left, Object right) {
        if (left instanceof Long one && right instanceof Long other) {
            return Long.compare(one, other);
        } else if (left instanceof Number one && right instanceof Number other) {
            // Adding zero makes one zero of the two.
            return isExact(one) && isExact(other)
                    ? Values.decimal(one).compareTo(Values.decimal(other))
                    : Double.compare(one.doubleValue() + 0.0, other.doubleValue() + 0.0);
        } else if (left instanceof String || left instanceof byte[]) {
            return Arrays.compareUnsigned(Values.bytes(left), Values.bytes(right));
        } else if (left instanceof Boolean truth) {
            return truth.compareTo((Boolean) right);
        } else if (left instanceof LocalTime time) {
            return time.compareTo((LocalTime) right);
        }
        return Values.onTimeLine(left).compareTo(Values.onTimeLine(right));
    }

    private static boolean isExact(Number number) {
        return number instanceof Long || number instanceof BigDecimal;
    }
}
