package dev.firth.rows.jdbc;

import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.ColumnType.Kind;
import dev.firth.rows.Values;
import dev.firth.rows.Variant;
import dev.firth.rows.sink.SinkColumn;
import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalTime;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A column of a table that is reached through plain JDBC, with the values that it holds exactly.
 *
 * @param typeName the engine's, in lower case
 * @param code one of {@link Types}
 * @param size the most characters, bytes or digits, or 0
 * @param own a further limit, for values that pass the others
 */
record GenericField(
        GenericProduct product,
        String name,
        ColumnType type,
        String typeName,
        int code,
        int size,
        boolean required,
        boolean hasDefault,
        boolean generated,
        Fits.@Nullable Test own) {
    private static final Pattern NUMBER =
            Pattern.compile("\\s*+[+-]?+(?:\\d++\\.?+\\d*+|\\.\\d++)(?:[eE][+-]?+\\d++)?+\\s*+");

    /** A column that is yet to be made as {@code declared}. */
    static GenericField planned(GenericProduct product, Column column, String declared) {
        ColumnType type = column.type();
        if (type.isNested()) {
            type = ColumnType.VARIANT;
        } else if (type.kind() == Kind.TIME || type.kind() == Kind.TIMESTAMP || type.kind() == Kind.INSTANT) {
            type = ColumnType.of(
                    type.kind(), Math.min(Math.max(6, type.precision()), product.secondDigits(type.kind())));
        }
        return new GenericField(
                product,
                column.name(),
                type,
                Syntax.LOWER.apply(declared),
                Types.OTHER,
                declared.contains("(4000") ? 4000 : 0,
                false,
                false,
                false,
                null);
    }

    SinkColumn column() {
        Fits.Test limit = this::objection;
        return new SinkColumn(name, type, required, hasDefault, limit);
    }

    @Nullable
    String objection(Object value) {
        String objection = switch (type.kind()) {
            case NULL, BOOLEAN, INTEGER, TIME, LIST, MAP, STRUCT, OTHER -> null;
            case DECIMAL -> value instanceof Double ? "is not a finite number" : decimal(Values.decimal(value));
            case FLOAT, DOUBLE -> floating(((Number) value).doubleValue());
            case STRING -> text(value);
            case BINARY -> binary(((byte[]) value).length);
            case DATE, TIMESTAMP, INSTANT -> time(Values.onTimeLine(value));
            case VARIANT -> json(((Variant) value).json());
        };
        return objection != null || own == null ? objection : own.objection(value);
    }

    private @Nullable String decimal(BigDecimal value) {
        if (product == GenericProduct.SQLITE) {
            return asLong(value) != null || isDouble(value) ? null : "has more digits than SQLite keeps of a number";
        }
        int most = size > 0 ? size : product == GenericProduct.ORACLE ? 38 : Integer.MAX_VALUE;
        return type.precision() == 0 && value.stripTrailingZeros().precision() > most
                ? "has more than " + most + " digits"
                : null;
    }

    private static @Nullable Long asLong(BigDecimal value) {
        return Fits.digits(value, 19, 0) == null && value.toBigInteger().bitLength() < Long.SIZE
                ? Long.valueOf(value.longValue())
                : null;
    }

    /** SQLite makes an integer of a whole double, which then shows other digits. One that fits a long is sent as one. */
    private static boolean isDouble(BigDecimal value) {
        return Fits.isDouble(value) && Math.abs(value.doubleValue()) != 0x1p63;
    }

    private @Nullable String floating(double value) {
        boolean kept = product == GenericProduct.SQLITE
                ? !Double.isNaN(value)
                : Double.isFinite(value) || (product != GenericProduct.MYSQL && product != GenericProduct.SQL_SERVER);
        return kept ? null : "is " + value + ", which the database cannot store";
    }

    private @Nullable String text(Object value) {
        if (typeName.matches("uuid|uniqueidentifier") && product != GenericProduct.SQLITE) {
            return Fits.uuid(value);
        }
        String objection = Fits.text(value, typeName.startsWith("enum") ? 0 : size);
        if (objection != null || !(value instanceof String text)) {
            return objection;
        } else if (product == GenericProduct.ORACLE && text.isEmpty()) {
            return "is empty, which Oracle takes for NULL";
        } else if (product == GenericProduct.SQL_SERVER
                && !typeName.startsWith("n")
                && text.chars().anyMatch(c -> c > 127)) {
            return "is not ASCII, and the column is not of a Unicode type such as nvarchar";
        }
        boolean converts = product == GenericProduct.SQLITE
                && !typeName.isEmpty()
                && !typeName.contains("char")
                && !typeName.contains("text")
                && !typeName.contains("clob");
        return converts && NUMBER.matcher(text).matches()
                ? "would become a number in a column declared as " + typeName
                : null;
    }

    private @Nullable String binary(int length) {
        if (product == GenericProduct.ORACLE && length == 0) {
            return "is empty, which Oracle takes for NULL";
        } else if (typeName.equals("binary") && size > 0 && length < size) {
            return "would be padded to " + size + " bytes";
        }
        return size > 0 && length > size ? "is longer than " + size + " bytes" : null;
    }

    private @Nullable String time(Instant time) {
        if (time.equals(Instant.MIN) || time.equals(Instant.MAX)) {
            return "is infinite, which the database cannot store";
        } else if (typeName.equals("smalldatetime") && time.getEpochSecond() % 60 != 0) {
            return "would be rounded to the minute";
        }
        if (product == GenericProduct.MYSQL
                && type.kind() == Kind.INSTANT
                && (time.getEpochSecond() < 1 || time.getEpochSecond() > Integer.MAX_VALUE)) {
            return "is outside what a TIMESTAMP holds, from 1970 to January 2038";
        }
        return product == GenericProduct.H2 ? null : Fits.commonEra(time);
    }

    private @Nullable String json(@Nullable Object json) {
        if (product == GenericProduct.SQLITE
                && json instanceof BigDecimal number
                && asLong(number) == null
                && (number.precision() > 15 || !isDouble(number))) {
            return "has more digits than SQLite keeps of a number";
        }
        return Fits.inJson(
                json,
                leaf -> leaf instanceof BigDecimal number
                        ? (product == GenericProduct.MYSQL && asLong(number) == null && !isDouble(number)
                                ? "has a number that MySQL would round"
                                : null)
                        : Fits.text(leaf, 0));
    }

    /** Whether the column's collation may take different texts for one, so that their bytes are compared too. */
    boolean isCollated() {
        return product == GenericProduct.MYSQL && type.kind() == Kind.STRING && !typeName.equals("uuid");
    }

    void bind(PreparedStatement statement, int index, @Nullable Object value) throws SQLException {
        if (value == null) {
            statement.setNull(index, code);
        } else if (value instanceof BigDecimal number && product == GenericProduct.SQLITE) {
            Long whole = asLong(number);
            statement.setObject(index, whole == null ? (Object) number.doubleValue() : whole);
        } else if (value instanceof BigDecimal number) {
            statement.setBigDecimal(index, number.scale() < type.scale() ? number.setScale(type.scale()) : number);
        } else if (value instanceof Float number && type.kind() == Kind.DOUBLE) {
            statement.setDouble(index, number.doubleValue());
        } else if (value instanceof Variant && product == GenericProduct.H2) {
            // H2 takes text for a JSON string, and bytes for a document.
            statement.setBytes(index, Values.bytes(value.toString()));
        } else if (value instanceof String text && typeName.equals("uuid") && product == GenericProduct.OTHER) {
            statement.setObject(index, java.util.UUID.fromString(text));
        } else if (value instanceof String text && code == Types.CHAR && product == GenericProduct.ORACLE) {
            // Oracle does not pad a parameter that it compares.
            statement.setString(index, text + " ".repeat(Math.max(0, size - text.length())));
        } else if (product == GenericProduct.MYSQL) {
            MySqlValues.bind(statement, index, value);
        } else if (product == GenericProduct.SQLITE
                || (product == GenericProduct.SQL_SERVER && value instanceof LocalTime)) {
            Parameters.bindTimesAsText(statement, index, value);
        } else {
            Parameters.bind(statement, index, value);
        }
    }
}
