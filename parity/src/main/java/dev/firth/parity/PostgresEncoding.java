package dev.firth.parity;

import dev.firth.rows.ColumnType.Kind;
import dev.firth.rows.jdbc.SqlSource;
import dev.firth.rows.jdbc.SqlType;
import java.time.LocalTime;
import java.util.HexFormat;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;

/** The canonical encoding in the SQL of PostgreSQL 13 and later. */
final class PostgresEncoding extends SqlEncoding {
    private static final int WITH_TRIM_SCALE = 130_000;

    /** A number whose text is {@code s}, with an exponent where it has more than 1,000 zeros. */
    private static final String LONG_NUMBER = """
            (SELECT CASE WHEN right(s, 1001) = repeat('0', 1001) THEN m || 'E+' || (length(a) - 1) \
            WHEN left(a, 1003) = '0.' || repeat('0', 1001) THEN m || 'E-' || (length(a) - length(d) - 1) ELSE s END \
            FROM (SELECT trim_scale(%s)::text AS s) firth_s, ltrim(s, '-') a, btrim(translate(a, '.', ''), '0') d, \
            concat(substring(s FROM '^-'), left(d, 1), '.' || nullif(substr(d, 2), '')) m)""";

    /**
     * Walks a jsonb value. Each node has the path of its ranks, and what stands before it. Its opening token sorts at
     * that path, and its closing token after all its children.
     */
    private static final String JSON_TEXT = """
            (WITH RECURSIVE firth_node (path, lead, v) AS (\
            SELECT ARRAY[]::bigint[], '' COLLATE "C", %s::jsonb UNION ALL \
            SELECT path || c.rank, (CASE WHEN c.rank > 1 THEN ',' ELSE '' END || c.label) COLLATE "C", c.item \
            FROM firth_node, LATERAL (\
            SELECT row_number() OVER (ORDER BY convert_to(key, 'UTF8')), to_jsonb(key)::text || ':', value \
            FROM jsonb_each(CASE WHEN jsonb_typeof(v) = 'object' THEN v END) UNION ALL \
            SELECT ordinality, '', value \
            FROM jsonb_array_elements(CASE WHEN jsonb_typeof(v) = 'array' THEN v END) WITH ORDINALITY\
            ) c (rank, label, item)) \
            SELECT string_agg(token, '' ORDER BY place) FROM firth_node, LATERAL (VALUES \
            (path, lead || CASE jsonb_typeof(v) WHEN 'object' THEN '{' WHEN 'array' THEN '[' \
            WHEN 'number' THEN %s ELSE v::text END), \
            (path || 9223372036854775807, CASE jsonb_typeof(v) WHEN 'object' THEN '}' WHEN 'array' THEN ']' END)\
            ) tokens (place, token))""";

    private PostgresEncoding(SqlSource source) {
        super(source);
    }

    static Pushdown of(SqlSource source, Projection projection) {
        return Integer.parseInt(source.traits().getOrDefault("version", "0")) < WITH_TRIM_SCALE
                ? new Pushdown.Declined("the server is older than PostgreSQL 13")
                : SqlProver.of(new PostgresEncoding(source), projection);
    }

    @Override
    String number(String value, SqlType type) {
        if (type.kind() == Kind.INTEGER) {
            return value + "::text";
        }
        return type.type().precision() > 0 ? "trim_scale(" + value + ")::text" : anyNumber(value);
    }

    private static String anyNumber(String value) {
        return "CASE WHEN length(" + value + "::text) > 1000 THEN " + LONG_NUMBER.formatted(value) + " ELSE trim_scale("
                + value + ")::text END";
    }

    @Override
    String bits(String value, SqlType type) {
        return "CASE WHEN " + value + "::float8 = 'NaN' THEN '7ff8000000000000' ELSE "
                + hex("float8send(" + value + "::float8 + 0)") + " END";
    }

    @Override
    String utf8Length(String text) {
        return byteLength(storedAsUtf8(text));
    }

    @Override
    String hex(String bytes) {
        return "encode(" + bytes + ", 'hex')";
    }

    @Override
    String sha256Hex(String bytes) {
        return hex("sha256(" + bytes + ")");
    }

    @Override
    String byteLength(String bytes) {
        return "octet_length(" + bytes + ")::text";
    }

    @Override
    String days(String value) {
        return orInfinity(value, "(" + value + " - DATE '1970-01-01')");
    }

