package dev.firth.rows.jdbc;

import dev.firth.rows.ColumnType;
import dev.firth.rows.ColumnType.Kind;
import dev.firth.rows.Condition.Operator;
import dev.firth.rows.Values;
import java.math.BigDecimal;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** What conditions on Snowflake and Databricks share. The rules of both for NaN and the two zeros are Firth's. */
abstract class WarehouseConditions extends ConditionSql {
    private static final int MOST_DIGITS = 38;

    /** A text as its UTF-8, which no collation can reorder. */
    abstract String utf8(String text);

    /** A constant of a time type, from {@link #timeText}. */
    abstract @Nullable String time(Object constant, Kind kind);

    @Override
    final @Nullable String compare(String value, SqlType type, Operator operator, Object constant) {
        return switch (type.kind()) {
            case BOOLEAN -> infix(value, operator, constant.toString());
            case INTEGER, DECIMAL -> infix(value, operator, number(constant, type.type()));
            case FLOAT, DOUBLE -> infix(value, operator, DoubleSql.literal(((Number) constant).doubleValue()));
            case STRING -> infix(utf8(value), operator, bytes(constant));
            case BINARY -> infix(value, operator, bytes(constant));
            case DATE, TIME, TIMESTAMP, INSTANT -> infix(value, operator, time(constant, type.kind()));
            case NULL, VARIANT, LIST, MAP, STRUCT, OTHER -> null;
        };
    }

    static String bytes(Object constant) {
        return "X'" + HexFormat.of().formatHex(Values.bytes(constant)) + "'";
    }

    /** Null unless one decimal type holds both sides, since the engine would round one of them or overflow. */
    private static @Nullable String number(Object constant, ColumnType type) {
        if (constant instanceof Double) {
            return null;
        }
        BigDecimal number = Values.decimal(constant).stripTrailingZeros();
        long whole = Math.max(
                (long) number.precision() - number.scale(),
                type.kind() == Kind.INTEGER ? 20 : type.precision() - type.scale());
        return whole + Math.max(number.scale(), type.scale()) > MOST_DIGITS ? null : number.toPlainString();
    }
}
