package dev.firth.parity;

import dev.firth.parity.Form.Shape;
import dev.firth.rows.ColumnType;
import dev.firth.rows.jdbc.SnowflakeSql;
import dev.firth.rows.jdbc.SqlSource;
import dev.firth.rows.jdbc.SqlType;
import java.time.Instant;
import java.time.LocalTime;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;

/** The canonical encoding in Snowflake's SQL. Its nested values are all variants, which Firth encodes itself. */
final class SnowflakeEncoding extends WarehouseEncoding {
    SnowflakeEncoding(SqlSource source) {
        super(source);
    }

    @Override
    List<Sample> samples() {
        return List.of(
                new Sample(
                        "CAST('1969-12-31 23:59:58.000000001' AS TIMESTAMP_NTZ(9))",
                        ColumnType.TIMESTAMP,
                        Shape.TIMESTAMP,
                        Instant.ofEpochSecond(-2, 1)),
                new Sample(
                        "CAST('9999-12-31 05:45:00.5 +05:45' AS TIMESTAMP_TZ(9))",
                        ColumnType.INSTANT,
                        Shape.TIMESTAMP,
                        Instant.parse("9999-12-31T00:00:00.5Z")),
                new Sample("CAST('23:59:59.999999999' AS TIME(9))", ColumnType.TIME, Shape.TIME, LocalTime.MAX));
    }

    @Override
    String digits(String value, int scale) {
        return "TO_VARCHAR(" + value + ")";
    }

    @Override
    String trimmed(String digits) {
        return "RTRIM(RTRIM(" + digits + ", '0'), '.')";
    }

    @Override
    String doubleBits(String value) {
        return SnowflakeSql.bits(value);
    }

    @Override
    String hex(String bytes) {
        return "HEX_ENCODE(" + bytes + ", 0)";
    }

    @Override
    String days(String value) {
        return digits(SnowflakeSql.days(value), 0);
    }

    /** A quotient is rounded to six places, which could lift it to the next integer, so the remainder goes first. */
    @Override
    String micros(String value, SqlType type, Form form) {
        BinaryOperator<String> down = (units, step) -> "(" + units + " - MOD(" + units + ", " + step + "))";
        String nanos = SnowflakeSql.nanos(value, type.kind(), fraction -> rounded(fraction, 9, form, down));
        return trimmed(digits(nanos + " * 0.001", 3));
    }

    @Override
    String elements(String value, SqlType type, UnaryOperator<String> encode) {
        throw noJson(type);
    }

    @Override
    String entries(String value, BinaryOperator<String> encode) {
        throw new Inexpressible("walk a map");
    }

    @Override
    String field(String value, SqlType type, int position) {
        throw noJson(type);
    }

    /** Snowflake has a function for each half of the digest, and both take the text. */
    @Override
    String digest(String text) {
        return text;
    }

    @Override
    String hash(String digest) {
        return "MD5_NUMBER_UPPER64(" + digest + ")";
    }

    @Override
    String bucket(String digest) {
        return "MOD(MD5_NUMBER_LOWER64(" + digest + "), " + Buckets.COUNT + ")";
    }

    @Override
    String utf8(String text) {
        return SnowflakeSql.utf8(text);
    }
}
