package dev.firth.rows.lake;

import dev.firth.formats.iceberg.IcebergErrors;
import dev.firth.rows.Pin;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import java.util.function.Supplier;

/** Turns what Iceberg's library throws, while it reads one table at one pin, into Firth's errors. */
record IcebergFaults(Location table, Pin pin) {
    <T> T guard(Supplier<T> call) {
        try {
            return call.get();
        } catch (RuntimeException e) {
            Throwable missing = IcebergErrors.missing(e);
            if (missing != null) {
                throw gone(String.valueOf(missing.getMessage()).replace(" does not exist", ""), e);
            }
            throw IcebergErrors.unreadable(table + " at " + pin, e);
        }
    }

    FirthException gone(Object file, Throwable cause) {
        return LakeErrors.fileGone(table, pin, file, cause);
    }
}
