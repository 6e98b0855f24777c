package dev.firth.query;

import dev.firth.query.syntax.Token;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.time.Duration;
import java.time.Instant;

/** The errors of this package that belong to no one token, and the forms of those that do. */
final class QueryErrors {
    private static final String SMALLER = "Filter earlier, join and group fewer rows, or raise the limit";

    private QueryErrors() {}

    static FirthException refused(Token at, String problem, String hint) {
        return at.error(ErrorCode.QUERY_REFUSED, problem, hint);
    }

    static FirthException unexpected(Token at) {
        return at.error(
                at.kind() == Token.Kind.END ? "the statement ends too early" : "unexpected " + at,
                "Check the statement up to there. Put a name that is also a keyword in double quotes");
    }

    static FirthException tooComplex(Token at) {
        return at.error(
                ErrorCode.LIMIT_EXCEEDED, "the query is too long, or nests too deeply", "Split it, or use WITH");
    }

    static FirthException unreadable(String column, String reason) {
        return new FirthException(
                ErrorCode.QUERY_REFUSED, "The column " + column + " cannot be queried: " + reason, "Leave it out");
    }

    static FirthException noVersion(Instant time, String reason) {
        return new FirthException(
                ErrorCode.PIN_UNAVAILABLE,
                "the table has no state for " + time + ": " + reason,
                "Give a time within the table's history");
    }

    static FirthException noPredecessor() {
        return new FirthException(
                ErrorCode.PIN_UNAVAILABLE, "the table has no state before that one", "Use AT in place of BEFORE");
    }

    static FirthException busy(int atOnce) {
        return limit("The query waited for its whole time, since " + atOnce + " others were running", "Try again");
    }

    static FirthException tooSlow(Duration limit) {
        return limit("The query ran for longer than its limit of " + limit.toMillis() / 1000.0 + " s", SMALLER);
    }

    static FirthException outOfMemory(long limit) {
        return limit("The query needs more memory than its limit of " + (limit >> 20) + " MiB", SMALLER);
    }

    static FirthException outOfDisk(long limit) {
        return limit("The query needs more temporary disk than its limit of " + (limit >> 20) + " MiB", SMALLER);
    }

    static FirthException resultTooLarge(int rows, int bytes) {
        return limit(
                "The result has more than " + rows + " rows or " + (bytes >> 20) + " MiB",
                "Add a LIMIT or a filter, or select fewer columns");
    }

    static FirthException cancelled() {
        return new FirthException(ErrorCode.INTERRUPTED, "The query was cancelled", "Run it again");
    }

    static FirthException died(int status, String lastWords) {
        return new FirthException(
                ErrorCode.INTERNAL,
                "The query's process ended with status " + status + (lastWords.isEmpty() ? "" : ": " + lastWords),
                "Check that the machine has memory to spare, and that programs may run from the temporary folder");
    }

    private static FirthException limit(String message, String hint) {
        return new FirthException(ErrorCode.LIMIT_EXCEEDED, message, hint);
    }
}
