package dev.firth.copy;

import dev.firth.rows.BadRow;
import dev.firth.rows.Origin;
import dev.firth.rows.sink.Action;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The refusals of a copy. */
final class CopyErrors {
    private static final int WIDEST = 200;

    private CopyErrors() {}

    static FirthException usage(String message, String hint) {
        return new FirthException(ErrorCode.USAGE, message, hint);
    }

    static FirthException noColumn(String role, String name, Collection<String> names) {
        return usage(
                role + " names " + name + ", and there is no such column",
                names.isEmpty()
                        ? "There are no columns to choose from"
                        : "Use one of " + cut(String.join(", ", names), 5 * WIDEST));
    }

    static FirthException generated(List<String> columns) {
        return new FirthException(
                ErrorCode.UNSUPPORTED_SCHEMA,
                "A copy cannot fill the sink's generated column " + String.join(", ", columns),
                "Leave it out with --exclude, and the database computes it");
    }

    static FirthException drift(List<String> extra, List<String> missing) {
        List<String> problems = new ArrayList<>();
        if (!extra.isEmpty()) {
            problems.add("the sink has no column " + String.join(", ", extra));
        }
        if (!missing.isEmpty()) {
            problems.add("the source has no column " + String.join(", ", missing));
        }
        return new FirthException(
                ErrorCode.SCHEMA_DRIFT,
                "The schemas differ: " + String.join("; ", problems),
                "Give --allow-drift to add new columns and leave missing ones NULL, match them with --map or --exclude,"
                        + " or use --mode recreate");
    }

    static FirthException notEmpty(String sink) {
        return new FirthException(
                ErrorCode.SINK_NOT_EMPTY,
                "The sink " + sink + " already has rows",
                "Say what becomes of them with --mode append, --mode overwrite, or --mode upsert --key COLUMNS");
    }

    static FirthException cannotDo(String format, Action action, boolean incremental) {
        String reload =
                "write the changes as rows with --mode append --system-columns, or copy everything with --mode overwrite";
        return action == Action.REMOVE
                ? usage(
                        "The source has deleted or changed rows, and a " + format
                                + " sink cannot remove them without a key",
                        "Give --key if the sink is a table, " + reload)
                : usage(
                        "A " + format + " sink cannot " + name(action) + " rows by key",
                        "Copy to a Delta, Iceberg or database table" + (incremental ? ", " + reload : ""));
    }

    static FirthException replaced(String sink, List<String> details) {
        return new FirthException(
                ErrorCode.CHANGES_UNAVAILABLE,
                "Since the last incremental run, a full copy, a rollback or another writer replaced the rows of " + sink
                        + (details.isEmpty() ? "" : ". " + String.join(". ", details)),
                "Run once with --mode overwrite --incremental");
    }

    static FirthException badRow(BadRow bad, String where) {
        return new FirthException(
                ErrorCode.BAD_ROW,
                (where.isEmpty() ? "In the row " + cut(bad.row(), WIDEST) : where) + ": " + describe(bad),
                "Mend it, give the column another type with --cast, or set such rows aside with --rejects FILE");
    }

    static FirthException tooManyRejects(long most, BadRow last) {
        String where = last.file() == null ? "" : " at " + where(last.file(), true, last.line());
        return new FirthException(
                ErrorCode.BAD_ROW,
                "More than " + most + " rows are bad, so nothing was copied. The last" + where + ": " + describe(last),
                "Mend them, or raise --max-rejects");
    }

    static FirthException duplicateKey(String key, int rows, List<String> places) {
        return new FirthException(
                ErrorCode.DUPLICATE_KEY,
                rows + " rows of the source have the key " + cut(key, WIDEST)
                        + (places.isEmpty() ? "" : ": " + String.join(" and ", places)),
                "Name more columns in --key, or keep one of the rows");
    }

    /** The commit is not undone, and a user who runs it again must know that. */
    static FirthException afterCommit(FirthException failure) {
        return new FirthException(
                failure.code().retryable() ? ErrorCode.PUBLISH_UNKNOWN : failure.code(),
                "The copy is committed, but its proof could not be run: " + failure.getMessage(),
                "Do not repeat an append. Check the sink with firth compare",
                failure);
    }

    static String where(@Nullable Origin origin, int row) {
        return origin == null ? "" : where(origin.file(), origin.hasLines(), origin.line(row));
    }

    static String where(Location file, boolean hasLines, long line) {
        return file + (hasLines ? ", line " : ", row ") + line;
    }

    static String name(Action action) {
        return action == Action.APPEND ? "insert" : action.name().toLowerCase(Locale.ROOT);
    }

    private static String describe(BadRow bad) {
        return bad.column() == null
                ? bad.reason()
                : (bad.value() == null ? "NULL" : "'" + cut(bad.value(), WIDEST) + "'") + " in column " + bad.column()
                        + " " + bad.reason();
    }

    private static String cut(String text, int most) {
        return text.codePointCount(0, text.length()) <= most
                ? text
                : text.substring(0, text.offsetByCodePoints(0, most)) + "...";
    }
}
