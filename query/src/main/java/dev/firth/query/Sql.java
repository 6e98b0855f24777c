package dev.firth.query;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongToIntFunction;

/** DuckDB's SQL for a statement, as pieces that each remember the token that they stand for. */
final class Sql {
    /** In characters. A function that repeats its arguments doubles them at each depth. */
    static final int LONGEST = 16 << 20;

    private static final int MOST_PIECES = 4 * Syntax.MOST_TOKENS;

    private final Syntax syntax;
    private final List<Piece> pieces = new ArrayList<>();
    private long length;

    private record Piece(String text, int origin) {}

    Sql(Syntax syntax) {
        this.syntax = syntax;
    }

    static String name(String text) {
        return new Name(text, true).toString();
    }

    static String string(String text) {
        String quoted = "'" + text.replace("'", "''") + "'";
        return text.indexOf(0) < 0 ? quoted : "(" + quoted.replace("\0", "' || chr(0) || '") + ")";
    }

    Syntax syntax() {
        return syntax;
    }

    int size() {
        return pieces.size();
    }

    Sql add(String text, int origin) {
        length += text.length();
        if (length > LONGEST || pieces.size() > MOST_PIECES) {
            throw QueryErrors.tooComplex(syntax.get(origin));
        }
        pieces.add(new Piece(text, origin));
        return this;
    }

    Sql add(Sql other) {
        other.pieces.forEach(piece -> add(piece.text, piece.origin));
        return this;
    }

    /** Removes the pieces from one on, and returns them. */
    Sql cut(int from) {
        Sql tail = new Sql(syntax);
        List<Piece> removed = pieces.subList(from, pieces.size());
        removed.forEach(piece -> tail.add(piece.text, piece.origin));
        removed.clear();
        length -= tail.length;
        return tail;
    }

    /** A blank follows each piece, so that no two run together into a comment or another operator. */
    String text() {
        StringBuilder text = new StringBuilder();
        pieces.forEach(piece -> text.append(piece.text).append(' '));
        return text.toString();
    }

    /** Finds the token for an offset in the text. DuckDB counts code points in syntax errors, and else bytes. */
    LongToIntFunction origins(boolean inBytes) {
        long[] starts = new long[pieces.size() + 1];
        for (int i = 0; i < pieces.size(); i++) {
            String text = pieces.get(i).text;
            starts[i + 1] =
                    starts[i] + 1 + (inBytes ? text.getBytes(UTF_8).length : text.codePointCount(0, text.length()));
        }
        return offset -> {
            int found = Arrays.binarySearch(starts, offset);
            int piece = found >= 0 ? found : -found - 2;
            return piece < 0 ? 0 : piece >= pieces.size() ? syntax.end() : pieces.get(piece).origin;
        };
    }
}
