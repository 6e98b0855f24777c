package dev.firth.rows.filter;

import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The words, names, literals and signs of a filter, with a cursor. */
final class Tokens {
    private static final Pattern TOKEN =
            Pattern.compile("(?<text>'(?:[^']++|'')*+')|(?<name>\"(?:[^\"]++|\"\")++\"|`[^`]++`)"
                    + "|(?<number>[-+]?(?:\\d++\\.?\\d*+|\\.\\d++)(?:[eE][-+]?\\d{1,3})?(?![\\p{L}\\d_]))"
                    + "|(?<word>[\\p{L}_][\\p{L}\\p{M}\\p{N}_$]*+)|(?<sign><=|>=|<>|!=|==|[=<>(),])");

    /** The kinds. */
    enum Kind {
        TEXT,
        NAME,
        NUMBER,
        WORD,
        SIGN,
        END
    }

    /** Quotes are already taken off the value. */
    record Token(Kind kind, String value, int position) {}

    private final List<Token> tokens = new ArrayList<>();
    private int next;

    Tokens(String text) {
        Matcher matcher = TOKEN.matcher(text);
        for (int at = 0; at < text.length(); ) {
            if (Character.isWhitespace(text.charAt(at)) || Character.isSpaceChar(text.charAt(at))) {
                at++;
                continue;
            } else if (!matcher.region(at, text.length()).lookingAt()) {
                char first = text.charAt(at);
                throw problem(
                        at,
                        first == '\'' || first == '"'
                                ? "a quote is never closed"
                                : "it cannot take " + Character.toString(text.codePointAt(at)));
            }
            for (Kind kind : Kind.values()) {
                if (kind != Kind.END && matcher.group(kind.name().toLowerCase(Locale.ROOT)) != null) {
                    boolean quoted = kind == Kind.TEXT || kind == Kind.NAME;
                    tokens.add(new Token(kind, quoted ? unquote(matcher.group()) : matcher.group(), at));
                }
            }
            at = matcher.end();
        }
        tokens.add(new Token(Kind.END, "", text.length()));
    }

    static FirthException problem(int position, String problem) {
        return new FirthException(
                ErrorCode.USAGE,
                "The row filter is wrong at character " + (position + 1) + ": " + problem,
                "A filter holds columns against literals, with =, <>, <, >, IN, BETWEEN, LIKE, IS NULL, AND, OR and NOT."
                        + " Text goes in single quotes");
    }

    Token peek() {
        return tokens.get(next);
    }

    Token take() {
        Token token = peek();
        next += token.kind == Kind.END ? 0 : 1;
        return token;
    }

    /** Takes a keyword, in any case, or a sign, if that comes next. */
    boolean skip(String expected) {
        Token token = peek();
        boolean found = (token.kind == Kind.WORD || token.kind == Kind.SIGN) && token.value.equalsIgnoreCase(expected);
        next += found ? 1 : 0;
        return found;
    }

    void require(String expected) {
        if (!skip(expected)) {
            throw unexpected(peek(), expected);
        }
    }

    static FirthException unexpected(Token token, String expected) {
        return problem(
                token.position, "expected " + expected + ", not " + (token.kind == Kind.END ? "the end" : token.value));
    }

    private static String unquote(String quoted) {
        String quote = quoted.substring(0, 1);
        return quoted.substring(1, quoted.length() - 1).replace(quote + quote, quote);
    }
}
