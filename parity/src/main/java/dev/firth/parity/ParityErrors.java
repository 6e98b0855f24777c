package dev.firth.parity;

import dev.firth.rows.ColumnType;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import java.util.Collection;
import java.util.List;

/** The errors of this package. */
final class ParityErrors {
    private static final int MOST_NAMED = 30;

    private ParityErrors() {}

    static FirthException usage(String message, String hint) {
        return new FirthException(ErrorCode.USAGE, message, hint);
    }

    static FirthException noColumn(String role, String name, String side, Collection<String> names) {
        List<String> named = names.stream().limit(MOST_NAMED).toList();
        return usage(
                role + " names the column " + name + ", which " + side + " does not have",
                "Its columns are " + String.join(", ", named) + (names.size() > named.size() ? " and more" : ""));
    }

    static FirthException unreadableType(String path, ColumnType type) {
        return new FirthException(
                ErrorCode.UNSUPPORTED_SCHEMA,
                "The column " + path + " has the type " + type + ", which Firth cannot compare",
                "Leave it out with --exclude, or cast it in a query");
    }

    static FirthException tooManyAlike(int most) {
        return new FirthException(
                ErrorCode.LIMIT_EXCEEDED,
                "More than " + most
                        + " rows that differ have the same key, so they cannot be paired within a tolerance",
                "Give a key that identifies rows, with --key");
    }

    static FirthException unsteady(boolean pinned) {
        return pinned
                ? new FirthException(
                        ErrorCode.INTERNAL,
                        "The proof and the rows contradict each other, so neither can be trusted",
                        "Report this as a bug. If a side is a view, see that it gives the same rows each time, or try --no-pushdown")
                : new FirthException(
                        ErrorCode.SOURCE_CHANGED,
                        "A side that cannot be pinned gave other rows when it was read again",
                        "Run again while nothing writes to it");
    }

    static FirthException unsteadyQuery() {
        return new FirthException(
                ErrorCode.SOURCE_CHANGED,
                "A side gave other rows when it was read again",
                "See that each query gives the same rows every time: no random values, clock, or LIMIT without ORDER BY");
    }

    static FirthException stateUnusable(Location file, String problem) {
        return new FirthException(
                ErrorCode.STATE_UNUSABLE,
                "The state file " + file + " " + problem,
                "Give each comparison a file of its own. One that does not exist yet starts a full comparison");
    }

    static FirthException interrupted(InterruptedException cause) {
        Thread.currentThread().interrupt();
        return new FirthException(ErrorCode.INTERRUPTED, "The comparison was interrupted", "Run it again", cause);
    }
}
