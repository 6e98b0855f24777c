package dev.firth.rows.jdbc;

import dev.firth.rows.ColumnType.Kind;
import org.jspecify.annotations.Nullable;

/** Conditions on Snowflake. */
final class SnowflakeConditions extends WarehouseConditions {
    @Override
    String utf8(String text) {
        return SnowflakeSql.utf8(text);
    }

    @Override
    @Nullable
    String time(Object constant, Kind kind) {
        String text = timeText(constant, 9);
        return text == null
                ? null
                : switch (kind) {
                    case INSTANT -> "CAST('" + text + " +00:00' AS TIMESTAMP_TZ(9))";
                    case TIMESTAMP -> "CAST('" + text + "' AS TIMESTAMP_NTZ(9))";
                    case TIME -> "CAST('" + text + "' AS TIME(9))";
                    default -> "CAST('" + text + "' AS DATE)";
                };
    }

    /** The reference says that LIKE has no escape character of its own. Naming one leaves no doubt about backslashes. */
    @Override
    @Nullable
    String like(String value, SqlType type, String pattern) {
        return pattern.indexOf('\0') >= 0
                ? null
                : SnowflakeSql.uncollated(value) + " LIKE "
                        + SnowflakeDialect.SYNTAX.literal(pattern.replace("^", "^^")) + " ESCAPE '^'";
    }
}
