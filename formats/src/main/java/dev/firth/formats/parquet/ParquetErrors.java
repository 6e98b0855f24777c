package dev.firth.formats.parquet;

import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import org.jspecify.annotations.Nullable;

/** The errors of this package. */
final class ParquetErrors {
    private ParquetErrors() {}

    static FirthException corrupt(Location file, String problem, @Nullable Throwable cause) {
        return new FirthException(
                ErrorCode.CORRUPT_FILE,
                file + " is not a readable Parquet file: " + problem,
                "Restore the file from a backup, or remove it from the table",
                cause);
    }

    /** Storage errors pass through, since the library wraps what a page reader throws. */
    static FirthException undecodable(Location file, Exception failure) {
        FirthException known = FirthException.among(failure);
        return known != null ? known : corrupt(file, "its content does not decode", failure);
    }

    static FirthException unsupported(Location file, String what) {
        return new FirthException(
                ErrorCode.UNSUPPORTED_FEATURE,
                file + " uses " + what + ", which Firth cannot read",
                "Have the table's owner rewrite the file without it");
    }
}
