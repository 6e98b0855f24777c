package dev.firth.rows.lake;

import dev.firth.rows.ColumnType;
import dev.firth.rows.Pin;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import org.jspecify.annotations.Nullable;

/** The errors of this package. */
final class LakeErrors {
    static final String UNREADABLE_AS = ", which cannot be read as ";

    private LakeErrors() {}

    static FirthException unwritable(String reason) {
        return new FirthException(
                ErrorCode.UNSUPPORTED_FEATURE,
                "Firth cannot write to this table, which " + reason,
                "Write to it with another engine");
    }

    static FirthException badPin(String pin, String expected) {
        return new FirthException(ErrorCode.USAGE, "The pin '" + pin + "' is no " + expected, "Give a " + expected);
    }

    static FirthException noSnapshot(Location table, String pin, String hint) {
        return new FirthException(
                ErrorCode.PIN_UNAVAILABLE,
                table + " has no snapshot " + pin + ": it has expired, or never existed",
                hint);
    }

    static FirthException fileGone(Location table, Pin pin, Object file, @Nullable Throwable cause) {
        return new FirthException(
                ErrorCode.MISSING_FILE,
                table + " at " + pin + " needs " + file + ", which no longer exists",
                "If VACUUM or snapshot expiry removed it, pin a newer version. Otherwise restore the file",
                cause);
    }

    static FirthException wrongType(Location file, String path, Object stored, ColumnType type, boolean iceberg) {
        return new FirthException(
                ErrorCode.CORRUPT_FILE,
                file + " stores " + path + " as " + stored + UNREADABLE_AS + type
                        + (iceberg ? " by Iceberg's rules" : ""),
                "Leave the column out, or rewrite the file. For a mirror, firth sync --mend --check-footers does that");
    }

    static FirthException badValue(Location file, String path, RuntimeException cause) {
        return new FirthException(
                ErrorCode.CORRUPT_FILE,
                file + " holds a value of " + path + " that its type cannot have",
                "Leave the column out, or rewrite the file",
                cause);
    }

    static FirthException contradicts(Location file, String problem) {
        return new FirthException(
                ErrorCode.CORRUPT_FILE,
                file + " contradicts its table: " + problem,
                "Restore the file and the table's metadata from a backup");
    }

    static FirthException noFieldIds(Location file) {
        return new FirthException(
                ErrorCode.UNSUPPORTED_SCHEMA,
                file
                        + " has no field IDs, and its table has nothing else to find columns by, so readers disagree on it",
                "Give an Iceberg table the property schema.name-mapping.default, or rewrite the file");
    }

    static FirthException positionTooHigh(Location file, long position) {
        return new FirthException(
                ErrorCode.LIMIT_EXCEEDED,
                "Row " + position + " of " + file + " is deleted, and Firth applies deletes to the first 2^31 - 1 rows",
                "Rewrite the file as smaller ones");
    }

    static FirthException badPartitionValue(Location file, TableField field, @Nullable String text, ErrorCode code) {
        return new FirthException(
                code,
                file + " has the partition value '" + text + "', which is no " + field.type() + ", for column "
                        + field.name(),
                "Correct the value, or leave the column out");
    }

    static FirthException unsupportedFormat(Location file, Object format) {
        return new FirthException(
                ErrorCode.UNSUPPORTED_FEATURE,
                file + " is in the format " + format + ", and Firth reads Iceberg's Parquet and Avro files",
                "Rewrite the table as Parquet, or compare it through an engine such as Trino");
    }

    static FirthException typesClash(String column, ColumnType earlier, ColumnType later, Location file) {
        return new FirthException(
                ErrorCode.UNSUPPORTED_SCHEMA,
                "The column " + column + " is " + later + " in " + file + " and " + earlier + " in the files before it",
                "Give a folder whose files belong to one table");
    }

    static FirthException repeatedColumn(Location file, String column) {
        return new FirthException(
                ErrorCode.UNSUPPORTED_SCHEMA,
                file + " has two columns named " + column,
                "Rewrite the file with a name for each");
    }
}