    /** Days and the time of day are taken apart, because an epoch in seconds loses digits in far years. */
    @Override
    String micros(String value, SqlType type, Form form) {
        if (type.kind() == Kind.TIME) {
            String endOfDay = Numerals.micros(LocalTime.MAX, form);
            return "CASE WHEN " + value + " = '24:00' THEN '" + endOfDay + "' ELSE " + ofDay(value, form)
                    + "::text END";
        }
        String utc = type.kind() == Kind.INSTANT ? "(" + value + " AT TIME ZONE 'UTC')" : value;
        String midnight = "(" + utc + "::date - DATE '1970-01-01')::numeric * 86400000000";
        return orInfinity(value, "(" + midnight + (type.kind() == Kind.DATE ? "" : " + " + ofDay(utc, form)) + ")");
    }

    private static String ofDay(String value, Form form) {
        return rounded("(date_part('epoch', " + value + "::time) * 1000000)::bigint", 6, form);
    }

    private static String orInfinity(String value, String finite) {
        return "CASE WHEN isfinite(" + value + ") THEN " + finite + "::text WHEN " + value
                + " = 'infinity' THEN 'Infinity' WHEN " + value + " = '-infinity' THEN '-Infinity' END";
    }

    /** The type json keeps repeated keys, which a cast to jsonb would hide. */
    @Override
    String json(String value, SqlType type) {
        String text;
        if (type.kind() == Kind.DECIMAL) {
            text = "regexp_replace(" + number(value, type) + ", '^.*[Ny]$', '\"\\&\"')";
        } else if (type.name().equals("jsonb")) {
            // jsonb has short escapes for five control characters. An escaped backslash is set aside meanwhile.
            text = "replace(" + JSON_TEXT.formatted(value, anyNumber("v::numeric")) + ", '\\\\', chr(1))";
            for (int i = 0; i < 5; i++) {
                String code = HexFormat.of().toHexDigits("\b\t\n\f\r".charAt(i));
                text = "replace(" + text + ", '\\" + "btnfr".charAt(i) + "', '\\u" + code + "')";
            }
            text = "replace(" + text + ", chr(1), '\\\\')";
        } else {
            throw noJson(type);
        }
        String name = variable();
        return "(SELECT " + counted(name + ".t") + " FROM (SELECT " + text + " AS t OFFSET 0) " + name + ")";
    }

    /** A further dimension has to stop the run, and only a failing cast can do that from an expression. */
    @Override
    String elements(String value, SqlType type, UnaryOperator<String> encode) {
        if (type.name().equals("matrix")) {
            throw new Inexpressible("walk an array of several dimensions");
        }
        String name = variable();
        // In the select list, unnest keeps a record whole, and runs in step with the subscripts.
        return "CASE WHEN array_ndims(%1$s) > 1 THEN ('an array of ' || array_ndims(%1$s) || ' dimensions')::int::text"
                        .formatted(value)
                + " ELSE (SELECT coalesce(string_agg(" + encode.apply(name + ".e") + ", '' ORDER BY " + name
                + ".i), '') FROM (SELECT unnest(%1$s) AS e, generate_subscripts(%1$s, 1) AS i) %2$s) END"
                        .formatted(value, name);
    }

    @Override
    String entries(String value, BinaryOperator<String> encode) {
        throw new Inexpressible("hold a map");
    }

    @Override
    String field(String value, SqlType type, int position) {
        return "(" + value + ")."
                + source.quoted(type.type().children().get(position).name());
    }

    /** IS NULL would also be true of a record whose fields are all null. */
    @Override
    String isNull(String value) {
        return value + " IS NOT DISTINCT FROM NULL";
    }

    @Override
    String digest(String text) {
        return "md5(" + storedAsUtf8(text) + ")";
    }

    @Override
    String hash(String digest) {
        return "('x' || left(" + digest + ", 16))::bit(64)::bigint";
    }

    @Override
    String bucket(String digest) {
        return "('x' || right(" + digest + ", 4))::bit(16)::int";
    }

    @Override
    String utf8(String text) {
        return "convert_to(" + text + ", 'UTF8')";
    }

    /** For the functions that take text and bytes alike, and work on what is stored. */
    private String storedAsUtf8(String text) {
        return "UTF8".equals(source.traits().get("encoding")) ? text : utf8(text);
    }
}
