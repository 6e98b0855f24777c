package dev.firth.rows.servers.snowflake;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Rewrites one statement for DuckDB. Times are structs of nanoseconds, since no type there has both range and digits. */
final class Translator {
    static final String MACROS = """
            CREATE MACRO sf_collate(x, spec) AS CASE WHEN spec = '' THEN decode(encode(x)) ELSE error('collation') END;
            CREATE MACRO sf_to_binary(x, how) AS CASE how WHEN 'UTF-8' THEN encode(x) WHEN 'HEX' THEN unhex(x) END;
            CREATE MACRO sf_octet_length(x) AS strlen(x);
            CREATE MACRO sf_length(x BLOB) AS octet_length(x), (x VARCHAR) AS length(x);
            CREATE MACRO sf_hex_encode(x) AS hex(x), (x, up) AS CASE up WHEN 0 THEN lower(hex(x)) ELSE hex(x) END;
            CREATE MACRO sf_sha2(x, bits) AS CASE bits WHEN 256 THEN sha256(x) END;
            CREATE MACRO sf_md5_number_upper64(x) AS ('0x' || md5(x)[1:16])::UBIGINT;
            CREATE MACRO sf_md5_number_lower64(x) AS ('0x' || md5(x)[17:32])::UBIGINT;
            CREATE MACRO sf_to_char(x, model) AS
                CASE model WHEN 'FM000000000000000x' THEN lpad(lower(hex(x::UBIGINT)), 16, '0') END;
            CREATE MACRO sf_to_varchar(x) AS regexp_replace(x::VARCHAR, '^(-?)\\.', '\\10.');
            CREATE MACRO fraction(x) AS (x.n % 1000000000 + 1000000000) % 1000000000;
            CREATE MACRO sf_date_trunc(part, x) AS {'n': CASE part WHEN 'second' THEN x.n - fraction(x) END};
            CREATE MACRO sf_date_part(part, x) AS CASE part WHEN 'nanosecond' THEN fraction(x)
                WHEN 'epoch_second' THEN x.n // 1000000000 WHEN 'epoch_millisecond' THEN x.n // 1000000 END::BIGINT;
            CREATE MACRO sf_hour(x) AS (x.n // 3600000000000)::INT;
            CREATE MACRO sf_minute(x) AS (x.n // 60000000000 % 60)::INT;
            CREATE MACRO sf_second(x) AS (x.n // 1000000000 % 60)::INT;
            CREATE MACRO sf_parse_json(x) AS CASE WHEN x IS NOT NULL THEN {'variant': x} END;
            CREATE MACRO sf_to_json(x) AS x.variant;
            CREATE MACRO sf_strip_null_value(x) AS CASE WHEN x.variant <> 'null' THEN x END;
            CREATE MACRO sf_object_construct(k, x) AS
                {'variant': '{' || coalesce(to_json(k)::VARCHAR || ':' || x.variant, '') || '}'};
            CREATE MACRO sf_to_object(x) AS x;
            CREATE MACRO sf_to_array(x) AS x;
            CREATE MACRO sf_regexp_instr(x, pattern) AS regexp_matches(x, pattern)::INT;
            CREATE MACRO sf_equal_null(a, b) AS a IS NOT DISTINCT FROM b;
            CREATE MACRO sf_to_date(x, model) AS CASE model WHEN 'YYYY-MM-DD' THEN strptime(x, '%Y-%m-%d')
                WHEN 'DD/MM/YYYY' THEN strptime(x, '%d/%m/%Y') END::DATE;
            CREATE MACRO digits(t) AS rpad(regexp_extract(t, '\\.(\\d+)', 1), 9, '0')::HUGEINT;
            CREATE MACRO nanos(t) AS digits(t)
                + epoch_us(CASE WHEN regexp_matches(t, ':.*[Z+-]') THEN regexp_replace(t, '\\.\\d+', '')
                    ELSE regexp_replace(t, '\\.\\d+', '') || '+00' END::TIMESTAMPTZ)::HUGEINT * 1000;
            CREATE MACRO stamp_time(v) AS CASE WHEN v IS NOT NULL THEN {'n': v, 'time': true} END;
            CREATE MACRO sf_to_time(t) AS stamp_time(nanos('1970-01-01 ' || t::VARCHAR));
            """.replaceAll("\\bx\\.(n|variant)\\b", "struct_extract(x, '$1')")
            + Stream.of("ntz", "ltz", "tz").map("""
            CREATE MACRO stamp_timestamp_%1$s(v) AS CASE WHEN v IS NOT NULL THEN {'n': v, 'timestamp_%1$s': true} END;
            CREATE MACRO sf_to_timestamp_%1$s(t) AS stamp_timestamp_%1$s(nanos(t::VARCHAR)),
                (v, places) AS stamp_timestamp_%1$s(v::HUGEINT * power(10, 9 - places)::HUGEINT);
            """::formatted).collect(Collectors.joining());

    /** What may stand before a parenthesis and means the same in both. Any other function is refused. */
    private static final Set<String> SHARED =
            Set.of(("ABS CAST COALESCE CONCAT COUNT DATEDIFF GREATEST LEAST LOG MOD POWER"
                            + " ATAN2 INSERT ON RANGE ROUND RTRIM SUM AND AS BY CASE DECIMAL ELSE FROM IN NOT OR SELECT THEN V VALUES WHEN WHERE")
                    .split(" "));

    private static final Map<String, String> TYPES = Map.ofEntries(
            Map.entry("NUMBER", "DECIMAL"),
            Map.entry("INT", "HUGEINT"),
            Map.entry("INTEGER", "HUGEINT"),
            Map.entry("BIGINT", "HUGEINT"),
            Map.entry("FLOAT", "DOUBLE"),
            Map.entry("REAL", "DOUBLE"),
            Map.entry("BINARY", "BLOB"),
            Map.entry("VARIANT", "STRUCT(variant VARCHAR)"),
            Map.entry("GEOGRAPHY", "STRUCT(geography VARCHAR)"));

