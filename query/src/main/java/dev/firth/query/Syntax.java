package dev.firth.query;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.query.syntax.Token;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A statement's tokens, with what can be told of them without a parser. Positions are indexes of tokens. */
final class Syntax {
    static final int MOST_TOKENS = 250_000;

    private static final Set<String> AFTER_ITEMS =
            words("FROM WHERE GROUP HAVING QUALIFY WINDOW ORDER LIMIT OFFSET FETCH UNION EXCEPT INTERSECT MINUS USING");

    private final List<Token> tokens;
    private final int[] closers;
    private final int[] openers;
    private final @Nullable Span[] items;

    /** The tokens from {@code start} to just before {@code end}. */
    record Span(int start, int end) {
        int length() {
            return end - start;
        }
    }

    Syntax(List<Token> tokens) {
        if (tokens.size() > MOST_TOKENS) {
            throw QueryErrors.tooComplex(tokens.get(MOST_TOKENS));
        }
        this.tokens = tokens;
        this.closers = new int[tokens.size()];
        this.openers = new int[tokens.size()];
        this.items = new Span[tokens.size()];
        pairBrackets();
        for (int at = 0; at < end(); at++) {
            if (isKeyword(at, "SELECT")) {
                markItems(at + 1);
            }
        }
    }

    static Set<String> words(String text) {
        return Set.of(text.strip().split("\\s+"));
    }

    List<Token> tokens() {
        return tokens;
    }

    /** Outside the statement, its {@code END}. */
    Token get(int at) {
        return tokens.get(at < 0 || at > end() ? end() : at);
    }

    boolean is(int at, String word) {
        return get(at).is(word);
    }

    boolean is(int at, Token.Kind kind) {
        return get(at).kind() == kind;
    }

    boolean isAny(int at, Set<String> words) {
        return (is(at, Token.Kind.WORD) || is(at, Token.Kind.SYMBOL)) && words.contains(get(at).upper());
    }

    boolean isName(int at) {
        return is(at, Token.Kind.WORD) || is(at, Token.Kind.QUOTED);
    }

    /** The position of the {@code END} token. */
    int end() {
        return tokens.size() - 1;
    }

    /** The position after this token, or after the brackets that it opens. */
    int after(int at) {
        return Math.max(at, closers[at]) + 1;
    }

    /** The innermost bracket that is open at a position, or -1. */
    int opener(int at) {
        return openers[at];
    }

    /** The item of a select list that holds a position. */
    @Nullable
    Span item(int at) {
        return items[at];
    }

    /** The parts of the dotted name that starts here. */
    List<Name> name(int start) {
        List<Name> parts = new ArrayList<>();
        for (int at = start; at < afterName(start); at += 2) {
            parts.add(new Name(get(at).text(), is(at, Token.Kind.QUOTED)));
        }
        return parts;
    }

    int afterName(int start) {
        int at = start + 1;
        while (is(at, ".") && isName(at + 1)) {
            at += 2;
        }
        return at;
    }

    /** What stands between the commas of the brackets that open here. */
    List<Span> arguments(int open) {
        List<Span> arguments = new ArrayList<>();
        int start = open + 1;
        for (int at = start; at <= closers[open]; at = after(at)) {
            if (is(at, ",") || (at == closers[open] && at > open + 1)) {
                if (at == start) {
                    throw QueryErrors.unexpected(get(at));
                }
                arguments.add(new Span(start, at));
                start = at + 1;
            }
        }
        return arguments;
    }

    /** Whether {@code AT(KIND => …)} or {@code BEFORE(KIND => …)} starts here. */
    boolean isTravel(int at) {
        return (is(at, "AT") || is(at, "BEFORE")) && is(at + 1, "(") && is(at + 3, "=>");
    }

