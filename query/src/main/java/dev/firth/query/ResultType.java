package dev.firth.query;

import dev.firth.formats.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A type of DuckDB's, with the SQL that gives its values as exact text. The driver's own objects would shift old dates,
 * and DuckDB's JSON rounds numbers.
 *
 * @param name {@code LIST}, {@code MAP}, {@code STRUCT}, or as DuckDB spells it
 * @param field its name in the struct above it
 */
record ResultType(String name, String field, List<ResultType> children) {
    private static final Pattern LIST = Pattern.compile("(.*)\\[\\d*]", Pattern.DOTALL);
    private static final Pattern NESTED = Pattern.compile("(STRUCT|MAP)\\((.*)\\)", Pattern.DOTALL);
    private static final Pattern FIELD =
            Pattern.compile("(?:\"((?:[^\"]|\"\")*+)\"|([^\\s\"(]++)) (?!WITH )(.*)", Pattern.DOTALL);
    private static final Pattern INTEGER = Pattern.compile("U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER");

    static ResultType parse(String text, String field) {
        Matcher list = LIST.matcher(text);
        Matcher nested = NESTED.matcher(text);
        if (list.matches()) {
            return new ResultType("LIST", field, List.of(parse(list.group(1), "")));
        } else if (!nested.matches()) {
            return new ResultType(text, field, List.of());
        }
        List<ResultType> children = new ArrayList<>();
        for (String part : split(nested.group(2))) {
            Matcher named = FIELD.matcher(part);
            children.add(
                    nested.group(1).equals("STRUCT") && named.matches()
                            ? parse(
                                    named.group(3),
                                    named.group(1) == null
                                            ? named.group(2)
                                            : named.group(1).replace("\"\"", "\""))
                            : parse(part, Integer.toString(children.size())));
        }
        return new ResultType(nested.group(1), field, children);
    }

    boolean isInteger() {
        return INTEGER.matcher(name).matches();
    }

    /** As Firth spells types elsewhere. */
    String label() {
        return switch (name) {
            case "LIST" -> "array<" + children.get(0).label() + ">";
            case "MAP" ->
                "map<" + children.get(0).label() + ", " + children.get(1).label() + ">";
            case "STRUCT" ->
                children.stream()
                        .map(child -> child.field + ": " + child.label())
                        .collect(Collectors.joining(", ", "struct<", ">"));
            case "HUGEINT", "UHUGEINT", "UBIGINT" -> "decimal(38,0)";
            case "VARCHAR" -> "string";
            case "BLOB" -> "binary";
            case "JSON" -> "variant";
            case "TIMESTAMP", "TIMESTAMP_S", "TIMESTAMP_MS" -> "timestamp_ntz";
            case "TIMESTAMP_NS" -> "timestamp_ntz(9)";
            case "TIMESTAMP WITH TIME ZONE" -> "timestamp";
            default -> isInteger() ? "bigint" : name.toLowerCase(Locale.ROOT);
        };
    }

    /** The SQL for a value's text, which is JSON if it is nested. */
    String text(String value, int depth) {
        String plain = "CAST(" + value + " AS VARCHAR)";
        String item = "e" + depth;
        return switch (name) {
            case "LIST" -> joined(value, item, children.get(0).json(item, depth + 1), "[]");
            case "MAP" ->
                joined(
                        "map_entries(" + value + ")",
                        item,
                        quoted(children.get(0).text(field(item, 0), depth + 1)) + " || ':' || "
                                + children.get(1).json(field(item, 1), depth + 1),
                        "{}");
            case "STRUCT" ->
                IntStream.range(0, children.size())
                        .mapToObj(i -> Sql.string((i == 0 ? "{" : ",") + Json.write(children.get(i).field) + ":") + ", "
                                + children.get(i).json(field(value, i), depth))
                        .collect(Collectors.joining(
                                ", ", "CASE WHEN " + value + " IS NOT NULL THEN concat(", ", '}') END"));
            case "BLOB" -> "hex(" + value + ")";
            case "FLOAT", "DOUBLE" ->
                "replace(replace(replace(" + plain + ", '-nan', 'nan'), 'nan', 'NaN'), 'inf', 'Infinity')";
            case "TIMESTAMP WITH TIME ZONE" -> "replace(" + plain + ", '+00', '+00:00')";
            default -> plain;
        };
    }

    /** The SQL for a value as JSON, where NULL is {@code null}. */
    String json(String value, int depth) {
        String text = text(value, depth);
        boolean bare = !children.isEmpty()
                || isInteger()
                || name.startsWith("DECIMAL")
                || name.equals("BOOLEAN")
                || name.equals("JSON");
        String json = name.equals("FLOAT") || name.equals("DOUBLE")
                ? "CASE WHEN isfinite(" + value + ") THEN " + text + " ELSE " + quoted(text) + " END"
                : bare ? text : quoted(text);
        return "coalesce(" + json + ", 'null')";
    }

    private static String quoted(String text) {
        return "CAST(to_json(" + text + ") AS VARCHAR)";
    }

    static String field(String struct, int position) {
        return "struct_extract_at(" + struct + ", " + (position + 1) + ")";
    }

    private static String joined(String list, String item, String each, String brackets) {
        return "CASE WHEN " + list + " IS NOT NULL THEN concat('" + brackets.charAt(0)
                + "', list_aggregate(list_transform(" + list + ", lambda " + item + ": " + each
                + "), 'string_agg', ','), '" + brackets.charAt(1) + "') END";
    }

    /** At the commas that are in no brackets or quotes. */
    private static List<String> split(String text) {
        List<String> parts = new ArrayList<>();
        int depth = 0;
        int start = 0;
        char quote = 0;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (quote != 0) {
                quote = c == quote ? 0 : quote;
            } else if (c == '"' || c == '\'') {
                quote = c;
            } else if (c == '(' || c == ')') {
                depth += c == '(' ? 1 : -1;
            } else if (c == ',' && depth == 0) {
                parts.add(text.substring(start, i).strip());
                start = i + 1;
            }
        }
        parts.add(text.substring(start).strip());
        return parts;
    }
}
