package dev.firth.rows.jdbc;

import dev.firth.rows.JsonValues;
import dev.firth.rows.Variant;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Instant;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** Binds values without the classes of java.sql for times, which pass through the JVM's zone and the Julian calendar. */
final class Parameters {
    private Parameters() {}

    static void bind(PreparedStatement statement, int index, @Nullable Object value) throws SQLException {
        if (value == null) {
            statement.setNull(index, Types.NULL);
        } else if (value instanceof Instant instant) {
            statement.setObject(index, instant.atOffset(ZoneOffset.UTC));
        } else if (value instanceof Variant variant) {
            statement.setString(index, variant.toString());
        } else {
            statement.setObject(index, value);
        }
    }

    /** For drivers that know no class of java.time. */
    static void bindTimesAsText(PreparedStatement statement, int index, @Nullable Object value) throws SQLException {
        if (value instanceof java.time.temporal.Temporal) {
            statement.setString(index, String.valueOf(JsonValues.scalar(value)));
        } else if (value == null) {
            statement.setNull(index, Types.VARCHAR);
        } else {
            bind(statement, index, value);
        }
    }
}
