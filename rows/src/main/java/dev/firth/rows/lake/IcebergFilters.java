package dev.firth.rows.lake;

import dev.firth.formats.iceberg.DoubtfulBounds;
import dev.firth.rows.Condition;
import dev.firth.rows.Condition.Operator;
import dev.firth.rows.Values;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Conditions as Iceberg's planner takes them. */
final class IcebergFilters {
    /** Longer chains would overflow the stack of Iceberg's visitors. */
    private static final int MOST_PARTS = 200;

    /** Well within what a count of microseconds can hold. */
    private static final int FARTHEST_YEAR = 200_000;

    private IcebergFilters() {}

    /** True wherever the condition is. What has no exact counterpart is true everywhere. */
    static Expression loosely(Condition condition, Schema schema) {
        if (condition instanceof Condition.And all) {
            return all.parts().stream()
                    .limit(MOST_PARTS)
                    .map(part -> loosely(part, schema))
                    .reduce(Expressions.alwaysTrue(), Expressions::and);
        } else if (condition instanceof Condition.Or any && any.parts().size() <= MOST_PARTS) {
            return any.parts().stream()
                    .map(part -> loosely(part, schema))
                    .reduce(Expressions.alwaysFalse(), Expressions::or);
        } else if (condition instanceof Condition.IsNull test) {
            Types.NestedField field = schema.asStruct().field(test.column().name());
            if (field != null && field.type().isPrimitiveType() && field.type().typeId() != Type.TypeID.UNKNOWN) {
                return Expressions.isNull(field.name());
            }
        } else if (condition instanceof Condition.Compare compare) {
            String name = compare.column().name();
            Types.NestedField field = schema.asStruct().field(name);
            Object value = field == null ? null : literal(field.type(), compare.value());
            if (field != null && value != null) {
                Operator operator = compare.operator();
                Expression test = compare(name, operator, value);
                boolean upward = operator == Operator.GREATER || operator == Operator.GREATER_OR_EQUAL;
                boolean downward = operator == Operator.LESS || operator == Operator.LESS_OR_EQUAL;
                return field.type().typeId() == Type.TypeID.TIMESTAMP && value instanceof Long micros
                        ? DoubtfulBounds.orInMillis(
                                test, name, downward ? Long.MIN_VALUE : micros, upward ? Long.MAX_VALUE : micros)
                        : test;
            }
        }
        return Expressions.alwaysTrue();
    }

    private static Expression compare(String name, Operator operator, Object value) {
        return switch (operator) {
            case EQUAL -> Expressions.equal(name, value);
            case LESS -> Expressions.lessThan(name, value);
            case LESS_OR_EQUAL -> Expressions.lessThanOrEqual(name, value);
            case GREATER -> Expressions.greaterThan(name, value);
            case GREATER_OR_EQUAL -> Expressions.greaterThanOrEqual(name, value);
            case NOT_EQUAL -> Expressions.alwaysTrue();
        };
    }

    private static @Nullable Object literal(Type type, Object value) {
        return switch (type.typeId()) {
            // Iceberg adds or takes 1 to project a strict bound, which would wrap at the ends.
            case INTEGER, LONG ->
                value instanceof BigDecimal number
                                && number.scale() == 0
                                && number.abs().unscaledValue().bitLength()
                                        < (type.typeId() == Type.TypeID.LONG ? 63 : 31)
                        ? (Object) number.longValue()
                        : null;
            // Below the surrogates, every writer's order of text is that of UTF-8.
            case STRING ->
                value instanceof String text && text.chars().allMatch(c -> c < Character.MIN_SURROGATE) ? text : null;
            case DATE ->
                value instanceof LocalDate date && Math.abs(date.getYear()) < FARTHEST_YEAR
                        ? (Object) Math.toIntExact(date.toEpochDay())
                        : null;
            case TIMESTAMP -> {
                Instant instant = Values.onTimeLine(value);
                yield instant.getNano() % 1000 == 0
                                && Math.abs(instant.getEpochSecond()) < FARTHEST_YEAR * 365L * 86_400
                        ? (Object) (instant.getEpochSecond() * Values.MICROS_PER_SECOND + instant.getNano() / 1000)
                        : null;
            }
            default -> null;
        };
    }
}
