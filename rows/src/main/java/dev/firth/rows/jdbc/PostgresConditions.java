package dev.firth.rows.jdbc;

import dev.firth.rows.Condition.Operator;
import dev.firth.rows.Values;
import java.math.BigDecimal;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** Conditions on PostgreSQL, whose rules for NaN and the two zeros are Firth's already. */
final class PostgresConditions extends ConditionSql {
    private static final int MOST_DIGITS = 10_000;

    private final boolean utf8;

    /** {@code utf8} says whether that is the server's encoding. */
    PostgresConditions(boolean utf8) {
        this.utf8 = utf8;
    }

    @Override
    @Nullable
    String compare(String value, SqlType type, Operator operator, Object constant) {
        return switch (type.kind()) {
            case BOOLEAN -> infix(value, operator, constant.toString());
            case INTEGER, DECIMAL -> infix(value, operator, number(constant));
            case FLOAT, DOUBLE -> infix(value, operator, "'" + ((Number) constant).doubleValue() + "'::float8");
            // As bytes, which no collation or encoding can reorder.
            case STRING -> infix("convert_to(" + value + "::text, 'UTF8')", operator, bytes(constant));
            case BINARY -> infix(value, operator, bytes(constant));
            case DATE -> infix(value, operator, time(constant, "'::date"));
            case TIME -> infix(value, operator, time(constant, "'::time"));
            case TIMESTAMP -> infix(value, operator, time(constant, "'::timestamp"));
            case INSTANT -> infix(value, operator, time(constant, "+00'::timestamptz"));
            case NULL, VARIANT, LIST, MAP, STRUCT, OTHER -> null;
        };
    }

    private static @Nullable String number(Object constant) {
        if (constant instanceof Double) {
            return null;
        }
        BigDecimal number = Values.decimal(constant);
        return Math.abs((long) number.scale()) + number.precision() > MOST_DIGITS ? null : number.toPlainString();
    }

    private static String bytes(Object constant) {
        return "decode('" + HexFormat.of().formatHex(Values.bytes(constant)) + "', 'hex')";
    }

    private static @Nullable String time(Object constant, String suffix) {
        String text = timeText(constant, 6);
        return text == null ? null : "'" + text + suffix;
    }

    @Override
    @Nullable
    String like(String value, SqlType type, String pattern) {
        return utf8 && pattern.indexOf('\0') < 0
                ? value + "::text COLLATE \"C\" LIKE " + PostgresDialect.SYNTAX.literal(pattern) + " ESCAPE ''"
                : null;
    }

    /** IS NULL would also be true of a record whose fields are all null. */
    @Override
    String isNull(String value, SqlType type) {
        return value + " IS NOT DISTINCT FROM NULL";
    }
}
