package dev.firth.testkit;

import java.util.List;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;

/**
 * A condition on one leaf, both as an Iceberg expression and as a test of rows.
 *
 * <p>As in SQL, null matches no comparison. Values order as in Iceberg, with {@code -0.0} below zero and NaN highest.
 *
 * @param column a dotted path through structs
 * @param literals in {@link Row}'s form, at the column's type; never NaN, which Iceberg refuses
 */
public record Filter(String column, Operator operator, List<Object> literals) {
    public enum Operator {
        EQ,
        NOT_EQ,
        LT,
        LT_EQ,
        GT,
        GT_EQ,
        IN,
        IS_NULL,
        NOT_NULL,
        IS_NAN,
        STARTS_WITH
    }

    public Filter {
        literals = List.copyOf(literals);
    }

    public static Filter of(String column, Operator operator, Object... literals) {
        return new Filter(column, operator, List.of(literals));
    }

    public Expression expression() {
        List<Object> values = literals.stream().map(IcebergValues::literal).toList();
        return switch (operator) {
            case EQ -> Expressions.equal(column, values.get(0));
            case NOT_EQ -> Expressions.notEqual(column, values.get(0));
            case LT -> Expressions.lessThan(column, values.get(0));
            case LT_EQ -> Expressions.lessThanOrEqual(column, values.get(0));
            case GT -> Expressions.greaterThan(column, values.get(0));
            case GT_EQ -> Expressions.greaterThanOrEqual(column, values.get(0));
            case IN -> Expressions.in(column, values);
            case IS_NULL -> Expressions.isNull(column);
            case NOT_NULL -> Expressions.notNull(column);
            case IS_NAN -> Expressions.isNaN(column);
            case STARTS_WITH -> Expressions.startsWith(column, (String) values.get(0));
        };
    }

    public boolean matches(Row row) {
        Object value = row.get(column);
        if (value == null) {
            return operator == Operator.IS_NULL;
        }
        return switch (operator) {
            case EQ, IN -> literals.stream().anyMatch(literal -> Values.compare(value, literal) == 0);
            case NOT_EQ -> Values.compare(value, literals.get(0)) != 0;
            case LT -> Values.compare(value, literals.get(0)) < 0;
            case LT_EQ -> Values.compare(value, literals.get(0)) <= 0;
            case GT -> Values.compare(value, literals.get(0)) > 0;
            case GT_EQ -> Values.compare(value, literals.get(0)) >= 0;
            case IS_NULL -> false;
            case NOT_NULL -> true;
            case IS_NAN -> Values.isNaN(value);
            case STARTS_WITH -> ((String) value).startsWith((String) literals.get(0));
        };
    }

    /** The rows that match. */
    public List<Row> select(List<Row> rows) {
        return rows.stream().filter(this::matches).toList();
    }
}
