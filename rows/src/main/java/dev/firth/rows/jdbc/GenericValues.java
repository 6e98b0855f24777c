package dev.firth.rows.jdbc;

import dev.firth.rows.ColumnType.Kind;
import dev.firth.rows.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Values through plain JDBC. One that is not of its column's type is refused, never converted. */
final class GenericValues {
    private GenericValues() {}

    static @Nullable Object read(ResultSet row, int index, SqlType type) throws SQLException {
        if (type.name().equals(GenericTypes.LARGE)) {
            return type.kind() == Kind.STRING ? row.getString(index) : row.getBytes(index);
        }
        Object value = row.getObject(index);
        if (value == null) {
            return null;
        }
        return switch (type.kind()) {
            case DATE, TIME, TIMESTAMP, INSTANT -> time(row, index, type, value);
            case VARIANT -> SqlTexts.json(row.getString(index));
            case NULL, BOOLEAN, INTEGER, DECIMAL, FLOAT, DOUBLE, STRING, BINARY, LIST, MAP, STRUCT, OTHER ->
                plain(value, type);
        };
    }

    /** The classes of java.sql pass through the JVM's zone and the Julian calendar, so the driver is asked for others. */
    private static Object time(ResultSet row, int index, SqlType type, Object value) throws SQLException {
        Kind kind = type.kind();
        if (value instanceof Number) {
            throw misfit(type);
        } else if (value instanceof String text) {
            return time(text, type);
        }
        try {
            if (kind == Kind.INSTANT) {
                OffsetDateTime time = row.getObject(index, OffsetDateTime.class);
                return time.equals(OffsetDateTime.MAX)
                        ? Instant.MAX
                        : time.equals(OffsetDateTime.MIN) ? Instant.MIN : time.toInstant();
            }
            Class<?> wanted =
                    kind == Kind.DATE ? LocalDate.class : kind == Kind.TIME ? LocalTime.class : LocalDateTime.class;
            return row.getObject(index, wanted);
        } catch (SQLException | AbstractMethodError olderDriver) {
            return time(row.getString(index), type);
        }
    }

    private static Object time(String text, SqlType type) {
        try {
            return type.kind() == Kind.DATE
                    ? SqlTexts.date(text)
                    : type.kind() == Kind.TIME
                            ? LocalTime.parse(text)
                            : type.kind() == Kind.TIMESTAMP
                                    ? LocalDateTime.parse(text.replace(' ', 'T'))
                                    : OffsetDateTime.parse(text.replace(' ', 'T'))
                                            .toInstant();
        } catch (DateTimeException | NumberFormatException e) {
            throw misfit(type);
        }
    }

    private static Object plain(Object value, SqlType type) throws SQLException {
        Kind kind = type.kind();
        boolean whole =
                value instanceof Long || value instanceof Integer || value instanceof Short || value instanceof Byte;
        if (kind == Kind.BOOLEAN && whole && (((Number) value).longValue() & ~1L) == 0) {
            return ((Number) value).longValue() == 1;
        } else if (kind == Kind.INTEGER && whole) {
            return ((Number) value).longValue();
        } else if (kind == Kind.DECIMAL && value instanceof Double number) {
            return Double.isFinite(number) ? Values.shortest(number) : number;
        } else if (kind == Kind.DECIMAL && (whole || value instanceof BigInteger)) {
            return new BigDecimal(value.toString());
        } else if (kind == Kind.DOUBLE && value instanceof Float number) {
            return number.doubleValue();
        } else if (kind == Kind.STRING && (value instanceof String || value instanceof UUID)) {
            return type.name().equals(GenericTypes.PADDED) ? SqlTexts.unpadded(value.toString()) : value.toString();
        } else if (kind == Kind.LIST && value instanceof Array array && array.getArray() instanceof Object[] items) {
            List<@Nullable Object> list = new ArrayList<>();
            for (Object item : items) {
                list.add(item == null ? null : plain(item, type.child(0)));
            }
            return list;
        } else if ((kind == Kind.BOOLEAN && value instanceof Boolean)
                || (kind == Kind.DECIMAL && value instanceof BigDecimal)
                || (kind == Kind.FLOAT && value instanceof Float)
                || (kind == Kind.DOUBLE && value instanceof Double)
                || (kind == Kind.BINARY && value instanceof byte[])) {
            return value;
        }
        throw misfit(type);
    }

    private static UnreadableValue misfit(SqlType type) {
        return new UnreadableValue("a value that is not of its type, " + type.type());
    }
}