    static final String STRING = "'(?:[^'\\\\]++|''|\\\\.)*+'";
    private static final String TIME = "(?:TIMESTAMP(?:_NTZ|_LTZ|_TZ)?|TIME)\\b";
    private static final String IDENTIFIER = "(?:\"(?:[^\"]++|\"\")++\"|[A-Z_][\\w$]*+)";
    static final String NAME = IDENTIFIER + "(?:\\." + IDENTIFIER + ")*+";

    private static final Pattern TOKEN = Pattern.compile(
            String.join(
                    "|",
                    "(?<comment>(?:--|//)[^\\n]*)",
                    "(?<lead>FROM|INTO|USING|UPDATE)\\s+(?!RANGE\\(|SET\\b)(?<table>" + NAME + ")"
                            + "(?: CHANGES\\(INFORMATION => DEFAULT\\))?"
                            + "(?: AT\\(TIMESTAMP => '(?<at>[^']*)'::TIMESTAMP_TZ\\))?"
                            + "(?: END\\(TIMESTAMP => '(?<end>[^']*)'::TIMESTAMP_TZ\\))?",
                    "CAST\\('(?<cast>[^']*)' AS (?<castType>" + TIME + ")(?:\\(\\d\\))?\\)",
                    "(?<type>" + TIME + ")(?:\\(\\d\\))?(?: '(?<time>[^']*)')?",
                    "(?<collation>COLLATE '[a-z-]+-ci')",
                    "X'(?<hex>\\p{XDigit}*)'",
                    "(?<string>" + STRING + ")",
                    "(?<word>" + IDENTIFIER + ")(?<call>\\s*\\()?",
                    "\\d[\\w.]*+"),
            Pattern.CASE_INSENSITIVE | Pattern.DOTALL);

    /** Finds what DuckDB calls a table, at a time or with null at the latest. With an end, it gives the changes. */
    interface Names {
        String resolve(List<String> name, Instant at, Instant end);
    }

    private Translator() {}

    static String translate(String sql, Names tables) {
        Matcher token = TOKEN.matcher(sql);
        return token.replaceAll(unused -> Matcher.quoteReplacement(token(token, tables)));
    }

    private static String token(Matcher token, Names tables) {
        if (token.group("comment") != null) {
            return "";
        } else if (token.group("table") != null) {
            Instant at = token.group("at") == null ? null : instant(token.group("at"));
            Instant end = token.group("end") == null ? null : instant(token.group("end"));
            return token.group("lead") + " " + tables.resolve(name(token.group("table")), at, end);
        } else if (token.group("cast") != null) {
            return time(token.group("castType"), token.group("cast"));
        } else if (token.group("type") != null) {
            return time(token.group("type"), token.group("time"));
        } else if (token.group("collation") != null) {
            return "COLLATE NOCASE";
        } else if (token.group("hex") != null) {
            return "unhex('" + token.group("hex") + "')";
        } else if (token.group("string") != null) {
            return "'" + string(token.group("string")).replace("'", "''") + "'";
        } else if (token.group("word") == null || token.group().startsWith("\"")) {
            return token.group();
        }
        return word(token.group("word").toUpperCase(Locale.ROOT), token.group("call") != null);
    }

    private static String word(String word, boolean called) {
        String known = TYPES.getOrDefault(word, word);
        if (!called || SHARED.contains(known)) {
            return called ? known + "(" : known;
        } else if (!MACROS.contains(" sf_" + word.toLowerCase(Locale.ROOT) + "(")) {
            throw new Refusal(2140, "42601", "SQL compilation error: Unknown function " + word);
        }
        return "sf_" + word + "(";
    }

    /** The type, or with a text a value of it. The second field's name tells the type. */
    private static String time(String written, String text) {
        String type = written.equalsIgnoreCase("TIMESTAMP") ? "timestamp_ntz" : written.toLowerCase(Locale.ROOT);
        if (text == null) {
            return "STRUCT(n HUGEINT, \"" + type + "\" BOOLEAN)";
        }
        Instant time = instant(type.equals("time") ? "1970-01-01 " + text : text);
        BigDecimal nanos = BigDecimal.valueOf(time.getEpochSecond(), -9).add(BigDecimal.valueOf(time.getNano()));
        return "{'n': '" + nanos.toPlainString() + "'::HUGEINT, '" + type + "': true}";
    }

    private static Instant instant(String text) {
        String[] parts = text.split(" ");
        return LocalDateTime.parse(parts[0] + "T" + parts[1])
                .toInstant(parts.length > 2 ? ZoneOffset.of(parts[2]) : ZoneOffset.UTC);
    }

    static List<String> name(String written) {
        return Pattern.compile(IDENTIFIER, Pattern.CASE_INSENSITIVE)
                .matcher(written)
                .results()
                .map(part -> part.group().startsWith("\"")
                        ? part.group().substring(1, part.group().length() - 1).replace("\"\"", "\"")
                        : part.group().toUpperCase(Locale.ROOT))
                .toList();
    }

    /** The text of a literal. A backslash before any other character vanishes. */
    static String string(String literal) {
        return Pattern.compile("''|\\\\(.)", Pattern.DOTALL)
                .matcher(literal.substring(1, literal.length() - 1))
                .replaceAll(pair -> {
                    String escaped = pair.group(1) == null ? "'" : pair.group(1);
                    int control = "bfnrt0".indexOf(escaped);
                    return Matcher.quoteReplacement(
                            control < 0 ? escaped : "\b\f\n\r\t\0".substring(control, control + 1));
                });
    }
}
