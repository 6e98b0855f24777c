package dev.firth.formats.delta;

import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;

/** The errors of writing a log. */
final class WriteErrors {
    private WriteErrors() {}

    static FirthException unsupported(Location table, String what, String wayOut) {
        return new FirthException(
                ErrorCode.UNSUPPORTED_FEATURE, "Firth cannot write to " + table + ": it " + what, wayOut);
    }

    static FirthException conflict(Location table, long version, String what) {
        return new FirthException(
                ErrorCode.SINK_CHANGED,
                "While Firth was writing to " + table + ", version " + version + " " + what,
                "Nothing was committed. Run it again");
    }

    static FirthException zoneUnknown(Location table, String column, String text) {
        return new FirthException(
                ErrorCode.AMBIGUOUS_TEXT,
                "The partition column " + column + " of " + table + " has timestamps with no zone, such as " + text
                        + ", and a metadata tree stores instants",
                "Name the zone in which their writer ran, as with --partition-zone or --write partitionZone=UTC");
    }

    static FirthException contended(Location table, int attempts) {
        return new FirthException(
                ErrorCode.PUBLISH_CONTENDED,
                "Other writers of " + table + " came first " + attempts + " times in a row",
                "Nothing was committed. Run it again when the table is less busy");
    }

    static FirthException inDoubt(Location table, long version, FirthException cause) {
        return new FirthException(
                ErrorCode.PUBLISH_UNKNOWN,
                "Version " + version + " of " + table + " may or may not have been committed: " + cause.getMessage(),
                "Look at the table's history before you repeat an append. An incremental copy can simply be run again",
                cause);
    }
}
