package dev.firth.rows.jdbc;

import dev.firth.rows.ColumnType.Kind;
import dev.firth.rows.Condition.Operator;
import dev.firth.rows.Values;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** Conditions on Trino, which orders text by its bytes already. */
final class TrinoConditions extends ConditionSql {
    private static final int MOST_DIGITS = 38;
    private static final int LONG_DIGITS = 19;

    @Override
    @Nullable
    String compare(String value, SqlType type, Operator operator, Object constant) {
        return switch (type.kind()) {
            case BOOLEAN -> infix(value, operator, constant.toString());
            case INTEGER, DECIMAL ->
                constant instanceof Double ? null : exact(value, type, operator, Values.decimal(constant));
            case FLOAT, DOUBLE -> floating(value, operator, ((Number) constant).doubleValue());
            case STRING ->
                constant instanceof String text
                        ? infix(TrinoValues.text(value, type), operator, TrinoDialect.SYNTAX.literal(text))
                        : null;
            case BINARY -> infix(value, operator, "X'" + HexFormat.of().formatHex((byte[]) constant) + "'");
            case DATE -> infix(value, operator, time("DATE", constant, ""));
            case TIME -> clock(value, type, operator, time("TIME", constant, ""));
            case TIMESTAMP -> clock(value, type, operator, time("TIMESTAMP", constant, ""));
            case INSTANT -> clock(value, type, operator, time("TIMESTAMP", constant, " UTC"));
            case NULL, VARIANT, LIST, MAP, STRUCT, OTHER -> null;
        };
    }

    /**
     * Both have to fit one decimal type, or Trino would round. Where the constant has more digits after the point, the
     * column's value that is next to it is taken instead.
     */
    private static @Nullable String exact(String value, SqlType type, Operator operator, BigDecimal constant) {
        BigDecimal number = constant.stripTrailingZeros();
        int scale = type.type().scale();
        int whole = type.kind() == Kind.INTEGER ? LONG_DIGITS : type.type().precision() - scale;
        if (Math.max(whole, (long) number.precision() - number.scale()) + scale > MOST_DIGITS
                || number.scale() > 2 * MOST_DIGITS) {
            return null;
        }
        BigDecimal near = number.setScale(scale, RoundingMode.DOWN);
        String literal = "DECIMAL '" + near.toPlainString() + "'";
        int side = number.compareTo(near);
        if (side == 0) {
            return infix(value, operator, literal);
        }
        return switch (operator) {
            case EQUAL, NOT_EQUAL ->
                infix(value, operator == Operator.EQUAL ? Operator.NOT_EQUAL : Operator.EQUAL, value);
            case LESS, LESS_OR_EQUAL -> infix(value, side > 0 ? Operator.LESS_OR_EQUAL : Operator.LESS, literal);
            case GREATER, GREATER_OR_EQUAL ->
                infix(value, side > 0 ? Operator.GREATER : Operator.GREATER_OR_EQUAL, literal);
        };
    }

    /** Trino's NaN is in no order at all. */
    private static String floating(String value, Operator operator, double constant) {
        String nan = "is_nan(" + value + ")";
        String symbol = " " + operator.symbol() + " ";
        return Double.isNaN(constant)
                ? nan + symbol + "TRUE"
                : "IF(" + nan + ", 1" + symbol + "0, CAST(" + value + " AS double)" + symbol + "CAST('" + constant
                        + "' AS double))";
    }

    /**
     * Trino skips files by their statistics, which a value that it has rounded may lie outside. It does not look into
     * a lambda, so there it compares what it reads.
     */
    private static @Nullable String clock(String value, SqlType type, Operator operator, @Nullable String literal) {
        if (type.type().rounding() == null) {
            return infix(value, operator, literal);
        }
        return type.name().matches(".*\\(1[0-9]\\)")
                ? null
                : infix("transform(ARRAY[" + value + "], firth_v -> firth_v)[1]", operator, literal);
    }

    private static @Nullable String time(String word, Object constant, String zone) {
        String text = timeText(constant, 9);
        return text == null ? null : word + " '" + text + zone + "'";
    }

    @Override
    String like(String value, SqlType type, String pattern) {
        return TrinoValues.text(value, type) + " LIKE " + TrinoDialect.SYNTAX.literal(pattern);
    }
}
