package dev.firth.query;

import dev.firth.query.syntax.Token;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Snowflake's types and functions, where DuckDB lacks them or would give another answer. */
final class Dialect {
    /** In a template, {@code #0} is the first argument. A string is matched too, so that none is found inside one. */
    static final Pattern SLOT = Pattern.compile("'[^']*+'|#(\\d++)");

    /** A cast to text, which takes the quotes off a variant's string. */
    static final String AS_TEXT = "as_text";

    /** Run in each database. An operator is a function to DuckDB, so a macro can stand in front of it. It
     * names each operand once, or a chain of divisions would double in size with each.
     */
    static final String SETUP = """
            SET TimeZone = 'UTC';
            SET Calendar = 'gregorian';
            SET default_null_order = 'NULLS_LAST_ON_ASC_FIRST_ON_DESC';
            CREATE MACRO "/"(a, b) AS list_transform([struct_pack(l := a, r := b)], lambda pair$:
                CASE WHEN pair$.r = 0 AND pair$.l IS NOT NULL THEN error('Division by zero')
                ELSE system.main."/"(pair$.l, pair$.r) END)[1];
            CREATE MACRO "%"(a, b) AS list_transform([struct_pack(l := a, r := b)], lambda pair$:
                CASE WHEN pair$.r = 0 AND pair$.l IS NOT NULL THEN error('Division by zero')
                ELSE system.main."%"(pair$.l, pair$.r) END)[1];
            CREATE MACRO as_text(a) AS
                CASE WHEN typeof(a) = 'JSON' AND regexp_matches(CAST(a AS VARCHAR), '^ *["n]')
                THEN json_extract_string(CAST(a AS VARCHAR), '$') ELSE CAST(a AS VARCHAR) END;
            CREATE MACRO "user"() AS error('There is no column USER. For the caller, use CURRENT_USER()');
            CREATE MACRO "session_user"() AS error('For the caller, use CURRENT_USER()');
            CREATE MACRO "current_catalog"() AS error('For the database, use CURRENT_DATABASE()');
            """;

    private static final Map<String, String> TYPES = table("""
            NUMBER DECIMAL DEC NUMERIC = DECIMAL
            INT INTEGER SMALLINT TINYINT BYTEINT = BIGINT
            FLOAT FLOAT4 REAL = DOUBLE
            TIMESTAMP_NTZ TIMESTAMPNTZ = TIMESTAMP
            TIMESTAMP_LTZ TIMESTAMP_TZ TIMESTAMPLTZ = TIMESTAMPTZ
            VARIANT OBJECT = JSON
            """);

