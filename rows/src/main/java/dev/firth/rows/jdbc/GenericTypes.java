package dev.firth.rows.jdbc;

import dev.firth.rows.ColumnType;
import dev.firth.rows.ColumnType.Kind;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Types by JDBC's own codes: those in which a result is read, and those that a table's columns hold exactly. */
final class GenericTypes {
    /** The name of a text that is padded with spaces. */
    static final String PADDED = "char";
    /** The name of a large object. */
    static final String LARGE = "lob";
    /** Whatever the driver prints for a value. */
    static final SqlType TEXT = SqlType.of(ColumnType.STRING, LARGE);

    private static final Pattern BOUNDS = Pattern.compile("\\(\\s*(\\d{1,4})\\s*(?:,\\s*(\\d{1,4})\\s*)?\\)");

    private static final int SQL_SERVER_OFFSET = -155;
    private static final int ORACLE_ZONED = -101;
    private static final int ORACLE_FLOAT = 100;
    private static final int ORACLE_DOUBLE = 101;

    private GenericTypes() {}

    static SqlType ofResult(ResultSetMetaData meta, int index, String product) throws SQLException {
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

    /** The type that a column of the driver's description holds with nothing rounded. */
    static ColumnType ofColumn(GenericProduct product, String name, int code, int size, int digits) {
        boolean unsigned = name.contains("unsigned") || (product == GenericProduct.SQL_SERVER && code == Types.TINYINT);
        if (name.equals("json") && product == GenericProduct.H2) {
            return ColumnType.VARIANT;
        } else if (name.matches("uuid|uniqueidentifier|enum(?:\\(.*)?")) {
            return ColumnType.STRING;
        } else if (name.matches("timestamptz|datetimeoffset")) {
            return ColumnType.of(Kind.INSTANT, digits);
        } else if (name.matches("timetz|money|year|set|.*local time zone")) {
            return ColumnType.other(name);
        }
        return switch (code) {
            case Types.BOOLEAN, Types.BIT -> size > 3 ? ColumnType.other(name) : ColumnType.BOOLEAN;
            case Types.TINYINT -> ColumnType.of(Kind.INTEGER, unsigned ? 16 : 8);
            case Types.SMALLINT -> ColumnType.of(Kind.INTEGER, unsigned ? 32 : 16);
            case Types.INTEGER -> unsigned ? ColumnType.LONG : ColumnType.INT;
            case Types.BIGINT -> unsigned ? ColumnType.decimal(20, 0) : ColumnType.LONG;
            case Types.NUMERIC, Types.DECIMAL ->
                name.equals("decfloat") || size == 0
                        ? ColumnType.NUMBER
                        : digits < 0 || digits > size
                                ? ColumnType.other(name)
                                : ColumnType.decimal(Math.min(size, 1000), Math.min(digits, 1000));
            case Types.REAL, ORACLE_FLOAT -> ColumnType.FLOAT;
            case Types.DOUBLE, ORACLE_DOUBLE -> ColumnType.DOUBLE;
            // Its size is in bits.
            case Types.FLOAT -> size > 0 && size <= 24 ? ColumnType.FLOAT : ColumnType.DOUBLE;
            case Types.CHAR,
                    Types.NCHAR,
                    Types.VARCHAR,
                    Types.NVARCHAR,
                    Types.LONGVARCHAR,
                    Types.LONGNVARCHAR,
                    Types.CLOB,
                    Types.NCLOB -> ColumnType.STRING;
            case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> ColumnType.BINARY;
            case Types.DATE -> ColumnType.DATE;
            case Types.TIME -> ColumnType.of(Kind.TIME, Math.min(9, digits));
            // SQL Server's datetime counts 300ths of a second.
            case Types.TIMESTAMP ->
                ColumnType.of(
                        Kind.TIMESTAMP,
                        product == GenericProduct.SQL_SERVER && name.equals("datetime") ? 2 : Math.min(9, digits));
            case Types.TIMESTAMP_WITH_TIMEZONE, SQL_SERVER_OFFSET, ORACLE_ZONED ->
                ColumnType.of(Kind.INSTANT, Math.min(9, digits));
            default -> ColumnType.other(name);
        };
    }

    /** By the name where that says more, and otherwise by SQLite's rules of affinity. */
    static ColumnType ofSqliteColumn(String declared) {
        String name = declared.replaceFirst("\\s*\\(.*", "");
        Matcher bounds = BOUNDS.matcher(declared);
        return switch (name) {
            case "boolean" -> ColumnType.BOOLEAN;
            case "date" -> ColumnType.DATE;
            case "time" -> ColumnType.of(Kind.TIME, 9);
            case "timestamp", "datetime" -> ColumnType.of(Kind.TIMESTAMP, name.equals("datetime") ? 6 : 9);
            case "timestamptz" -> ColumnType.INSTANT;
            case "json", "jsonb" -> ColumnType.VARIANT;
            case "decimal", "numeric" ->
                bounds.find()
                                && bounds.group(2) != null
                                && Integer.parseInt(bounds.group(2)) <= Integer.parseInt(bounds.group(1))
                        ? ColumnType.decimal(Integer.parseInt(bounds.group(1)), Integer.parseInt(bounds.group(2)))
                        : ColumnType.NUMBER;
            default ->
                name.contains("int")
                        ? ColumnType.LONG
                        : name.matches(".*(?:blob|binary).*")
                                ? ColumnType.BINARY
                                : name.matches(".*(?:real|floa|doub).*") ? ColumnType.DOUBLE : ColumnType.STRING;
        };
    }
}
