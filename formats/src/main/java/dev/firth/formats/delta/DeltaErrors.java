package dev.firth.formats.delta;

import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import org.jspecify.annotations.Nullable;

/** The errors of this package. */
final class DeltaErrors {
    private DeltaErrors() {}

    static FirthException notATable(Location table) {
        return new FirthException(
                ErrorCode.NOT_A_DELTA_TABLE,
                table + " is not a Delta table: it has no commit or checkpoint in _delta_log",
                "Give the folder that holds _delta_log");
    }

    static FirthException versionNotYetWritten(Location table, long version, long latest) {
        return new FirthException(
                ErrorCode.PIN_UNAVAILABLE,
                "Version " + version + " of " + table + " does not exist: the latest is " + latest,
                "Pin version " + latest + " or an earlier one");
    }

    static FirthException versionCleaned(Location table, long version, long earliest) {
        return new FirthException(
                ErrorCode.PIN_UNAVAILABLE,
                "Version " + version + " of " + table + " has been cleaned from the log: the earliest left is "
                        + earliest,
                "Pin version " + earliest + " or a later one, or keep the log longer with delta.logRetentionDuration");
    }

    static FirthException commitMissing(Location table, long version) {
        return new FirthException(
                ErrorCode.CORRUPT_LOG,
                "The commit of version " + version + " is missing from the log of " + table
                        + ", and no checkpoint covers it",
                restoreCommit(version));
    }

    static FirthException commitCorrupt(Location file, long version, String problem, @Nullable Throwable cause) {
        return new FirthException(
                ErrorCode.CORRUPT_LOG,
                "The commit of version " + version + " is corrupt: " + problem + " (" + file + ")",
                restoreCommit(version),
                cause);
    }

    static FirthException checkpointCorrupt(Location file, long version, String problem, @Nullable Throwable cause) {
        return new FirthException(
                ErrorCode.CORRUPT_LOG,
                "The checkpoint of version " + version + " is corrupt: " + problem + " (" + file + ")",
                "Restore the checkpoint from a backup. If the commits before it still exist, deleting it is enough",
                cause);
    }

    static FirthException changesLost(Location table, long version, FirthException cause) {
        return new FirthException(
                ErrorCode.CORRUPT_LOG,
                "Version " + version + " of " + table
                        + " tells its changes only by its tree, and they can no longer be found. " + cause.getMessage(),
                "Read a later version whole",
                cause);
    }

    static boolean isChangesLost(FirthException e) {
        return e.code() == ErrorCode.CORRUPT_LOG
                && e.getCause() instanceof FirthException cause
                && (cause.code() == ErrorCode.PIN_UNAVAILABLE || cause.code() == ErrorCode.MISSING_FILE);
    }

    static FirthException stateInvalid(Location table, long version, String problem) {
        return new FirthException(
                ErrorCode.CORRUPT_LOG,
                "Version " + version + " of " + table + " is invalid: " + problem,
                "Restore the table's log from a backup"
                        + (version > 0 ? ", or pin an earlier version, as with --at" : ""));
    }

    static FirthException unsupported(Location table, long version, String what, String wayOut) {
        return new FirthException(
                ErrorCode.UNSUPPORTED_FEATURE, "Version " + version + " of " + table + " " + what, wayOut);
    }

    static FirthException vectorMissing(Location file, Location data, long version, Throwable cause) {
        return new FirthException(
                ErrorCode.MISSING_FILE,
                "Version " + version + " needs the deletion vector " + file + " of " + data.name()
                        + ", which no longer exists",
                "Restore the file. If VACUUM removed it, pin a newer version",
                cause);
    }

    static FirthException vectorCorrupt(String where, Location data, long version, String problem) {
        return new FirthException(
                ErrorCode.CORRUPT_FILE,
                "Version " + version + " has a corrupt deletion vector for " + data.name() + ": " + problem + " ("
                        + where + ")",
                "Restore the vector from a backup, or RESTORE the table to an earlier version");
    }

    private static String restoreCommit(long version) {
        return "Restore the commit file from a backup"
                + (version > 0 ? ", or stop before it with a pin such as --at " + (version - 1) : "");
    }
}
