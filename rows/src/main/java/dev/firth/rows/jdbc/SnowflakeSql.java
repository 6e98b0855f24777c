package dev.firth.rows.jdbc;

import dev.firth.rows.ColumnType.Kind;
import java.util.function.UnaryOperator;

/**
 * Expressions that give Snowflake's values exactly, for reads and proofs alike. The driver would cut floats short, and
 * turn times by the JVM's zone and calendar.
 */
public final class SnowflakeSql {
    private SnowflakeSql() {}

    /** The 16 hex digits of a double, with one pattern for every NaN and one for both zeros. */
    public static String bits(String value) {
        return DoubleSql.bits(value, "9223372036854775808", bits -> "TO_CHAR(" + bits + ", 'FM000000000000000x')");
    }

    /** Since 1970. */
    public static String days(String date) {
        return "DATEDIFF('day', CAST('1970-01-01' AS DATE), " + date + ")";
    }

    /**
     * A date, a time or a timestamp in nanoseconds since 1970 or midnight.
     *
     * @param cut is applied to the fraction of the second, in nanoseconds, which is never negative
     */
    public static String nanos(String value, Kind kind, UnaryOperator<String> cut) {
        if (kind == Kind.DATE) {
            return "(CAST(" + days(value) + " AS DECIMAL(38, 0)) * 86400000000000)";
        }
        String seconds = kind == Kind.TIME
                ? "HOUR(" + value + ") * 3600 + MINUTE(" + value + ") * 60 + SECOND(" + value + ")"
                : "DATE_PART('epoch_second', DATE_TRUNC('second', " + value + "))";
        return "(CAST(" + seconds + " AS DECIMAL(38, 0)) * 1000000000 + "
                + cut.apply("DATE_PART('nanosecond', " + value + ")") + ")";
    }

    public static String utf8(String text) {
        return "TO_BINARY(" + text + ", 'UTF-8')";
    }

    static String uncollated(String text) {
        return "COLLATE(" + text + ", '')";
    }
}
