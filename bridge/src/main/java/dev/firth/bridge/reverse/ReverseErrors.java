package dev.firth.bridge.reverse;

import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;

/** The errors of this package. */
final class ReverseErrors {
    static final String REWRITE = "Rewrite the table's old files, as with Spark's rewrite_data_files and rewrite-all";

    private ReverseErrors() {}

    static FirthException column(String path, String problem, String wayOut) {
        return new FirthException(ErrorCode.UNSUPPORTED_SCHEMA, "The column " + path + " " + problem, wayOut);
    }

    static FirthException file(Location file, String problem, String wayOut) {
        return new FirthException(ErrorCode.UNSUPPORTED_FEATURE, "The file " + file + " " + problem, wayOut);
    }

    static FirthException contradicts(Location file, String problem) {
        return new FirthException(
                ErrorCode.CORRUPT_FILE,
                "The file " + file + " contradicts its table: " + problem,
                "Restore the file, or remove it from the table");
    }

    static FirthException listedTwice(String file) {
        return new FirthException(
                ErrorCode.UNSUPPORTED_FEATURE,
                "The table lists " + file + " twice, and a Delta log can list a file only once",
                "Remove or rewrite the file, and sync with --rebuild");
    }

    static FirthException gone(Location table, Throwable cause) {
        return new FirthException(
                ErrorCode.MISSING_FILE,
                "A file that the sync of " + table + " needs is gone: " + cause.getMessage(),
                "If the table's snapshots were expired meanwhile, run again. Otherwise restore the file",
                cause);
    }

    static FirthException notIceberg(Location address) {
        return new FirthException(
                ErrorCode.NOT_A_TABLE,
                address + " is no Iceberg table",
                "Give the folder that holds its metadata folder, or a *.metadata.json file");
    }

    static FirthException isMirror(Location address, String source) {
        return new FirthException(
                ErrorCode.WRONG_FORMAT,
                address + " is a mirror of the Delta table " + source,
                "Read or sync that table itself");
    }

    static FirthException badRoot(Location root, String reason) {
        return new FirthException(
                ErrorCode.INVALID_LOCATION,
                "The Delta log cannot have its root at " + root + ": " + reason,
                "Leave out --to, or give an empty folder outside the table");
    }

    static FirthException foreignTable(Location root) {
        return new FirthException(
                ErrorCode.NOT_A_MIRROR,
                root + " holds a Delta table that firth sync did not write",
                "Give another root with --to");
    }

    static FirthException damaged(Location root, String problem) {
        return new FirthException(
                ErrorCode.MIRROR_DAMAGED,
                "The Delta log at " + root + " " + problem,
                "Run again with --rebuild, which makes its next version from the table alone");
    }

    static FirthException unreadable(Location root, FirthException cause) {
        return new FirthException(
                ErrorCode.MIRROR_DAMAGED,
                "The Delta log at " + root + " cannot be read. " + cause.getMessage(),
                "If firth sync wrote that folder, delete it and run again",
                cause);
    }

    static FirthException newer(Location root, long version) {
        return new FirthException(
                ErrorCode.UNSUPPORTED_FEATURE,
                "The Delta log at " + root + " keeps its progress in version " + version + " of the format",
                "Use a newer Firth");
    }

    static FirthException replaced(Location table, Location root) {
        return new FirthException(
                ErrorCode.TABLE_REPLACED,
                "The Delta log at " + root + " follows another table than the one at " + table,
                "Run again with --rebuild to follow this one, or give another root with --to");
    }

    static FirthException ahead(Location root, String wanted) {
        return new FirthException(
                ErrorCode.PIN_UNAVAILABLE,
                "The Delta log at " + root + " is already past " + wanted,
                "Add --rebuild to take it back there, or give another root with --to");
    }

    static FirthException noPin(Location table, String pin, String kinds) {
        return new FirthException(ErrorCode.PIN_UNAVAILABLE, table + " has no " + pin, "Give --at " + kinds);
    }

    static FirthException inDoubt(Location commit, FirthException cause) {
        return new FirthException(
                ErrorCode.PUBLISH_UNKNOWN,
                "Cannot tell whether " + commit + " was written: " + cause.getMessage(),
                "The log is whole either way. Run again",
                cause);
    }

    static FirthException contended(Location root) {
        return new FirthException(
                ErrorCode.PUBLISH_CONTENDED,
                "Other syncs keep committing first to the Delta log at " + root,
                "They keep it fresh. Run fewer at once");
    }
}
