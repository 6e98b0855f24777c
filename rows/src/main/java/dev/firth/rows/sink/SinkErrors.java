package dev.firth.rows.sink;

import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import java.io.IOException;
import java.nio.file.Path;

/** The errors of this package. */
public final class SinkErrors {
    private SinkErrors() {}

    public static FirthException nothingToRemove(String row) {
        return new FirthException(
                ErrorCode.SINK_CHANGED,
                "The source deleted a row that the sink does not have: "
                        + (row.length() > 300 ? row.substring(0, 300) + "..." : row),
                "Give --key, so that rows are found by it, or copy everything again with --mode overwrite");
    }

    static FirthException unknownFormat(Location file) {
        return new FirthException(
                ErrorCode.USAGE,
                "The name " + file + " does not tell which format to write",
                "End it in .parquet or .csv");
    }

    static FirthException folder(Location file) {
        return new FirthException(ErrorCode.USAGE, file + " is a folder", "Name a file to write");
    }

    static FirthException noColumns(Location file) {
        return new FirthException(
                ErrorCode.UNSUPPORTED_SCHEMA, "There are no columns to write to " + file, "Keep at least one");
    }

    static FirthException unwritable(String column, String problem) {
        return new FirthException(
                ErrorCode.UNSUPPORTED_SCHEMA,
                "The column " + column + " " + problem,
                "Leave it out, or change it in the source");
    }

    static FirthException draftFailed(Location file, Path drafts, IOException cause) {
        return new FirthException(
                ErrorCode.STORAGE_FAILED,
                "Cannot write the draft of " + file + " in " + drafts + ": " + cause,
                "Make room there, or choose another folder with FIRTH_OPTS=-Djava.io.tmpdir=DIR",
                cause);
    }
}
