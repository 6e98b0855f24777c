package dev.firth.copy.change;

import dev.firth.rows.Changing;
import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.Source;
import dev.firth.rows.sink.Sink;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The errors of this package. */
final class FeedErrors {
    private static final String ANEW = Changing.LOAD_ANEW;

    private FeedErrors() {}

    static String title(Source source) {
        return source.format().substring(0, 1).toUpperCase(Locale.ROOT)
                + source.format().substring(1);
    }

    static FirthException noHistory(Source source) {
        return new FirthException(
                ErrorCode.USAGE,
                "This " + source.format() + " source keeps no history from which Firth can tell what is new",
                "Name a column that grows with each write, such as a time or an ID, with --watermark");
    }

    static FirthException onlyNet(String reason) {
        return new FirthException(
                ErrorCode.UNSUPPORTED_FEATURE, reason + ", so not every change can be copied", "Ask for net changes");
    }

    static FirthException nameTaken(Column column) {
        return new FirthException(
                ErrorCode.USAGE,
                "The source has a column of its own named " + column.name(),
                "Copy without system columns, or rename it in the source");
    }

    static FirthException systemKey(Column column) {
        return new FirthException(
                ErrorCode.USAGE,
                "The system column " + column.name() + " cannot be part of the key",
                "Give the key of the source's rows");
    }

    static FirthException unmarkedDelete() {
        return new FirthException(
                ErrorCode.USAGE,
                "Rows were deleted or changed in the source. Appended without " + SystemColumns.TYPE.name()
                        + ", their old values would look like new rows",
                "Add it with --system-columns, or apply the changes in place of appending them");
    }

    static FirthException stampedWithoutKey() {
        return new FirthException(
                ErrorCode.USAGE,
                "Rows were deleted in the source, and with system columns the sink's rows cannot be found by their values",
                "Give --key, or append the changes with --mode append. " + ANEW);
    }

    static FirthException keyTwice(String key) {
        return new FirthException(
                ErrorCode.DUPLICATE_KEY,
                "The source has several rows with the key " + key,
                "Remove all but one there and run again, or copy with another key or none");
    }

    static FirthException tiedKey(String key, String watermark) {
        return new FirthException(
                ErrorCode.DUPLICATE_KEY,
                "Different rows have the key " + key + " and the same " + watermark + ", so none is the latest",
                "Remove all but one and run again, or copy with a finer watermark or a longer key");
    }

    static FirthException damagedCursor() {
        return new FirthException(ErrorCode.STATE_UNUSABLE, "The sink's cursor for this source is damaged", ANEW);
    }

    static FirthException newerCursor(long version) {
        return new FirthException(
                ErrorCode.STATE_UNUSABLE,
                "The sink's cursor has version " + version + ", which a newer Firth wrote",
                "Upgrade Firth");
    }

    static FirthException cursorTooLarge() {
        return new FirthException(
                ErrorCode.LIMIT_EXCEEDED,
                "The cursor would have more than " + Sink.CURSOR_BYTES + " bytes",
                "Choose a watermark with shorter values, or copy fewer columns");
    }

    static FirthException otherOptions(String term, @Nullable Object before, @Nullable Object now) {
        String difference = switch (term) {
            case "filter" -> before == null ? "had no filter" : now == null ? "had a filter" : "had another filter";
            case "method" -> "went by " + before + ", and this one would go by " + now;
            case "appends" -> "appended " + before + ", and this one would append " + now;
            default -> "had the " + term + " " + before + ", and this one has " + now;
        };
        return new FirthException(
                ErrorCode.STATE_UNUSABLE,
                "This run cannot go on from the last one, which " + difference,
                "Give the same options as then, or start another cursor with --stream. Or: " + ANEW);
    }

    static FirthException columnReturned(String column) {
        return new FirthException(
                ErrorCode.SCHEMA_DRIFT,
                "The column " + column
                        + " was left out of an earlier run, and is back. The sink's rows lack its present values",
                ANEW + ", or leave the column out");
    }

    static FirthException fileChanged(Location file) {
        return new FirthException(
                ErrorCode.CHANGES_UNAVAILABLE,
                file + " has changed since it was copied, and nothing tells which of its rows are new",
                ANEW + ". With --key such a file is upserted, and with --watermark its new rows are found");
    }

    static FirthException tooManyFiles(int most) {
        return new FirthException(
                ErrorCode.LIMIT_EXCEEDED,
                "The source has more than " + most + " files, which is all that a cursor can remember",
                "Move copied files away, choose fewer by a prefix or a time, or copy by --watermark");
    }

    static FirthException noWatermark(String name, Source source) {
        return new FirthException(
                ErrorCode.USAGE,
                "The source has no one column named " + name + " to be the watermark",
                "Name one of "
                        + source.columns().stream().map(Column::name).limit(50).collect(Collectors.joining(", ")));
    }

    static FirthException unordered(String column, ColumnType type) {
        return new FirthException(
                ErrorCode.USAGE,
                "The column " + column + " is " + type + ", and cannot be a watermark",
                "Name a date, a timestamp, a number, or text that sorts in the order of writing");
    }

    static FirthException watermarkRetyped(String column, ColumnType before, ColumnType now) {
        return new FirthException(
                ErrorCode.SCHEMA_DRIFT,
                "The watermark " + column + " was " + before + " in the last run and is " + now
                        + " now, so its values cannot be compared",
                ANEW);
    }

    static FirthException edgeUnknown(String column, @Nullable Object value, boolean tooMany, int most) {
        return new FirthException(
                tooMany ? ErrorCode.LIMIT_EXCEEDED : ErrorCode.SCHEMA_DRIFT,
                "The rows whose " + column + " is " + (value == null ? "NULL" : Watermark.spell(value))
                        + " have changed since the last run, and the new ones cannot be told from those that were copied: "
                        + (tooMany ? "a cursor remembers at most " + most : "a column was dropped or changed its type"),
                ANEW + ", and with --key or a finer watermark");
    }
}
