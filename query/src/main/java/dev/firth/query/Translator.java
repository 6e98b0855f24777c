package dev.firth.query;

import dev.firth.query.syntax.Token;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes DuckDB's SQL from tokens in Snowflake's spelling. No text of the user's passes unquoted but words and signs. */
final class Translator {
    /** Words after which a bracket starts a value of its own. */
    private static final Set<String> KEYWORDS = Syntax.words("""
            SELECT DISTINCT ALL FROM JOIN ON WHERE BY HAVING QUALIFY AND OR NOT IN BETWEEN LIKE ILIKE
            CASE WHEN THEN ELSE AS VALUES ANY SOME ARRAY LIMIT OFFSET LATERAL""");

    private static final Set<String> COMPARISONS = Syntax.words("= <> != < <= > >= || LIKE ILIKE");
    private static final Set<String> CASTS = Syntax.words("CAST TRY_CAST");
    private static final Set<String> WHOLE_WINDOW = Syntax.words("FIRST_VALUE LAST_VALUE NTH_VALUE");
    private static final Set<String> TEXT_TYPES = Syntax.words("VARCHAR STRING TEXT CHAR");

    /** Words that end or continue a value which started before them. */
    private static final Set<String> TAILS = Syntax.words("END OVER FILTER GROUP NULLS INTERVAL");

    private static final Set<String> NO_ALIASES =
            Syntax.words("END NULL TRUE FALSE UNKNOWN ISNULL NOTNULL PRECISION VARYING ZONE");
    private static final Set<String> OPERATORS =
            Syntax.words("OVER ESCAPE COLLATE ZONE TO GLOB IS RLIKE REGEXP INTERVAL");
    private static final Set<String> FRAMES = Syntax.words("ROWS RANGE GROUPS");
    private static final Pattern SPACED_OFFSET =
            Pattern.compile("(\\d{4}-\\d\\d-\\d\\d[ T][\\d:.]+) ([+-]\\d\\d):?(\\d\\d)");

    private final Syntax syntax;
    private final Meanings meanings;

    /** What the tokens stand for, which is known only once a first text has been parsed. */
    interface Meanings {
        /** Keeps the shape of the statement: a name of any number of parts is one word. */
        Meanings UNKNOWN = new Meanings() {
            @Override
            public String name(int at, List<Name> parts, boolean beforeStar) {
                return Sql.name(parts.get(parts.size() - 1).text());
            }

            @Override
            public String call(int at, Call call) {
                return call.isTable() ? "(SELECT NULL)" : "CAST(NULL AS VARCHAR)";
            }
        };

        /** The SQL for the name of a table, or for a dotted name. */
        String name(int at, List<Name> parts, boolean beforeStar);

        String call(int at, Call call);

        default boolean isTable(int at) {
            return false;
        }

        /** The heading to give the item of a select list that ends before this position. */
        default @Nullable String heading(int end) {
            return null;
        }

        /** Told of each {@code AT} and {@code BEFORE}, which the text leaves out. */
        default void travel(int at) {}
    }

    private Translator(Syntax syntax, Meanings meanings) {
        this.syntax = syntax;
        this.meanings = meanings;
    }

    static Sql translate(Syntax syntax, Meanings meanings) {
        return new Translator(syntax, meanings).write(new Syntax.Span(0, syntax.end()));
    }

