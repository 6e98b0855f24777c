package dev.firth.rows.iceberg;

import dev.firth.formats.iceberg.IcebergErrors;
import dev.firth.rows.ColumnType;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import org.jspecify.annotations.Nullable;

/** The errors of this package. */
final class LoadErrors {
    private LoadErrors() {}

    static FirthException heldByCatalog(Location root, Location file) {
        return new FirthException(
                ErrorCode.READ_ONLY,
                root + " belongs to a catalog, which named " + file.name() + " and would not see a commit made here",
                "Give the table's name as the sink, as in db.schema.table. For another catalog than Firth's, first"
                        + " create a database that is linked to it and allows writes");
    }

    static FirthException mirror(String table, String delta) {
        return new FirthException(
                ErrorCode.READ_ONLY,
                table + " is a mirror of a Delta table",
                "Copy into the Delta table, " + delta + ", and the mirror will follow");
    }

    static FirthException compressedMetadata(Location root) {
        return new FirthException(
                ErrorCode.UNSUPPORTED_FEATURE,
                root + " compresses its metadata files, so two writers could each make the same version",
                "Set its property write.metadata.compression-codec to none, or register it in a catalog");
    }

    static FirthException moved(Location root, String location) {
        return new FirthException(
                ErrorCode.INVALID_LOCATION,
                "The metadata in " + root + " is that of a table at " + location,
                "Write to the table there, or copy its rows to a new table");
    }

    static FirthException occupied(Location root) {
        return new FirthException(
                ErrorCode.WRONG_FORMAT,
                root + " holds files that are no Iceberg table",
                "Give a new or empty folder for the table");
    }

    static FirthException unwritable(String reason) {
        return new FirthException(
                ErrorCode.UNSUPPORTED_FEATURE,
                "Firth cannot write to this table, which " + reason,
                "Write to it with another engine");
    }

    static FirthException usage(String problem, String hint) {
        return new FirthException(ErrorCode.USAGE, problem, hint);
    }

    static FirthException noType(String column, ColumnType type, String cast) {
        return new FirthException(
                ErrorCode.UNSUPPORTED_SCHEMA,
                "Iceberg has no type for the column " + column + ", which is " + type,
                "Try --cast '" + column + "=" + cast + "'");
    }

    static FirthException badDefinition(String table, RuntimeException cause) {
        return new FirthException(
                ErrorCode.UNSUPPORTED_SCHEMA,
                "Iceberg refuses this definition of " + table + ": " + cause.getMessage(),
                "Change the columns, the partitions or the properties that it names",
                cause);
    }

    static FirthException needsVersion3(String column) {
        return new FirthException(
                ErrorCode.NEEDS_FORMAT_VERSION,
                "The column " + column + " has a variant or nanoseconds, which need Iceberg's format version 3",
                "Give --write format-version=3 if all the sink's readers know that version, or try --cast '" + column
                        + "=string'");
    }

    static FirthException unfilled(String column) {
        return new FirthException(
                ErrorCode.SCHEMA_DRIFT,
                "The sink's column " + column + " is required and has no default, and new rows have no value for it",
                "Map a column to it, or add one with a constant");
    }

    static FirthException misfit(String column, String objection) {
        return new FirthException(
                ErrorCode.QUERY_REFUSED,
                "The column " + column + " cannot be written with a value that " + objection,
                "Give it another value, or change the column");
    }

    static FirthException changed(String table, String how) {
        return new FirthException(
                ErrorCode.SINK_CHANGED,
                "During the load, " + how + " of " + table,
                "Nothing was written. Run it again");
    }

    /** Iceberg's library wraps what the store throws, and has its own errors for files that it cannot read. */
    static FirthException ofLibrary(String table, RuntimeException failure) {
        FirthException known = FirthException.of(failure);
        return known.code() == ErrorCode.INTERNAL ? IcebergErrors.unreadable(table, failure) : known;
    }

    static FirthException contended(String table) {
        return new FirthException(
                ErrorCode.PUBLISH_CONTENDED,
                "Other writers kept committing to " + table + " first",
                "Nothing was written. Run it again");
    }

    static FirthException inDoubt(String table, @Nullable Throwable cause) {
        return new FirthException(
                ErrorCode.PUBLISH_UNKNOWN,
                "The commit to " + table + " may or may not have landed",
                "Look at the table before you run an append again. A load that keeps a cursor can simply be run again",
                cause);
    }

    static FirthException damagedCursor(String table, String property) {
        return new FirthException(
                ErrorCode.STATE_UNUSABLE,
                "The cursor " + property + " of " + table + " is not as Firth wrote it",
                "Remove that table property, and copy everything again with --mode overwrite");
    }

    static FirthException newerCursor(String table, String property) {
        return new FirthException(
                ErrorCode.STATE_UNUSABLE,
                "The cursor " + property + " of " + table + " was written by a newer Firth",
                "Upgrade Firth");
    }
}
