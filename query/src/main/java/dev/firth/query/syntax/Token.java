package dev.firth.query.syntax;

import dev.firth.query.Name;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.util.Locale;

/**
 * One word, value or sign of a statement.
 *
 * @param text without its quotes and escapes
 * @param line from 1, as is the column, which counts code points; 0 for a token that was never in a script
 */
public record Token(Kind kind, String text, int line, int column) {
    /** {@code QUOTED} is a name in double quotes. {@code END} closes each statement. */
    public enum Kind {
        WORD,
        QUOTED,
        STRING,
        NUMBER,
        SYMBOL,
        END
    }

    /** Whether this is the keyword, in any case, or the symbol. */
    public boolean is(String word) {
        return (kind == Kind.WORD || kind == Kind.SYMBOL) && upper().equals(word);
    }

    public String upper() {
        return text.toUpperCase(Locale.ROOT);
    }

    public boolean isInScript() {
        return line > 0;
    }

    /** Another token at the same place. */
    public Token with(Kind otherKind, String otherText) {
        return new Token(otherKind, otherText, line, column);
    }

    /** A syntax error at this token. */
    public FirthException error(String problem, String hint) {
        return error(ErrorCode.SYNTAX_ERROR, problem, hint);
    }

    public FirthException error(ErrorCode code, String problem, String hint) {
        if (!isInScript()) {
            return new FirthException(
                    code,
                    problem.isEmpty() ? problem : Character.toUpperCase(problem.charAt(0)) + problem.substring(1),
                    hint);
        }
        return new FirthException(code, "Line " + line + ", column " + column + ": " + problem, hint).at(line, column);
    }

    /** Without the text of a string. */
    @Override
    public String toString() {
        return switch (kind) {
            case STRING -> "'****'";
            case QUOTED -> new Name(text, true).toString();
            case WORD, NUMBER, SYMBOL, END -> text;
        };
    }
}
