package dev.firth.rows.jdbc;

import dev.firth.rows.ColumnType.Kind;
import org.jspecify.annotations.Nullable;

/** Conditions in Spark SQL. Texts go as hex, because Spark replaces <code>${name}</code> even inside a literal. */
final class DatabricksConditions extends WarehouseConditions {
    @Override
    String utf8(String text) {
        return DatabricksSql.utf8(text);
    }

    @Override
    @Nullable
    String time(Object constant, Kind kind) {
        String text = timeText(constant, 6);
        return text == null
                ? null
                : switch (kind) {
                    case INSTANT -> "TIMESTAMP '" + text + "+00:00'";
                    case TIMESTAMP -> "TIMESTAMP_NTZ '" + text + "'";
                    default -> "DATE '" + text + "'";
                };
    }

    /** Some releases take the halves of a surrogate pair in a pattern for two characters. */
    @Override
    @Nullable
    String like(String value, SqlType type, String pattern) {
        return pattern.chars().anyMatch(c -> Character.isSurrogate((char) c))
                ? null
                : DatabricksSql.uncollated(value) + " LIKE CAST(" + bytes(pattern.replace("\\", "\\\\"))
                        + " AS STRING)";
    }
}