    private Sql write(Syntax.Span span) {
        Sql sql = new Sql(syntax);
        // The first piece of the value that a subscript or a path would apply to.
        int operand = -1;
        int start = -1;
        for (int at = span.start(); at < span.end(); ) {
            if (operand >= 0 && syntax.is(at, ":") && !syntax.is(syntax.opener(at), "{") && !isLambda(at)) {
                at = path(at, sql.cut(operand), sql);
            } else if (operand >= 0 && syntax.is(at, "[")) {
                at = subscript(at, sql.cut(operand), sql);
            } else if (operand >= 0 && syntax.is(at, ".") && syntax.isName(at + 1)) {
                sql.add(".", at).add(Sql.name(syntax.get(at + 1).text()), at + 1);
                at += 2;
            } else if (operand >= 0 && syntax.is(at, "::") && isTextType(at + 1) && standsAlone(start)) {
                Sql value = sql.cut(operand);
                sql.add(Dialect.AS_TEXT + "(", at).add(value).add(")", at);
                operand = -1;
            } else {
                start = at;
                boolean value = syntax.isName(at)
                        ? (!syntax.isAny(at, KEYWORDS) || syntax.is(at + 1, ".")) && !isType(at)
                        : syntax.after(at) > at + 1;
                operand = value ? sql.size() : -1;
                at = term(at, sql);
            }
            String heading = meanings.heading(at);
            if (heading != null) {
                sql.add("AS " + Sql.name(heading), at - 1);
            }
        }
        return sql;
    }

    /** Writes one token, name, call or pair of brackets, and returns the position after it. */
    private int term(int at, Sql sql) {
        Token token = syntax.get(at);
        if (isBareAlias(at)) {
            sql.add("AS " + token, at);
            return at + 1;
        } else if (token.is("VALUES") && syntax.is(at + 1, "(")) {
            return values(at, sql);
        } else if ((token.is("RLIKE") || token.is("REGEXP")) && syntax.is(at + 1, Token.Kind.STRING)) {
            sql.add("SIMILAR TO", at);
            return at + 1;
        } else if (syntax.isName(at)) {
            return named(at, sql);
        } else if (syntax.after(at) > at + 1) {
            return brackets(at, sql);
        } else if (token.is(":") && !syntax.is(syntax.opener(at), "{") && !isLambda(at)) {
            throw QueryErrors.unexpected(token);
        }
        sql.add(token.kind() == Token.Kind.STRING ? Sql.string(string(at)) : token.text(), at);
        return at + 1;
    }

    /** Snowflake's columns are {@code column1} and so on, and the list needs no brackets after FROM. */
    private int values(int at, Sql sql) {
        int end = syntax.after(at + 1);
        while (syntax.is(end, ",") && syntax.is(end + 1, "(")) {
            end = syntax.after(end + 1);
        }
        boolean bare = syntax.is(at - 1, "FROM") || syntax.is(at - 1, "JOIN");
        String names = IntStream.rangeClosed(1, syntax.arguments(at + 1).size())
                .mapToObj(column -> "column" + column)
                .collect(Collectors.joining(", "));
        sql.add((bare ? "(" : "") + "SELECT * FROM (VALUES", at).add(write(new Syntax.Span(at + 1, end)));
        sql.add(") tuples(" + names + (bare ? "))" : ")"), end - 1);
        return end;
    }

    private int brackets(int open, Sql sql) {
        int close = syntax.after(open) - 1;
        sql.add(syntax.get(open).text(), open).add(write(new Syntax.Span(open + 1, close)));
        if (needsWholeWindow(open)) {
            sql.add("ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING", close);
        }
        sql.add(syntax.get(close).text(), close);
        return close + 1;
    }

