package dev.firth.query;

import dev.firth.query.syntax.Token;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.time.Duration;
import java.time.Instant;
import org.apache.iceberg.types.Types;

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

    static FirthException miscounted(Token at, int values, int columns) {
        return refused(
                at,
                "the number of values is " + values + ", and that of the columns " + columns,
                "Give one value for each column");
    }

    static FirthException matchedTwice(Token at) {
        return refused(
                at,
                "two rows of the source would change one row of the table",
                "Keep one row for each key in the source, as with QUALIFY ROW_NUMBER() OVER (…) = 1");
    }

    static FirthException unfit(Types.NestedField column) {
        return new FirthException(
                ErrorCode.QUERY_REFUSED,
                "A value does not fit the column " + column.name() + ", which has the type " + column.type(),
                "Keep times before 24:00, and JSON free of NaN and of repeated keys");
    }

    static FirthException noIcebergType(String column, String type) {
        return new FirthException(
                ErrorCode.QUERY_REFUSED,
                "The column " + column + " has the type " + type + ", which Iceberg lacks",
                "Cast it");
    }

    static FirthException unwritable() {
        return new FirthException(
                ErrorCode.UNSUPPORTED_FEATURE,
                "The table is encrypted, or has a format version above 3",
                "Write to it with another engine");
    }

    static FirthException conflict() {
        return new FirthException(
                ErrorCode.PUBLISH_CONTENDED,
                "Other commits changed the table while the statement ran, and it changed nothing",
                "Run it again");
    }

    static FirthException unknownOutcome() {
        return new FirthException(
                ErrorCode.PUBLISH_UNKNOWN,
                "The catalog did not tell whether the statement was committed",
                "Look at the table before you run it again");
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