    /** By name and number of arguments. */
    private static final Map<String, String> FUNCTIONS = table("""
            IFF/3 = (CASE WHEN #0 THEN #1 ELSE #2 END)
            NVL/2 = coalesce(#0, #1)
            NVL2/3 = (CASE WHEN (#0) IS NOT NULL THEN #1 ELSE #2 END)
            ZEROIFNULL/1 = coalesce(#0, 0)
            NULLIFZERO/1 = nullif(#0, 0)
            EQUAL_NULL/2 = ((#0) IS NOT DISTINCT FROM (#1))
            DIV0/2 = (CASE WHEN (#1) = 0 AND (#0) IS NOT NULL THEN 0 ELSE (#0) / (#1) END)
            DIV0NULL/2 = (CASE WHEN coalesce(#1, 0) = 0 AND (#0) IS NOT NULL THEN 0 ELSE (#0) / (#1) END)
            MOD/2 = ((#0) % (#1))
            SQUARE/1 = pow(#0, 2)
            SUBSTR/2 SUBSTRING/2 = substr(#0, CASE WHEN (#1) = 0 THEN 1 ELSE #1 END)
            SUBSTR/3 SUBSTRING/3 = substr(#0, CASE WHEN (#1) = 0 THEN 1 ELSE #1 END, CASE WHEN (#2) < 0 THEN 0 ELSE #2 END)
            LEFT/2 = left(#0, CASE WHEN (#1) < 0 THEN 0 ELSE #1 END)
            RIGHT/2 = right(#0, CASE WHEN (#1) < 0 THEN 0 ELSE #1 END)
            SPLIT_PART/3 = (CASE WHEN (#0) IS NOT NULL THEN split_part(#0, #1, CASE WHEN (#2) = 0 THEN 1 ELSE #2 END) END)
            REPLACE/2 = replace(#0, #1, '')
            CHARINDEX/2 POSITION/2 = instr(#1, #0)
            STARTSWITH/2 = starts_with(#0, #1)
            ENDSWITH/2 = ends_with(#0, #1)
            REGEXP_LIKE/2 RLIKE/2 = regexp_full_match(#0, #1)
            REGEXP_REPLACE/2 = regexp_replace(#0, #1, '', 'g')
            REGEXP_REPLACE/3 = regexp_replace(#0, #1, #2, 'g')
            REGEXP_SUBSTR/2 = (CASE WHEN regexp_matches(#0, #1) THEN regexp_extract(#0, #1) END)
            LISTAGG/1 = listagg(#0, '')
            ARRAY_SIZE/1 = json_array_length(to_json(#0))
            PARSE_JSON/1 = CAST(#0 AS JSON)
            TRY_PARSE_JSON/1 = TRY_CAST(#0 AS JSON)
            TO_VARIANT/1 = to_json(#0)
            TO_VARCHAR/1 TO_CHAR/1 = as_text(#0)
            TO_BINARY/1 = unhex(#0)
            LPAD/2 = lpad(#0, #1, ' ')
            RPAD/2 = rpad(#0, #1, ' ')
            DAYNAME/1 = strftime(#0, '%a')
            MONTHNAME/1 = strftime(#0, '%b')
            TO_NUMBER/1 TO_DECIMAL/1 TO_NUMERIC/1 = CAST(#0 AS DECIMAL(38, 0))
            TO_NUMBER/3 TO_DECIMAL/3 TO_NUMERIC/3 = CAST(#0 AS DECIMAL(#1, #2))
            TRY_TO_NUMBER/1 TRY_TO_DECIMAL/1 = TRY_CAST(#0 AS DECIMAL(38, 0))
            TRY_TO_NUMBER/3 TRY_TO_DECIMAL/3 = TRY_CAST(#0 AS DECIMAL(#1, #2))
            TO_DOUBLE/1 = CAST(#0 AS DOUBLE)
            TRY_TO_DOUBLE/1 = TRY_CAST(#0 AS DOUBLE)
            TO_BOOLEAN/1 = CAST(#0 AS BOOLEAN)
            TO_DATE/1 = CAST(#0 AS DATE)
            TRY_TO_DATE/1 = TRY_CAST(#0 AS DATE)
            TO_TIME/1 = CAST(#0 AS TIME)
            TO_TIMESTAMP/1 TO_TIMESTAMP_NTZ/1 = (CASE WHEN regexp_full_match(CAST(#0 AS VARCHAR), '-?[0-9]{1,10}') \
            THEN make_timestamp(TRY_CAST(CAST(#0 AS VARCHAR) AS BIGINT) * 1000000) \
            ELSE CAST(CAST(#0 AS VARCHAR) AS TIMESTAMP) END)
            TRY_TO_TIMESTAMP/1 = TRY_CAST(#0 AS TIMESTAMP)
            TO_TIMESTAMP_LTZ/1 TO_TIMESTAMP_TZ/1 = CAST(#0 AS TIMESTAMPTZ)
            DATE_FROM_PARTS/3 = make_date(#0, #1, #2)
            CURRENT_TIMESTAMP/0 GETDATE/0 = now()
            SYSDATE/0 = CAST(now() AS TIMESTAMP)
            CURRENT_DATE/0 = today()
            UUID_STRING/0 = CAST(uuid() AS VARCHAR)
            """);

