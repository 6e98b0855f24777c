package dev.firth.rows.files;

import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.io.IOException;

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

    static String shown(Object value) {
        String text = value.toString();
        return "the value " + (text.length() > 60 ? text.substring(0, 60) + "..." : text);
    }
}
