package dev.firth.rows.files;

import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The errors of this package. */
final class FileErrors {
    private FileErrors() {}

    static FirthException unwritable(String column, String problem) {
        return new FirthException(
                ErrorCode.UNSUPPORTED_SCHEMA,
                "The column " + column + " " + problem,
                "Leave it out, or change it in the source");
    }

    static FirthException misfit(String column, Object type, String value) {
        return new FirthException(
                ErrorCode.UNSUPPORTED_SCHEMA,
                "The column " + column + " has " + value + ", which Parquet cannot hold as " + type,
                "Write a .csv file, which takes any value, or leave the column out");
    }

    static FirthException required(String column) {
        return new FirthException(
                ErrorCode.BAD_ROW,
                "The field " + column + " is required, and a row has NULL for it",
                "Give it a value in the source, or make it optional in the sink");
    }

    static FirthException hugeRow() {
        return new FirthException(
                ErrorCode.LIMIT_EXCEEDED, "A row takes more than 2 GB to write", "Leave its largest column out");
    }

    static FirthException scratchFailed(IOException cause) {
        return new FirthException(
                ErrorCode.STORAGE_FAILED,
                "Files cannot be drafted in " + System.getProperty("java.io.tmpdir") + ": " + cause,
                "Make room there, or name another folder with FIRTH_OPTS=-Djava.io.tmpdir=DIR",
                cause);
    }

    static FirthException usage(String problem, String hint) {
        return new FirthException(ErrorCode.USAGE, problem, hint);
    }

    static FirthException unlike(Location file, String problem, @Nullable Throwable cause) {
        return new FirthException(
                ErrorCode.WRONG_FORMAT,
                "Rows cannot be appended, since " + file + " " + problem,
                "Give the settings that it was written with as --write KEY=VALUE, or replace it with --mode overwrite",
                cause);
    }

    static FirthException decimalCommas(Location file, String column) {
        return new FirthException(
                ErrorCode.WRONG_FORMAT,
                "Rows cannot be appended, since the numbers in the column " + column + " of " + file
                        + " have a decimal comma, and Firth writes a point",
                "Write to another file. Text that has commas too keeps them with --cast " + column + "=string");
    }

    static FirthException changed(Location sink, String how) {
        return new FirthException(
                ErrorCode.SINK_CHANGED, "Nothing was written to " + sink + ", since " + how, "Run the copy again");
    }

    static FirthException unfinished(Location sink, FirthException cause) {
        return new FirthException(
                ErrorCode.PUBLISH_UNKNOWN,
                "The copy to " + sink + " failed while it was being published: " + cause.getMessage(),
                "Run it again, which first completes or undoes this one",
                cause);
    }

    static FirthException halfPublished(Location folder) {
        return new FirthException(
                ErrorCode.SOURCE_CHANGED,
                "A copy to " + folder + " has published only some of its files",
                "Wait for it. If it was stopped, run it again, which completes it");
    }

    static FirthException damaged(Location file, String problem, @Nullable Throwable cause) {
        return new FirthException(
                ErrorCode.CORRUPT_FILE,
                "The sink's record " + file + " " + problem,
                "Restore it, or delete " + file.parent() + " and copy everything again with --mode overwrite",
                cause);
    }

    static String shown(Object value) {
        String text = value.toString();
        return "the value " + (text.length() > 60 ? text.substring(0, 60) + "..." : text);
    }
}