    private static final Map<String, String> UNITS = table("""
            YEAR YEARS Y YY YYY YYYY YR YRS = year
            QUARTER QUARTERS Q QTR QTRS = quarter
            MONTH MONTHS MM MON MONS = month
            WEEK WEEKS W WK WOY WY WEEKOFYEAR = week
            DAY DAYS D DD DAYOFMONTH = day
            HOUR HOURS H HH HR HRS = hour
            MINUTE MINUTES M MI MIN MINS = minute
            SECOND SECONDS S SEC SECS = second
            MILLISECOND MILLISECONDS MS MSEC = millisecond
            MICROSECOND MICROSECONDS US USEC = microsecond
            """);

    private static final Set<String> WHOLE_DAYS = Syntax.words("year quarter month week day");

    private static final Map<String, String> FORMATS = table("""
            YYYY = %Y
            YY = %y
            MMMM = %B
            MON = %b
            MM = %m
            DD = %d
            DY = %a
            HH24 HH = %H
            HH12 = %I
            AM PM = %p
            MI = %M
            SS = %S
            FF3 = %g
            FF6 = %f
            FF FF9 = %n
            """);

    private static final Pattern FORMAT_PART = Pattern.compile(
            "(YYYY|YY|MMMM|MON|MM|DD|DY|HH24|HH12|HH|AM|PM|MI|SS|FF[369]?)|\"([^\"%]*)\"|([-/:.,T ])",
            Pattern.CASE_INSENSITIVE);

    private Dialect() {}

    static String type(Token name, boolean sized) {
        String type = TYPES.getOrDefault(name.upper(), name.text());
        return type.equals("DECIMAL") && !sized ? "DECIMAL(38, 0)" : type;
    }

    /** Whether DuckDB's type takes no precision. */
    static boolean ignoresSize(Token type) {
        return "TIMESTAMPTZ".equals(TYPES.get(type.upper()));
    }

    /** The template for the call that starts here, or null if it passes as it is. */
    static @Nullable String function(Syntax syntax, int at) {
        String name = syntax.get(at).upper();
        List<Syntax.Span> arguments = syntax.arguments(at + 1);
        int count = arguments.size();
        IntFunction<String> time =
                i -> isString(syntax, arguments.get(i)) ? "CAST(#" + i + " AS TIMESTAMP)" : "(#" + i + ")";
        return switch (name + "/" + count) {
            case "DATEADD/3", "TIMEADD/3", "TIMESTAMPADD/3" -> {
                String unit = unit(syntax, arguments.get(0));
                String sum = "(" + time.apply(2) + " + CAST(#1 AS BIGINT) * INTERVAL 1 " + unit + ")";
                yield WHOLE_DAYS.contains(unit) ? "cast_to_type(" + sum + ", " + time.apply(2) + ")" : sum;
            }
            case "DATEDIFF/3", "TIMEDIFF/3", "TIMESTAMPDIFF/3" -> {
                String unit = unit(syntax, arguments.get(0));
                // Snowflake counts the boundaries between the two.
                IntFunction<String> cut = i -> "date_trunc('" + unit + "', " + time.apply(i) + ")";
                yield "date_diff('" + unit + "', " + cut.apply(1) + ", " + cut.apply(2) + ")";
            }
            case "DATE_TRUNC/2" ->
                "cast_to_type(date_trunc('" + unit(syntax, arguments.get(0)) + "', " + time.apply(1) + "), "
                        + time.apply(1) + ")";
            case "DATE_PART/2" -> {
                String unit = UNITS.get(syntax.get(at + 2).upper());
                yield unit == null || arguments.get(0).length() > 1
                        ? null
                        : "date_part('" + unit + "', " + time.apply(1) + ")";
            }
            case "TO_CHAR/2", "TO_VARCHAR/2" ->
                "strftime(" + time.apply(0) + ", " + format(syntax, arguments.get(1)) + ")";
            case "TO_DATE/2" -> "CAST(strptime(#0, " + format(syntax, arguments.get(1)) + ") AS DATE)";
            case "TRY_TO_DATE/2" -> "CAST(try_strptime(#0, " + format(syntax, arguments.get(1)) + ") AS DATE)";
            case "TO_TIMESTAMP/2", "TO_TIMESTAMP_NTZ/2" -> "strptime(#0, " + format(syntax, arguments.get(1)) + ")";
            default -> count == 0 ? FUNCTIONS.get(name + "/0") : ofAnyCount(name, count);
        };
    }

