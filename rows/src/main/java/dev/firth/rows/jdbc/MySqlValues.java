package dev.firth.rows.jdbc;

import dev.firth.rows.ColumnType;
import dev.firth.rows.ColumnType.Kind;
import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.GregorianCalendar;
import org.jspecify.annotations.Nullable;

/**
 * Values of MySQL and MariaDB. Their drivers make NULL or another day of a zero date, wrap a long TIME around, and take
 * any TINYINT(1) but 0 for true, so such values come as the server's own text or number.
 */
final class MySqlValues {
    private static final String BITS = "bit";

    private MySqlValues() {}

    static SqlType ofResult(ResultSetMetaData meta, int index) throws SQLException {
        SqlType type = GenericTypes.ofResult(meta, index, "MySQL");
        return switch (Syntax.LOWER.apply(type.name())) {
            case "year" -> SqlType.of(ColumnType.INT, "year");
            case "timestamp" -> SqlType.of(ColumnType.INSTANT, "timestamp");
            case BITS -> SqlType.of(bits(meta.getPrecision(index)), BITS);
            default -> type;
        };
    }

    static ColumnType bits(int count) {
        return count <= 1 ? ColumnType.BOOLEAN : count < Long.SIZE ? ColumnType.LONG : ColumnType.decimal(20, 0);
    }

    /** The server prints only six digits of a FLOAT. */
    static String select(String value, SqlType type) {
        return switch (type.kind()) {
            case DATE, TIME, TIMESTAMP, INSTANT -> "CAST(" + value + " AS CHAR)";
            case FLOAT -> value + " * 1e0";
            case BOOLEAN, INTEGER, DECIMAL ->
                type.name().equals(BITS) || type.name().equals("year") ? value + " + 0" : value;
            case NULL, DOUBLE, STRING, BINARY, LIST, MAP, STRUCT, VARIANT, OTHER -> value;
        };
    }

    /** In a script's result, where nothing can be cast, a TIME is the driver's text. */
    static SqlType ofScript(SqlType type) {
        return type.kind() == Kind.TIME ? GenericTypes.TEXT : type;
    }

    static @Nullable Object read(ResultSet row, int index, SqlType type) throws SQLException {
        return switch (type.kind()) {
            case DATE, TIME, TIMESTAMP, INSTANT -> {
                String text = row.getString(index);
                yield text == null ? null : time(text, type.kind());
            }
            case FLOAT -> {
                float value = (float) row.getDouble(index);
                yield row.wasNull() ? null : value;
            }
            case BOOLEAN, INTEGER -> {
                long value = row.getLong(index);
                yield row.wasNull() ? null : type.kind() == Kind.INTEGER ? (Object) value : (Object) truth(value);
            }
            case DECIMAL -> {
                BigDecimal value = row.getBigDecimal(index);
                yield value != null && value.signum() < 0 && type.name().equals(BITS)
                        ? new BigDecimal(Long.toUnsignedString(value.longValue()))
                        : value;
            }
            case NULL, DOUBLE, STRING, BINARY, LIST, MAP, STRUCT, VARIANT, OTHER ->
                GenericValues.read(row, index, type);
        };
    }

    /** MariaDB's driver passes the text of a timestamp that was not cast through the JVM's zone. */
    static @Nullable Object readUncast(ResultSet row, int index, SqlType type) throws SQLException {
        Object value = read(row, index, type);
        if (!(value instanceof Instant || value instanceof LocalDateTime)) {
            return value;
        }
        Instant time = row.getTimestamp(index, GregorianCalendar.from(Instant.EPOCH.atZone(ZoneOffset.UTC)))
                .toInstant();
        return value instanceof Instant ? time : LocalDateTime.ofInstant(time, ZoneOffset.UTC);
    }

    private static boolean truth(long value) {
        if (value != 0 && value != 1) {
            throw new UnreadableValue(value
                    + ", and a TINYINT(1) is a boolean unless the connection has properties.tinyInt1isBit: false");
        }
        return value == 1;
    }

    private static Object time(String text, Kind kind) {
        try {
            if (kind == Kind.TIME) {
                return LocalTime.parse(text);
            }
            LocalDateTime time = SqlTexts.timestamp(text);
            return kind == Kind.DATE
                    ? time.toLocalDate()
                    : kind == Kind.INSTANT ? time.toInstant(ZoneOffset.UTC) : time;
        } catch (DateTimeException | NumberFormatException e) {
            throw new UnreadableValue(text + ", which is no " + (kind == Kind.TIME ? "time of day" : "date"));
        }
    }

    /** The session's zone is UTC. A FLOAT column is compared as a double. */
    static void bind(PreparedStatement statement, int index, @Nullable Object value) throws SQLException {
        if (value instanceof Float number) {
            statement.setDouble(index, number.doubleValue());
        } else {
            Parameters.bindTimesAsText(
                    statement,
                    index,
                    value instanceof Instant instant ? LocalDateTime.ofInstant(instant, ZoneOffset.UTC) : value);
        }
    }
}
