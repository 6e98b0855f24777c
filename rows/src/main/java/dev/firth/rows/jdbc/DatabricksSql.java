package dev.firth.rows.jdbc;

import dev.firth.rows.ColumnType.Kind;

/** Expressions that give Spark's values exactly and whatever the session's zone, for reads and proofs alike. */
public final class DatabricksSql {
    private DatabricksSql() {}

    /** The 16 hex digits of a double, with one pattern for every NaN and one for both zeros. */
    public static String bits(String value) {
        return DoubleSql.bits(
                value, "shiftleft(CAST(1 AS BIGINT), 63)", bits -> "lpad(lower(hex(" + bits + ")), 16, '0')");
    }

    /** A date or a timestamp in microseconds since 1970. Spark would put a zone on one that has none. */
    public static String micros(String value, Kind kind) {
        if (kind == Kind.INSTANT) {
            return "unix_micros(" + value + ")";
        }
        String midnight = "CAST(unix_date(CAST(" + value + " AS DATE)) AS DECIMAL(10, 0)) * 86400000000";
        return kind == Kind.DATE
                ? "(" + midnight + ")"
                : "CAST(" + midnight + " + CAST(hour(" + value + ") * 60 + minute(" + value + ") AS BIGINT) * 60000000"
                        + " + CAST(extract(SECOND FROM " + value + ") * 1000000 AS BIGINT) AS BIGINT)";
    }

    public static String utf8(String text) {
        return "CAST(" + text + " AS BINARY)";
    }

    /** Works also on releases from before COLLATE. */
    static String uncollated(String text) {
        return "CAST(" + utf8(text) + " AS STRING)";
    }
}