    private static @Nullable String ofAnyCount(String name, int count) {
        return switch (name) {
            case "CONCAT" -> "(" + slots(count, "(#%)", " || ") + (count == 1 ? " || '')" : ")");
            case "GREATEST", "LEAST", "CONCAT_WS" ->
                "(CASE WHEN " + slots(count, "(#%) IS NOT NULL", " AND ") + " THEN " + name + "("
                        + slots(count, "#%", ", ") + ") END)";
            case "GREATEST_IGNORE_NULLS" -> "greatest(" + slots(count, "#%", ", ") + ")";
            case "LEAST_IGNORE_NULLS" -> "least(" + slots(count, "#%", ", ") + ")";
            case "ARRAY_CONSTRUCT" -> "list_value(" + slots(count, "#%", ", ") + ")";
            case "DECODE" -> count < 3 ? null : decode(count);
            default -> FUNCTIONS.get(name + "/" + count);
        };
    }

    private static String decode(int count) {
        StringBuilder cases = new StringBuilder("(CASE");
        for (int i = 1; i + 1 < count; i += 2) {
            cases.append(" WHEN (#0) IS NOT DISTINCT FROM (#" + i + ") THEN #" + (i + 1));
        }
        return cases + (count % 2 == 0 ? " ELSE #" + (count - 1) : "") + " END)";
    }

    private static String slots(int count, String each, String between) {
        return IntStream.range(0, count)
                .mapToObj(i -> each.replace("%", Integer.toString(i)))
                .collect(Collectors.joining(between));
    }

    private static String unit(Syntax syntax, Syntax.Span argument) {
        Token token = syntax.get(argument.start());
        String unit = UNITS.get(token.upper());
        if (unit == null || argument.length() > 1) {
            throw QueryErrors.refused(token, "this is no unit of time", "Name one from microsecond to year");
        }
        return unit;
    }

    private static String format(Syntax syntax, Syntax.Span argument) {
        Token token = syntax.get(argument.start());
        Matcher part = FORMAT_PART.matcher(token.text());
        StringBuilder format = new StringBuilder();
        int at = 0;
        while (part.region(at, token.text().length()).lookingAt()) {
            String element = part.group(1);
            format.append(
                    element != null
                            ? FORMATS.get(element.toUpperCase(Locale.ROOT))
                            : part.group().replace("\"", ""));
            at = part.end();
        }
        if (at < token.text().length() || !isString(syntax, argument)) {
            throw QueryErrors.refused(
                    token,
                    "this is no format of a date or time that Firth knows",
                    "Give a constant such as 'YYYY-MM-DD HH24:MI:SS.FF3'. For a number, use a cast or printf");
        }
        return Sql.string(format.toString());
    }

    private static boolean isString(Syntax syntax, Syntax.Span argument) {
        return argument.length() == 1 && syntax.is(argument.start(), Token.Kind.STRING);
    }

    /** From lines of keys, an equals sign and their value. */
    private static Map<String, String> table(String lines) {
        Map<String, String> table = new HashMap<>();
        lines.lines()
                .map(line -> line.split(" = ", 2))
                .forEach(sides -> Syntax.words(sides[0]).forEach(key -> table.put(key, sides[1])));
        return table;
    }
}
