package dev.firth.parity;

import dev.firth.parity.Form.Shape;
import dev.firth.rows.ColumnType;
import dev.firth.rows.jdbc.DatabricksSql;
import dev.firth.rows.jdbc.SqlSource;
import dev.firth.rows.jdbc.SqlType;
import java.time.Instant;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;

/** The canonical encoding in Spark SQL, with or without ANSI mode. */
final class DatabricksEncoding extends WarehouseEncoding {
    /** With more digits after the point, a cast to text may give an exponent. */
    private static final int MOST_PLAIN_SCALE = 6;

    DatabricksEncoding(SqlSource source) {
        super(source);
    }

    @Override
    List<Sample> samples() {
        return List.of(new Sample(
                "TIMESTAMP '1970-01-01 05:44:58.000001+05:45'",
                ColumnType.INSTANT,
                Shape.TIMESTAMP,
                Instant.ofEpochSecond(-2, 1000)));
    }

    @Override
    String digits(String value, int scale) {
        return scale > MOST_PLAIN_SCALE
                ? "replace(format_number(" + value + ", " + scale + "), ',', '')"
                : "CAST(" + value + " AS STRING)";
    }

    @Override
    String trimmed(String digits) {
        return "trim(TRAILING '.' FROM trim(TRAILING '0' FROM " + digits + "))";
    }

    @Override
    String doubleBits(String value) {
        return DatabricksSql.bits(value);
    }

    @Override
    String hex(String bytes) {
        return "lower(hex(" + bytes + "))";
    }

    @Override
    String days(String value) {
        return digits("unix_date(" + value + ")", 0);
    }

    /** Taking away a remainder that is never negative cuts toward the past, also before 1970. */
    @Override
    String micros(String value, SqlType type, Form form) {
        BinaryOperator<String> down = (units, step) -> "(" + units + " - pmod(" + units + ", " + step + "))";
        return digits(rounded(DatabricksSql.micros(value, type.kind()), 6, form, down), 0);
    }

    @Override
    String elements(String value, SqlType type, UnaryOperator<String> encode) {
        String item = variable();
        return "array_join(transform(" + value + ", " + item + " -> " + encode.apply(item) + "), '')";
    }

    @Override
    String entries(String value, BinaryOperator<String> encode) {
        String entry = variable();
        return "array_join(sort_array(transform(map_entries(" + value + "), " + entry + " -> "
                + encode.apply(entry + ".key", entry + ".value") + ")), '')";
    }

    @Override
    String field(String value, SqlType type, int position) {
        return value + "." + source.quoted(type.type().children().get(position).name());
    }

    @Override
    String digest(String text) {
        return "md5(" + utf8(text) + ")";
    }

    /** Spark sums it with ten more digits. */
    @Override
    String hash(String digest) {
        return "CAST(conv(substr(" + digest + ", 1, 16), 16, 10) AS DECIMAL(28, 0))";
    }

    @Override
    String bucket(String digest) {
        return "CAST(conv(substr(" + digest + ", 29), 16, 10) AS INT)";
    }

    @Override
    String utf8(String text) {
        return DatabricksSql.utf8(text);
    }
}
