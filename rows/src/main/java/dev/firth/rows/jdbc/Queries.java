package dev.firth.rows.jdbc;

import dev.firth.rows.jdbc.Syntax.Feature;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Checks that a user's query cannot leave the parentheses in which it is run. */
final class Queries {
    private static final Pattern DOLLAR_TAG = Pattern.compile("\\$(?:[\\p{L}_][\\p{L}\\d_]*)?\\$");

    private Queries() {}

    /** The one statement in the text, without the semicolons and comments after it. */
    static String single(String text, Syntax syntax) {
        int end = 0;
        int depth = 0;
        boolean ended = false;
        int at = 0;
        while (at < text.length()) {
            char c = text.charAt(at);
            int afterComment = afterComment(text, at, syntax);
            if (afterComment > at) {
                at = afterComment;
            } else if (Character.isWhitespace(c) || c == ';' || c == '\uFEFF') {
                ended |= c == ';';
                at++;
            } else if (ended) {
                throw DatabaseErrors.badQuery("has more than one statement");
            } else {
                depth += c == '(' ? 1 : c == ')' ? -1 : 0;
                if (depth < 0) {
                    throw DatabaseErrors.badQuery("closes a parenthesis that it has not opened");
                }
                at = afterToken(text, at, syntax);
                end = at;
            }
        }
        if (end == 0 || depth > 0) {
            throw DatabaseErrors.badQuery(end == 0 ? "is empty" : "leaves a parenthesis open");
        }
        return text.substring(text.charAt(0) == '\uFEFF' ? 1 : 0, end);
    }

    static int afterComment(String text, int start, Syntax syntax) {
        int at = start;
        if (text.startsWith("--", at)
                || (syntax.has(Feature.SLASH_COMMENTS) && text.startsWith("//", at))
                || (syntax.has(Feature.HASH_COMMENTS) && text.startsWith("#", at))) {
            while (at < text.length() && text.charAt(at) != '\n' && text.charAt(at) != '\r') {
                at++;
            }
        } else if (text.startsWith("/*", at)) {
            at += 2;
            for (int depth = 1; depth > 0; ) {
                if (at >= text.length()) {
                    throw DatabaseErrors.badQuery("leaves a comment open");
                }
                boolean opens = syntax.has(Feature.NESTED_COMMENTS) && text.startsWith("/*", at);
                boolean closes = text.startsWith("*/", at);
                depth += opens ? 1 : closes ? -1 : 0;
                at += opens || closes ? 2 : 1;
            }
        }
        return at;
    }

    static int afterToken(String text, int start, Syntax syntax) {
        char c = text.charAt(start);
        if (c == '\'' || c == '"' || c == syntax.quote()) {
            return afterQuoted(text, start, c != syntax.quote() && syntax.has(Feature.BACKSLASH_ESCAPES));
        } else if ((c == '[' || c == '`') && syntax.has(Feature.BRACKET_NAMES)) {
            return afterQuoted(text, start, false);
        } else if (syntax.has(Feature.ESCAPE_PREFIX) && text.regionMatches(true, start, "e'", 0, 2)) {
            return afterQuoted(text, start + 1, true);
        } else if (c == '$' && syntax.has(Feature.DOLLAR_QUOTES)) {
            Matcher tag = DOLLAR_TAG.matcher(text).region(start, text.length());
            if (tag.lookingAt()) {
                int close = text.indexOf(tag.group(), tag.end());
                if (close < 0) {
                    throw DatabaseErrors.badQuery("leaves a quotation open");
                }
                return close + tag.group().length();
            }
        }
        int at = start + 1;
        while (startsWord(c) && at < text.length() && continuesWord(text.charAt(at))) {
            at++;
        }
        return at;
    }

    private static boolean startsWord(char c) {
        return c == '_' || c > 127 || Character.isLetter(c);
    }

    private static boolean continuesWord(char c) {
        return startsWord(c) || c == '$' || Character.isDigit(c);
    }

    private static int afterQuoted(String text, int start, boolean backslashes) {
        char quote = text.charAt(start) == '[' ? ']' : text.charAt(start);
        for (int at = start + 1; at < text.length(); at++) {
            char c = text.charAt(at);
            boolean doubled = c == quote && at + 1 < text.length() && text.charAt(at + 1) == quote;
            if (doubled || (backslashes && c == '\\')) {
                at++;
            } else if (c == quote) {
                return at + 1;
            }
        }
        throw DatabaseErrors.badQuery("leaves a quotation open");
    }
}
