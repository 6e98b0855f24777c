package dev.firth.rows.jdbc;

import dev.firth.rows.ColumnType;
import dev.firth.rows.ColumnType.Kind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** Snowflake's types, and the way of their values through the driver. */
final class SnowflakeTypes {
    /** The neighbours of powers of two, and numbers that need all 17 digits. */
    private static final double[] HARD_DOUBLES = {0.1 + 0.2, -Math.nextDown(1024.0), Math.nextUp(0x1p-900), 1e300};

    private static final BigInteger NANOS_PER_SECOND = BigInteger.TEN.pow(9);

    private SnowflakeTypes() {}

    static List<SqlColumn> columns(Session session, String from) throws SQLException {
        List<SqlColumn> columns = session.query(
                Relation.empty(from),
                false,
                result -> SqlColumn.allOf(result, (meta, i) -> {
                    String name = meta.getColumnTypeName(i);
                    return SqlType.of(type(name, meta.getPrecision(i), meta.getScale(i)), name);
                }));
        if (columns.stream().anyMatch(column -> column.type().kind() == Kind.DOUBLE) && !givesExactBits(session)) {
            columns.replaceAll(column -> column.type().kind() == Kind.DOUBLE
                    ? new SqlColumn(column.name(), SqlType.other("FLOAT, which this server does not give exactly"))
                    : column);
        }
        return columns;
    }

    /** The reference does not promise exact powers of two, so the server is asked for some answers that are known. */
    private static boolean givesExactBits(Session session) throws SQLException {
        String rows = Arrays.stream(HARD_DOUBLES)
                .mapToObj(
                        number -> "SELECT '" + DoubleSql.hex(number) + "' AS h, " + DoubleSql.literal(number) + " AS v")
                .collect(Collectors.joining(" UNION ALL "));
        return session.texts("SELECT h, " + SnowflakeSql.bits("v") + " FROM (" + rows + ") firth_known").stream()
                .allMatch(row -> row.get(0).equals(row.get(1)));
    }

    /** A time that declares fewer digits lost the rest when it was written, which is a difference like any other. */
    static ColumnType type(String name, int precision, int scale) {
        return switch (name) {
            case "BOOLEAN" -> ColumnType.BOOLEAN;
            case "NUMBER" -> ColumnType.decimal(precision, scale);
            case "DOUBLE" -> ColumnType.DOUBLE;
            case "VARCHAR", "CHAR" -> ColumnType.STRING;
            case "BINARY" -> ColumnType.BINARY;
            case "DATE" -> ColumnType.DATE;
            case "TIME" -> ColumnType.of(Kind.TIME, scale);
            case "TIMESTAMPNTZ" -> ColumnType.of(Kind.TIMESTAMP, scale);
            case "TIMESTAMPLTZ", "TIMESTAMPTZ" -> ColumnType.of(Kind.INSTANT, scale);
            case "VARIANT", "OBJECT", "ARRAY", "MAP" -> ColumnType.VARIANT;
            default -> ColumnType.other(name);
        };
    }

    static String select(String value, Kind kind) {
        return switch (kind) {
            // Only an angle tells the two zeros apart.
            case DOUBLE ->
                "CASE WHEN " + value + " = 0 AND ATAN2(" + value + ", -1) < 0 THEN '" + DoubleSql.hex(-0.0) + "' ELSE "
                        + SnowflakeSql.bits(value) + " END";
            case BINARY -> "HEX_ENCODE(" + value + ")";
            case DATE -> SnowflakeSql.days(value);
            case TIME, TIMESTAMP, INSTANT -> SnowflakeSql.nanos(value, kind, UnaryOperator.identity());
            // The cast is for structured types, which TO_JSON does not take.
            case VARIANT -> "TO_JSON(CAST(" + value + " AS VARIANT))";
            default -> value;
        };
    }

    /** Reads what {@link #select} gave, for any kind but {@code VARIANT}. */
    static Object parse(String text, Kind kind) {
        return switch (kind) {
            case BOOLEAN -> text.equalsIgnoreCase("true");
            case DECIMAL -> new BigDecimal(text);
            case DOUBLE -> Double.longBitsToDouble(Long.parseUnsignedLong(text, 16));
            case BINARY -> HexFormat.of().parseHex(text);
            case DATE -> LocalDate.ofEpochDay(Long.parseLong(text));
            case TIME -> LocalTime.ofNanoOfDay(Long.parseLong(text));
            case TIMESTAMP -> LocalDateTime.ofInstant(instant(text), ZoneOffset.UTC);
            case INSTANT -> instant(text);
            default -> text;
        };
    }

    private static Instant instant(String nanos) {
        BigInteger[] parts = new BigInteger(nanos).divideAndRemainder(NANOS_PER_SECOND);
        return Instant.ofEpochSecond(parts[0].longValueExact(), parts[1].longValueExact());
    }
}