    private int named(int at, Sql sql) {
        Token token = syntax.get(at);
        int end = syntax.afterName(at);
        Call call = Call.at(syntax, at);
        if (call != null) {
            sql.add(meanings.call(at, call), at);
            return call.end();
        } else if (syntax.isTravel(at)) {
            meanings.travel(at);
            return syntax.after(at + 1);
        } else if (end > at + 1 && syntax.is(end, "(")) {
            throw QueryErrors.refused(
                    token,
                    "there is no function " + Name.join(syntax.name(at)),
                    "Name a function without a schema, or as in TABLE(INFORMATION_SCHEMA.NAME(…))");
        } else if (end > at + 1 || meanings.isTable(at) || syntax.is(end, ".")) {
            sql.add(meanings.name(at, syntax.name(at), syntax.is(end, ".")), at);
            return end;
        } else if (token.kind() == Token.Kind.WORD && isType(at)) {
            boolean sized = syntax.is(end, "(");
            sql.add(Dialect.type(token, sized), at);
            return sized && Dialect.ignoresSize(token) ? syntax.after(end) : end;
        } else if (token.is("X")
                && syntax.is(end, Token.Kind.STRING)
                && syntax.get(end).column() == token.column() + 1) {
            sql.add("unhex(" + Sql.string(syntax.get(end).text()) + ")", at);
            return end + 1;
        } else if (token.is("TABLE") && syntax.is(end, "(") && syntax.is(end + 2, "(")) {
            sql.add(write(new Syntax.Span(end + 1, syntax.after(end) - 1)));
            return syntax.after(end);
        }
        int close = syntax.after(end) - 1;
        int type = syntax.is(close - 1, ")") ? syntax.opener(close - 1) - 1 : close - 1;
        if (syntax.isAny(at, CASTS) && syntax.is(end, "(") && syntax.is(type - 1, "AS") && isTextType(type)) {
            sql.add(Dialect.AS_TEXT + "(", at)
                    .add(write(new Syntax.Span(end + 1, type - 1)))
                    .add(")", close);
            return close + 1;
        } else if (token.is("MAP") && syntax.is(end, "{")) {
            return brackets(end, sql.add("MAP", at));
        }
        boolean called = syntax.is(end, "(") && !syntax.isAny(at, KEYWORDS) && !token.is("MINUS");
        String template = called && token.kind() == Token.Kind.WORD ? Dialect.function(syntax, at) : null;
        if (template != null) {
            fill(template, at, sql);
            return syntax.after(end);
        }
        boolean minus = token.is("MINUS") && (syntax.is(end, "SELECT") || syntax.is(end, "("));
        sql.add(minus ? "EXCEPT" : token.toString(), at);
        return called ? brackets(end, sql) : end;
    }

    private void fill(String template, int at, Sql sql) {
        List<Sql> arguments = syntax.arguments(at + 1).stream().map(this::write).toList();
        Matcher slot = Dialect.SLOT.matcher(template);
        int written = 0;
        while (slot.find()) {
            if (slot.group(1) != null) {
                sql.add(template.substring(written, slot.start()), at)
                        .add(arguments.get(Integer.parseInt(slot.group(1))));
                written = slot.end();
            }
        }
        sql.add(template.substring(written), at);
    }

    /** Snowflake counts an array's elements from 0. So does DuckDB in a variant, but not in a list. */
    private int subscript(int open, Sql operand, Sql sql) {
        int close = syntax.after(open) - 1;
        if (close == open + 1 || (close == open + 2 && syntax.is(open + 1, Token.Kind.STRING))) {
            return brackets(open, sql.add(operand));
        } else if (syntax.is(open + 1, "-")) {
            throw QueryErrors.refused(syntax.get(open + 1), "an index cannot be negative", "Count from 0");
        }
        sql.add(operand).add("[(", open).add(write(new Syntax.Span(open + 1, close)));
        sql.add(") + CAST(suffix(typeof(", open).add(operand).add("), ']') AS INTEGER)]", close);
        return close + 1;
    }

    /** As in {@code v:a.b[0]}. What is cast, or compared with a string, is taken without JSON's quotes. */
    private int path(int colon, Sql operand, Sql sql) {
        if (!syntax.isName(colon + 1)) {
            throw QueryErrors.unexpected(syntax.get(colon + 1));
        }
        StringBuilder path = new StringBuilder("$");
        int at = colon;
        while (true) {
            boolean indexed = syntax.is(at, "[") && syntax.is(at + 2, "]");
            String step = syntax.get(at + 1).text();
            if (indexed && syntax.is(at + 1, Token.Kind.NUMBER)) {
                path.append('[').append(step).append(']');
            } else if (indexed
                    ? syntax.is(at + 1, Token.Kind.STRING)
                    : (syntax.is(at, ":") || syntax.is(at, ".")) && syntax.isName(at + 1)) {
                path.append(".\"")
                        .append(step.replace("\\", "\\\\").replace("\"", "\\\""))
                        .append('"');
            } else {
                break;
            }
            at += indexed ? 3 : 2;
        }
        boolean cast = syntax.is(at, "::") || (syntax.is(at, "AS") && isType(at + 1));
        boolean text = cast
                ? !syntax.is(at + 1, "VARIANT")
                : (syntax.isAny(at, COMPARISONS) && syntax.is(at + 1, Token.Kind.STRING))
                        || (syntax.is(at, "IN") && syntax.is(at + 2, Token.Kind.STRING));
        sql.add(text ? "json_extract_string(to_json(" : "json_extract(to_json(", colon)
                .add(operand);
        sql.add("), " + Sql.string(path.toString()) + ")", colon);
        return at;
    }