    /** A statement that selects one expression of this one, as a type. */
    Syntax selecting(Span expression, String type) {
        Token first = get(expression.start());
        Token last = get(expression.end());
        List<Token> select = new ArrayList<>();
        select.add(new Token(Token.Kind.WORD, "SELECT", first.line(), first.column()));
        select.add(new Token(Token.Kind.WORD, "CAST", first.line(), first.column()));
        select.add(new Token(Token.Kind.SYMBOL, "(", first.line(), first.column()));
        select.addAll(tokens.subList(expression.start(), expression.end()));
        select.add(new Token(Token.Kind.WORD, "AS", last.line(), last.column()));
        select.add(new Token(Token.Kind.WORD, type, last.line(), last.column()));
        select.add(new Token(Token.Kind.SYMBOL, ")", last.line(), last.column()));
        select.add(new Token(Token.Kind.END, "", last.line(), last.column()));
        return new Syntax(select);
    }

    /** The name that a new column gets for a heading: in lower case if the statement has it as a bare word. */
    String stored(String heading) {
        Set<Token.Kind> kinds = EnumSet.noneOf(Token.Kind.class);
        tokens.stream().filter(token -> token.text().equals(heading)).forEach(token -> kinds.add(token.kind()));
        return new Name(heading, kinds.contains(Token.Kind.QUOTED) || !kinds.contains(Token.Kind.WORD)).stored();
    }

    /** As it was typed, but for blanks and comments. */
    String heading(Span span) {
        StringBuilder text = new StringBuilder();
        int column = -1;
        for (int at = span.start(); at < span.end(); at++) {
            Token token = get(at);
            String typed = is(at, Token.Kind.STRING) ? "'" + token.text().replace("'", "''") + "'" : token.toString();
            if (at > span.start()
                    && (token.column() != column || token.line() != get(at - 1).line())) {
                text.append(' ');
            }
            text.append(typed.replace("\0", "\\0"));
            column = token.column() + typed.codePointCount(0, typed.length());
        }
        return text.toString();
    }

    private boolean isKeyword(int at, String word) {
        return is(at, word) && !is(at - 1, ".") && !is(at - 1, ":") && !is(at + 1, ".");
    }

    private void pairBrackets() {
        int open = -1;
        for (int at = 0; at <= end(); at++) {
            Token token = get(at);
            openers[at] = open;
            if (!UTF_8.newEncoder().canEncode(token.text())) {
                throw token.error("this text holds half of a surrogate pair", "Escape both halves");
            } else if (is(at, Token.Kind.QUOTED)
                    && (token.text().isEmpty() || token.text().contains("\0"))) {
                throw token.error("a name cannot be empty, or hold U+0000", "Write strings in single quotes");
            } else if (!is(at, Token.Kind.SYMBOL)) {
                continue;
            }
            int closing = ")]}".indexOf(token.text());
            if ("([{".contains(token.text())) {
                open = at;
            } else if (closing >= 0 && open >= 0 && "([{".indexOf(get(open).text()) == closing) {
                closers[open] = at;
                open = openers[open];
            } else if (closing >= 0) {
                throw QueryErrors.unexpected(token);
            }
        }
        if (open >= 0) {
            throw get(open).error("this bracket is never closed", "Close it");
        }
    }

    private void markItems(int first) {
        int start = is(first, "DISTINCT") || is(first, "ALL") ? first + 1 : first;
        start = is(start, "ON") && is(start + 1, "(") ? after(start + 1) : start;
        int last = openers[first] < 0 ? end() : closers[openers[first]];
        for (int at = start; ; at = after(at)) {
            boolean ends = at >= last
                    || isKeyword(at, "SELECT")
                    || (isAny(at, AFTER_ITEMS)
                            && isKeyword(at, get(at).upper())
                            && !is(at - 1, "DISTINCT")
                            && !is(at - 1, "WITHIN"));
            if (ends || is(at, ",")) {
                Arrays.fill(items, start, at, new Span(start, at));
                start = at + 1;
            }
            if (ends) {
                return;
            }
        }
    }
}
