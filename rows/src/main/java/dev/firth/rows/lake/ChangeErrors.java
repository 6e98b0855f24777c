package dev.firth.rows.lake;

import dev.firth.rows.Changing;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import org.jspecify.annotations.Nullable;

/** The errors of reading a table's changes. */
final class ChangeErrors {
    private ChangeErrors() {}

    static FirthException unavailable(Location table, String reason) {
        return unavailable(table, reason, null);
    }

    static FirthException unavailable(Location table, String reason, @Nullable Throwable cause) {
        return new FirthException(
                ErrorCode.CHANGES_UNAVAILABLE,
                "The changes of " + table + " since the last run cannot be read: " + reason,
                Changing.LOAD_ANEW + ". To keep it from happening, copy more often than the table's history is cleaned",
                cause);
    }

    static FirthException otherTable(Location table) {
        return new FirthException(
                ErrorCode.CHANGES_UNAVAILABLE,
                table + " is not the table that the last run read: it was replaced, or its history was rewritten",
                Changing.LOAD_ANEW);
    }

    /** A failure to read something from the past, as what it means for the changes. */
    static FirthException explain(Location table, FirthException failure) {
        String message = failure.getMessage();
        boolean lost = failure.code() == ErrorCode.MISSING_FILE
                || failure.code() == ErrorCode.PIN_UNAVAILABLE
                || (failure.code() == ErrorCode.CORRUPT_FILE && message.contains(LakeErrors.UNREADABLE_AS));
        return lost ? unavailable(table, message.replaceFirst("^.* needs ", "they need "), failure) : failure;
    }

    static FirthException valuesChanged(Location table, String column, String what) {
        return new FirthException(
                ErrorCode.SCHEMA_DRIFT,
                "The column " + column + " of " + table + " " + what
                        + " since the last run, which changes rows that were already copied",
                Changing.LOAD_ANEW + ", or leave the column out");
    }

    static FirthException unknownChange(Location file, @Nullable Object type) {
        return LakeErrors.contradicts(file, "a row has the _change_type " + type);
    }
}
