package dev.firth.rows.jdbc;

import dev.firth.rows.ColumnType;
import dev.firth.rows.ColumnType.Kind;
import dev.firth.rows.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Types and values by JDBC's own type codes. A value that is not of its column's type is refused, never converted. */
final class GenericValues {
    private static final String PADDED = "char";
    private static final String LARGE = "lob";

    /** Whatever the driver prints for a value. */
    static final SqlType TEXT = SqlType.of(ColumnType.STRING, LARGE);

    private GenericValues() {}

    static SqlType type(ResultSetMetaData meta, int index, String product) throws SQLException {
        String label = Objects.toString(meta.getColumnTypeName(index), "unknown");
        String name = label.toLowerCase(Locale.ROOT);
        int code = meta.getColumnType(index);
        if (code == Types.ARRAY) {
            ColumnType element = element(name.replaceAll("^_| array$|\\[]$|\\(.*\\)", ""));
            return element == null ? SqlType.other(label) : SqlType.list(SqlType.of(element, name));
        }
        // SQLite holds every number in 64 bits and pads nothing, whatever a column declares.
        boolean loose = product.equals("SQLite");
        int precision = meta.getPrecision(index);
        int scale = meta.getScale(index);
        ColumnType type = switch (name) {
            case "uuid", "uniqueidentifier", "enum" -> ColumnType.STRING;
            case "json", "jsonb" -> ColumnType.VARIANT;
            case "timestamptz" -> ColumnType.INSTANT;
            case "timetz", "money", "year" -> null;
            case "datetime" -> ColumnType.TIMESTAMP;
            // SQLite's driver goes by the first row, whose number may happen to be whole.
            case "numeric", "decimal" -> loose ? ColumnType.NUMBER : scalar(code, precision, scale, false);
            case "time" -> loose ? ColumnType.of(Kind.TIME, 9) : scalar(code, precision, scale, false);
            default -> name.startsWith("enum(") ? ColumnType.STRING : scalar(code, precision, scale, loose);
        };
        if (type == null) {
            return SqlType.other(label);
        } else if (name.contains("unsigned") && type.kind() == Kind.INTEGER) {
            type = code == Types.BIGINT ? ColumnType.decimal(20, 0) : ColumnType.LONG;
        }
        boolean padded = !loose && (code == Types.CHAR || code == Types.NCHAR);
        boolean large = !loose && (code == Types.CLOB || code == Types.NCLOB || code == Types.BLOB);
        return SqlType.of(type, padded ? PADDED : large ? LARGE : label);
    }

    private static @Nullable ColumnType scalar(int code, int precision, int scale, boolean loose) {
        int digits = loose || scale > 6 ? 9 : 6;
        return switch (code) {
            case Types.NULL -> ColumnType.NULL;
            case Types.BOOLEAN -> ColumnType.BOOLEAN;
            case Types.BIT -> precision > 1 ? null : ColumnType.BOOLEAN;
            case Types.TINYINT, Types.SMALLINT, Types.INTEGER -> loose ? ColumnType.LONG : ColumnType.INT;
            case Types.BIGINT -> ColumnType.LONG;
            case Types.NUMERIC, Types.DECIMAL ->
                !loose && precision > 0 && precision <= 1000 && scale >= 0 && scale <= precision
                        ? ColumnType.decimal(precision, scale)
                        : ColumnType.NUMBER;
            case Types.REAL -> loose ? ColumnType.DOUBLE : ColumnType.FLOAT;
            case Types.FLOAT, Types.DOUBLE -> ColumnType.DOUBLE;
            case Types.CHAR, Types.NCHAR, Types.VARCHAR, Types.NVARCHAR -> ColumnType.STRING;
            case Types.LONGVARCHAR, Types.LONGNVARCHAR, Types.CLOB, Types.NCLOB -> ColumnType.STRING;
            case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> ColumnType.BINARY;
            case Types.DATE -> ColumnType.DATE;
            case Types.TIME -> ColumnType.of(Kind.TIME, digits);
            case Types.TIMESTAMP -> ColumnType.of(Kind.TIMESTAMP, digits);
            case Types.TIMESTAMP_WITH_TIMEZONE -> ColumnType.of(Kind.INSTANT, digits);
            default -> null;
        };
    }

    /** JDBC tells an array's element type only by name. Dates and times would come in the JVM's zone. */
    private static @Nullable ColumnType element(String name) {
        return switch (name) {
            case "boolean", "bool" -> ColumnType.BOOLEAN;
            case "tinyint", "smallint", "integer", "int", "bigint", "int2", "int4", "int8" -> ColumnType.LONG;
            case "numeric", "decimal" -> ColumnType.NUMBER;
            case "real", "float4" -> ColumnType.FLOAT;
            case "double", "double precision", "float8" -> ColumnType.DOUBLE;
            case "varchar", "character varying", "text", "uuid" -> ColumnType.STRING;
            default -> null;
        };
    }

    static @Nullable Object read(ResultSet row, int index, SqlType type) throws SQLException {
        if (type.name().equals(LARGE)) {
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
            return type.name().equals(PADDED) ? SqlTexts.unpadded(value.toString()) : value.toString();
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
