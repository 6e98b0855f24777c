package dev.firth.parity;

import dev.firth.rows.ColumnType.Kind;
import dev.firth.rows.jdbc.SqlSource;
import dev.firth.rows.jdbc.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** The canonical encoding in Trino's SQL. */
final class TrinoEncoding extends SqlEncoding {
    /** How much SQL is sure to compile to one method of the JVM. */
    private static final int GROUP_CHARACTERS = 8000;

    TrinoEncoding(SqlSource source) {
        super(source);
    }

    @Override
    String number(String value, SqlType type) {
        return type.kind() == Kind.DECIMAL && type.type().scale() > 0 ? trimmed(value) : varchar(value);
    }

    /** For a decimal that has a point. */
    private static String trimmed(String decimal) {
        return "trim(TRAILING '.' FROM trim(TRAILING '0' FROM " + varchar(decimal) + "))";
    }

    private static String varchar(String value) {
        return "CAST(" + value + " AS varchar)";
    }

    /** A decimal goes by way of text, because only that is sure to give the nearest double. */
    @Override
    String bits(String value, SqlType type) {
        String number = "CAST(" + (type.kind() == Kind.DECIMAL ? varchar(value) : value) + " AS double)";
        return "CASE WHEN is_nan(" + number + ") THEN '7ff8000000000000' WHEN " + number
                + " = 0 THEN '0000000000000000' ELSE " + hex("to_ieee754_64(" + number + ")") + " END";
    }

    @Override
    String utf8Length(String text) {
        return byteLength(utf8(text));
    }

    @Override
    String hex(String bytes) {
        return "lower(to_hex(" + bytes + "))";
    }

    @Override
    String sha256Hex(String bytes) {
        return hex("sha256(" + bytes + ")");
    }

    @Override
    String byteLength(String bytes) {
        return varchar("length(" + bytes + ")");
    }

    @Override
    String days(String value) {
        return varchar(epochDay(value));
    }

    private static String epochDay(String date) {
        return "date_diff('day', DATE '1970-01-01', " + date + ")";
    }

    /** Trino's arithmetic on times stops at milliseconds, so finer digits are taken from the text. */
    @Override
    String micros(String value, SqlType type, Form form) {
        if (type.kind() == Kind.DATE) {
            return varchar("CAST(" + epochDay(value) + " AS decimal(19, 0)) * 86400000000");
        }
        int digits = Integer.parseInt(type.name().replaceAll("[^0-9]", ""));
        String time = type.kind() == Kind.INSTANT ? "at_timezone(" + value + ", 'UTC')" : value;
        String start = type.kind() == Kind.TIME
                ? "TIME '00:00:00'"
                : "TIMESTAMP '1970-01-01 00:00:00" + (type.kind() == Kind.INSTANT ? " UTC'" : "'");
        String seconds = "date_diff('second', " + start + ", date_trunc('second', " + time + "))";
        String nanos = rounded(
                digits <= 3
                        ? "(millisecond(" + time + ") * 1000000)"
                        : "CAST(rpad(substr(split_part(" + varchar(time) + ", '.', 2), 1, " + digits
                                + "), 9, '0') AS bigint)",
                9,
                form);
        return digits <= 6
                ? varchar(seconds + " * 1000000 + " + nanos + " / 1000")
                : trimmed("CAST(" + seconds + " AS decimal(19, 0)) * 1000000 + " + nanos + " * DECIMAL '0.001'");
    }

    /** Trino has no way to walk JSON of any depth, and passes its numbers through doubles. */
    @Override
    String json(String value, SqlType type) {
        if (type.kind() != Kind.DECIMAL) {
            throw noJson(type);
        }
        return counted(number(value, type));
    }

    @Override
    String elements(String value, SqlType type, UnaryOperator<String> encode) {
        String item = variable();
        return "array_join(transform(" + value + ", " + item + " -> " + encode.apply(item) + "), '')";
    }

    @Override
    String entries(String value, BinaryOperator<String> encode) {
        String entry = variable();
        return "array_join(array_sort(transform(map_entries(" + value + "), " + entry + " -> "
                + encode.apply(entry + "[1]", entry + "[2]") + ")), '')";
    }

    @Override
    String field(String value, SqlType type, int position) {
        return value + "[" + (position + 1) + "]";
    }

    /** Trino's own concat refuses a result of more than 1 MB. */
    @Override
    String concat(List<String> texts) {
        return "array_join(ARRAY[" + String.join(", ", texts) + "], '')";
    }

    @Override
    String chain(String value, String... texts) {
        return "IF(" + value + " IS NOT NULL, " + concat(List.of(texts)) + ")";
    }

    /**
     * Trino compiles each expression to one method, and merges those of nested queries. It does not merge across UNNEST,
     * so a wide row passes through that in pieces.
     */
    @Override
    String select(List<String> cells, String key, String rows) {
        List<String> groups = new ArrayList<>();
        int start = 0;
        int length = 0;
        for (int end = 1; end <= cells.size(); end++) {
            length += cells.get(end - 1).length();
            if (end == cells.size() || length + cells.get(end).length() > GROUP_CHARACTERS) {
                groups.add("ARRAY[" + join(cells.subList(start, end)) + "] AS a" + groups.size());
                start = end;
                length = 0;
            }
        }
        if (groups.size() < 2) {
            return super.select(cells, key, rows);
        }
        List<String> pieces =
                IntStream.range(0, groups.size()).mapToObj(i -> "p" + i).toList();
        return "SELECT %s AS r, k FROM (SELECT %s, %s AS k FROM %s) CROSS JOIN UNNEST(%s) AS firth_pieces (%s)"
                .formatted(
                        join(pieces),
                        String.join(", ", groups),
                        key,
                        rows,
                        String.join(", ", pieces).replace('p', 'a'),
                        String.join(", ", pieces));
    }

    @Override
    int longestCell() {
        return GROUP_CHARACTERS;
    }

    @Override
    String digest(String text) {
        return "md5(" + utf8(text) + ")";
    }

    @Override
    String hash(String digest) {
        return "CAST(from_big_endian_64(substr(" + digest + ", 1, 8)) AS decimal(19, 0))";
    }

    @Override
    String bucket(String digest) {
        return "bitwise_and(from_big_endian_32(substr(" + digest + ", 13, 4)), 65535)";
    }

    @Override
    String utf8(String text) {
        return "to_utf8(" + text + ")";
    }
}
