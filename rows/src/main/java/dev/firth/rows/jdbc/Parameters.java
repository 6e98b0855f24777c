package dev.firth.rows.jdbc;

import dev.firth.formats.Json;
import dev.firth.rows.ColumnType;
import dev.firth.rows.JsonValues;
import dev.firth.rows.Variant;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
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
            statement.setString(index, Json.write(JsonValues.of(ColumnType.VARIANT, variant)));
        } else {
            statement.setObject(index, value);
        }
    }

    /** For drivers that know no class of java.time. */
    static void bindTimesAsText(PreparedStatement statement, int index, @Nullable Object value) throws SQLException {
        if (value instanceof java.time.temporal.Temporal) {
            statement.setString(index, timeText(value));
        } else if (value == null) {
            statement.setNull(index, Types.VARCHAR);
        } else {
            bind(statement, index, value);
        }
    }

    /** As SQL spells a time, with a space after the date, and always with seconds. */
    static String timeText(Object time) {
        if (time instanceof Instant instant) {
            return timeText(LocalDateTime.ofInstant(instant, ZoneOffset.UTC)) + "+00:00";
        } else if (time instanceof LocalDateTime local) {
            return local.toLocalDate() + " " + timeText(local.toLocalTime());
        }
        return time instanceof LocalTime local ? DateTimeFormatter.ISO_LOCAL_TIME.format(local) : time.toString();
    }
}
