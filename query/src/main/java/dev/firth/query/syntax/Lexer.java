package dev.firth.query.syntax;

import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Splits a script into statements, and those into tokens. */
public final class Lexer {
    public static final int LONGEST_SCRIPT = 8 << 20;
    public static final int DEEPEST = 100;

    private static final Pattern NUMBER = Pattern.compile("(\\d++(\\.\\d*+)?|\\.\\d++)([eE][+-]?\\d++)?");
    private static final Pattern ESCAPE = Pattern.compile("[0-3][0-7]{2}|x\\p{XDigit}{2}|u\\p{XDigit}{4}");
    private static final List<String> PAIRS = List.of("->>", "=>", "->", "::", "||", "<=", ">=", "<>", "!=");
    private static final String SIGNS = "()[]{},.;=<>+-*/%:^&|~!?@$#";

    private final String script;
    private int at;
    private int line = 1;
    private int column = 1;

    private Lexer(String script) {
        this.script = script;
        this.at = script.startsWith("\uFEFF") ? 1 : 0;
    }

    /** The statements that are not empty. Each ends with an {@code END} token, in place of its semicolon. */
    public static List<List<Token>> statements(String script) {
        if (script.length() > LONGEST_SCRIPT) {
            throw new FirthException(
                    ErrorCode.LIMIT_EXCEEDED,
                    "The script is longer than " + LONGEST_SCRIPT + " characters",
                    "Run it in parts");
        }
        Lexer lexer = new Lexer(script);
        List<List<Token>> statements = new ArrayList<>();
        do {
            List<Token> tokens = lexer.statement();
            if (tokens.size() > 1) {
                statements.add(tokens);
            }
        } while (lexer.at < script.length());
        return statements;
    }

    /** Whether more text must follow: false once a semicolon closes it, or where no more text could mend it. */
    public static boolean isUnfinished(String script) {
        Lexer lexer = new Lexer(script);
        boolean open = false;
        try {
            for (Token token = lexer.next(); token.kind() != Token.Kind.END; token = lexer.next()) {
                open = !token.is(";");
            }
            return open;
        } catch (FirthException e) {
            return lexer.at >= script.length();
        }
    }

    private List<Token> statement() {
        List<Token> tokens = new ArrayList<>();
        int depth = 0;
        Token token = next();
        for (; token.kind() != Token.Kind.END && !token.is(";"); token = next()) {
            if (token.kind() == Token.Kind.SYMBOL) {
                depth += "([{".contains(token.text()) ? 1 : ")]}".contains(token.text()) && depth > 0 ? -1 : 0;
            }
            if (depth > DEEPEST) {
                throw token.error(
                        ErrorCode.LIMIT_EXCEEDED, "brackets nest more than " + DEEPEST + " deep", "Nest fewer");
            }
            tokens.add(token);
        }
        tokens.add(new Token(Token.Kind.END, "", token.line(), token.column()));
        return List.copyOf(tokens);
    }

    private Token next() {
        skipBlanks();
        Token start = new Token(Token.Kind.END, "", line, column);
        if (at == script.length()) {
            return start;
        }
        int first = script.codePointAt(at);
        if (first == '\'') {
            return token(start, Token.Kind.STRING, quoted(start, '\''));
        } else if (first == '"') {
            return token(start, Token.Kind.QUOTED, quoted(start, '"'));
        } else if (script.startsWith("$$", at)) {
            return token(start, Token.Kind.STRING, enclosed(start, "$$", "string"));
        } else if (Character.isLetter(first) || first == '_') {
            int end = at;
            while (end < script.length() && continuesWord(script.codePointAt(end))) {
                end = script.offsetByCodePoints(end, 1);
            }
            return token(start, Token.Kind.WORD, take(end));
        }
        Matcher number = NUMBER.matcher(script).region(at, script.length());
        // The dot in sales.2024_orders starts no number.
        boolean qualifies = first == '.' && at > 0 && continuesWord(script.charAt(at - 1));
        if (!qualifies && number.lookingAt()) {
            return token(start, Token.Kind.NUMBER, take(number.end()));
        }
        for (String pair : PAIRS) {
            if (script.startsWith(pair, at)) {
                return token(start, Token.Kind.SYMBOL, take(at + pair.length()));
            }
        }
        if (SIGNS.indexOf(first) < 0) {
            throw start.error(
                    String.format(Locale.ROOT, "the character U+%04X has no meaning here", first),
                    "Write strings in straight single quotes, and odd names in straight double quotes");
        }
        return token(start, Token.Kind.SYMBOL, take(at + 1));
    }

    private void skipBlanks() {
        while (at < script.length()) {
            char c = script.charAt(at);
            if (Character.isWhitespace(c) || Character.isSpaceChar(c) || c == '\uFEFF') {
                take(at + 1);
            } else if (script.startsWith("--", at) || script.startsWith("//", at)) {
                int end = at;
                while (end < script.length() && script.charAt(end) != '\n' && script.charAt(end) != '\r') {
                    end++;
                }
                take(end);
            } else if (script.startsWith("/*", at)) {
                enclosed(new Token(Token.Kind.END, "", line, column), "*/", "comment");
            } else {
                return;
            }
        }
    }

    /** The text between two marks of two characters each. */
    private String enclosed(Token start, String close, String what) {
        int end = script.indexOf(close, at + 2);
        if (end < 0) {
            throw unclosed(start, what, close);
        }
        String whole = take(end + 2);
        return whole.substring(2, whole.length() - 2);
    }

    private String quoted(Token start, char quote) {
        StringBuilder text = new StringBuilder();
        for (int i = at + 1; i < script.length(); i++) {
            char c = script.charAt(i);
            if (c == '\\' && quote == '\'' && i + 1 < script.length()) {
                i += escape(i + 1, text);
            } else if (c != quote) {
                text.append(c);
            } else if (i + 1 < script.length() && script.charAt(i + 1) == quote) {
                text.append(quote);
                i++;
            } else {
                take(i + 1);
                return text.toString();
            }
        }
        throw unclosed(start, quote == '"' ? "name" : "string", String.valueOf(quote));
    }

    /** Returns how many characters follow the backslash. */
    private int escape(int from, StringBuilder text) {
        Matcher coded = ESCAPE.matcher(script).region(from, script.length());
        char c = script.charAt(from);
        if (coded.lookingAt()) {
            String digits = coded.group();
            text.append((char) (c <= '3' ? Integer.parseInt(digits, 8) : Integer.parseInt(digits.substring(1), 16)));
            return digits.length();
        }
        int known = "bfnrt0".indexOf(c);
        text.append(known < 0 ? c : "\b\f\n\r\t\0".charAt(known));
        return 1;
    }

    private FirthException unclosed(Token start, String what, String close) {
        at = script.length();
        return start.error("this " + what + " is never closed", "End it with " + close);
    }

    private String take(int end) {
        String text = script.substring(at, end);
        for (; at < end; at++) {
            char c = script.charAt(at);
            if (c == '\n' || (c == '\r' && !script.startsWith("\n", at + 1))) {
                line++;
                column = 1;
            } else if (!Character.isLowSurrogate(c)) {
                column++;
            }
        }
        return text;
    }

    private static boolean continuesWord(int point) {
        return Character.isLetterOrDigit(point) || point == '_' || point == '$';
    }

    private static Token token(Token start, Token.Kind kind, String text) {
        return new Token(kind, text, start.line(), start.column());
    }
}
