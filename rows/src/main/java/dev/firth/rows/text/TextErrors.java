package dev.firth.rows.text;

import dev.firth.rows.BadRow;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** The failures of this package. Each problem is a clause that follows the file's name and the line. */
final class TextErrors {
    private static final int SHOWN_CHARS = 80;

    private TextErrors() {}

    static FirthException malformed(Location file, long line, String problem, String hint) {
        return new FirthException(ErrorCode.MALFORMED_TEXT, at(file, line) + problem, hint);
    }

    static FirthException ambiguous(Location file, long line, String problem, String hint) {
        return new FirthException(ErrorCode.AMBIGUOUS_TEXT, at(file, line) + problem, hint);
    }

    static FirthException pastLimit(Location file, long line, String what, int limit, String unit) {
        return pastLimit(file, line, what + " is past the limit of " + limit + " " + unit);
    }

    static FirthException pastLimit(Location file, long line, String problem) {
        return new FirthException(
                ErrorCode.LIMIT_EXCEEDED,
                at(file, line) + problem,
                "Look for a quote or bracket that is not closed, or save the data as Parquet");
    }

    static FirthException wrongFormat(Location file, String what) {
        return new FirthException(
                ErrorCode.WRONG_FORMAT, file + " is " + what + ", not CSV or JSON text", "Save it as CSV or JSON");
    }

    static FirthException damaged(Location file, Exception cause) {
        return new FirthException(
                ErrorCode.CORRUPT_FILE,
                file + " is cut short or damaged: " + (cause.getMessage() == null ? "early end" : cause.getMessage()),
                "Copy or export the file again",
                cause);
    }

    static FirthException unsupportedType(String column, String type) {
        return new FirthException(
                ErrorCode.UNSUPPORTED_SCHEMA,
                "Column " + column + " cannot be read from text as " + type,
                "Leave the column out");
    }

    static FirthException usage(String problem, String hint) {
        return new FirthException(ErrorCode.USAGE, problem, hint);
    }

    /** A row that is left out for this fault. Any other kind of fault is not the row's own, and is thrown. */
    static BadRow badRow(FirthException fault, Location file, long line, String text) {
        return badValue(fault, file, line, null, null, text);
    }

    static BadRow badValue(
            FirthException fault,
            Location file,
            long line,
            @Nullable String column,
            @Nullable Object cell,
            String text) {
        if (fault.code() != ErrorCode.MALFORMED_TEXT) {
            throw fault;
        }
        String reason = String.valueOf(fault.getMessage());
        String place = at(file, line);
        return new BadRow(
                file,
                line,
                0,
                column,
                cell == null ? null : JsonTrees.text(cell),
                StrictReader.unmarked(reason.startsWith(place) ? reason.substring(place.length()) : reason),
                StrictReader.unmarked(text));
    }

    static String at(Location file, long line) {
        return file + ", line " + line + ": ";
    }

    /** A user's text in quotes: short, on one line, and with nothing that a terminal would obey. */
    static String show(String text) {
        StringBuilder shown = new StringBuilder("'");
        text.codePoints().limit(SHOWN_CHARS).forEach(point -> {
            if (point == '\t' || point == '\n') {
                shown.append(point == '\t' ? "\\t" : "\\n");
            } else if (Character.isISOControl(point)) {
                shown.append("\\x").append(HexFormat.of().toHexDigits((byte) point));
            } else {
                shown.appendCodePoint(point);
            }
        });
        return shown.append(text.codePointCount(0, text.length()) > SHOWN_CHARS ? "...'" : "'")
                .toString();
    }
}