    /** Without AS, DuckDB takes none of its many keywords for an alias, such as {@code name} or {@code year}. */
    private boolean isBareAlias(int at) {
        Syntax.Span item = syntax.item(at);
        if (item == null || item.length() < 2 || at != item.end() - 1 || !syntax.is(at, Token.Kind.WORD)) {
            return false;
        }
        boolean closed = syntax.is(at - 1, ")") || syntax.is(at - 1, "]");
        boolean afterValue = closed
                || !(syntax.is(at - 1, Token.Kind.SYMBOL)
                        || syntax.isAny(at - 1, KEYWORDS)
                        || syntax.isAny(at - 1, OPERATORS));
        boolean unit = syntax.is(closed ? syntax.opener(at - 1) - 1 : at - 2, "INTERVAL");
        return afterValue && !unit && !syntax.isAny(at, NO_ALIASES);
    }

    /** Whether what starts here is a whole value, unlike the END of a CASE or the unit of an interval. */
    private boolean standsAlone(int start) {
        return !syntax.isAny(start, TAILS)
                && (syntax.isAny(start - 1, KEYWORDS)
                        || (syntax.is(start - 1, Token.Kind.SYMBOL) && !syntax.is(start - 1, ")")));
    }

    private boolean isTextType(int at) {
        return syntax.isAny(at, TEXT_TYPES) && !syntax.is(at + 1, "[");
    }

    private boolean isLambda(int colon) {
        return syntax.is(colon - 2, "LAMBDA") || (syntax.is(colon - 4, "LAMBDA") && syntax.is(colon - 2, ","));
    }

    private boolean isType(int at) {
        return syntax.is(at - 1, "::")
                || (syntax.is(at - 1, "AS") && syntax.opener(at) > 0 && syntax.isAny(syntax.opener(at) - 1, CASTS))
                || (syntax.get(at).upper().startsWith("TIMESTAMP") && syntax.is(at + 1, Token.Kind.STRING));
    }

    /** Snowflake writes a blank before a timestamp's offset, where DuckDB would look for the name of a zone. */
    private String string(int at) {
        String text = syntax.get(at).text();
        Matcher timestamp = SPACED_OFFSET.matcher(text);
        boolean typed = IntStream.of(at - 2, at - 1, at + 2)
                .anyMatch(near -> syntax.is(near, Token.Kind.WORD)
                        && syntax.get(near).upper().contains("TIMESTAMP"));
        return typed && timestamp.matches() ? timestamp.replaceFirst("$1$2:$3") : text;
    }

    /** Without a frame, Snowflake's {@code LAST_VALUE} sees the whole partition, and DuckDB's stops at the row. */
    private boolean needsWholeWindow(int open) {
        int close = syntax.is(open - 2, "NULLS") ? open - 4 : open - 2;
        if (!syntax.is(open - 1, "OVER")
                || !syntax.is(close, ")")
                || !syntax.isAny(syntax.opener(close) - 1, WHOLE_WINDOW)) {
            return false;
        }
        return IntStream.iterate(open + 1, at -> at < syntax.after(open), syntax::after)
                .noneMatch(at -> syntax.isAny(at, FRAMES));
    }
}
