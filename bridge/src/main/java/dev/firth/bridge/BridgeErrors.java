package dev.firth.bridge;

import dev.firth.formats.delta.AddFile;
import dev.firth.formats.delta.TableState;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import org.jspecify.annotations.Nullable;

/** The errors of this module. */
final class BridgeErrors {
    private BridgeErrors() {}

    static FirthException usage(String message, String hint) {
        return new FirthException(ErrorCode.USAGE, message, hint);
    }

    static FirthException badRoot(Location root, String problem) {
        return new FirthException(
                ErrorCode.INVALID_LOCATION,
                "The mirror cannot go to " + root + ": " + problem,
                "With --to, name a folder outside the table, or one inside it whose name starts with an underscore");
    }

    static FirthException notAMirror(Location root) {
        return new FirthException(
                ErrorCode.NOT_A_MIRROR,
                root + " holds an Iceberg table that is not a mirror made by Firth",
                "Name another folder with --to");
    }

    static FirthException notIceberg(Location address) {
        return new FirthException(
                ErrorCode.INVALID_LOCATION,
                address + " is not an Iceberg table: it has no metadata/vN.metadata.json",
                "For a table that a catalog keeps, give its current *.metadata.json");
    }

    static FirthException newerMirror(Location root, String version) {
        return new FirthException(
                ErrorCode.UNSUPPORTED_FEATURE,
                "The mirror at " + root + " was made by translator version " + version
                        + ", which is newer than this one",
                "Use a newer Firth");
    }

    static FirthException newerRecord(TableState state, String name, long version) {
        return new FirthException(
                ErrorCode.UNSUPPORTED_FEATURE,
                of(state) + " has " + name + " in the format " + version + ", which is newer than this Firth's",
                "Use a newer Firth");
    }

    static FirthException foreignCommit(Location metadata) {
        return new FirthException(
                ErrorCode.MIRROR_DAMAGED,
                "Another program has committed to the mirror, in " + metadata,
                "A mirror is read-only: write to the Delta table. --rebuild makes the mirror anew and drops that commit");
    }

    static FirthException replaced(Location table, Location root, String evidence) {
        return new FirthException(
                ErrorCode.TABLE_REPLACED,
                table + " is not the table that the mirror at " + root + " was made from: " + evidence,
                "Run again with --rebuild to mirror this table in its place, or name another folder with --to");
    }

    static FirthException behindMirror(Location root, long wanted, long mirrored) {
        return usage(
                "The mirror at " + root + " is already at version " + mirrored + ", past version " + wanted,
                "Time travel in the mirror, name another folder with --to, or go back with --rebuild");
    }

    static FirthException downgrade(Location root, int current, int wanted) {
        return usage(
                "The mirror at " + root + " has format version " + current + ", and Iceberg does not go back to "
                        + wanted,
                "Add --rebuild to make it anew, or name another folder with --to");
    }

    static FirthException needsVersionThree(TableState state, String column, String type) {
        return new FirthException(
                ErrorCode.NEEDS_FORMAT_VERSION,
                of(state) + " has the " + type + " column " + column + ", which Iceberg format version 2 cannot hold",
                "Run with --format-version 3, once the mirror's readers support it");
    }

    static FirthException unsupportedSchema(TableState state, String problem) {
        return new FirthException(
                ErrorCode.UNSUPPORTED_SCHEMA,
                of(state) + " cannot be mirrored: " + problem,
                "Drop, rename or retype the column in the Delta table");
    }

    static FirthException invalidLog(TableState state, String problem) {
        return new FirthException(
                ErrorCode.CORRUPT_LOG,
                of(state) + " is invalid: " + problem,
                "Repair or RESTORE the Delta table, or stop at an earlier version with --at");
    }

    static FirthException badPartitionValue(TableState state, AddFile file, Column column, String text) {
        return invalidLog(
                state,
                file.location() + " has the partition value '" + text + "', which is no "
                        + column.delta().type() + ", for column " + column.path());
    }

    static FirthException dataFileMissing(TableState state, Object file, @Nullable Throwable cause) {
        return new FirthException(
                ErrorCode.MISSING_FILE,
                of(state) + " needs " + file + ", which no longer exists",
                "If VACUUM removed it, sync a newer version. Otherwise restore the file",
                cause);
    }

    static FirthException dataFileCorrupt(TableState state, FirthException cause) {
        return new FirthException(cause.code(), of(state) + ": " + cause.getMessage(), cause.hint(), cause);
    }

    static FirthException refused(TableState state, Finding finding) {
        String message = of(state) + " cannot be shared as it is. " + finding.describe();
        if (finding.check().remedy() == Check.Remedy.MEND) {
            return new FirthException(
                    ErrorCode.NEEDS_MEND,
                    message,
                    "Run with --mend to rewrite just such files into the mirror, or rewrite them in the Delta table");
        } else if (!finding.check().binds(Reader.NONE)) {
            return new FirthException(
                    ErrorCode.UNSUPPORTED_SCHEMA,
                    message,
                    "No rewrite helps. Use --reader none with another reader, or if null and empty mean the same to you");
        }
        return new FirthException(
                ErrorCode.CORRUPT_FILE,
                message,
                "Delta's own readers fail on this file too. Rewrite it, or remove it from the table");
    }

    static FirthException noView(Location file, long version, FirthException cause) {
        return new FirthException(
                ErrorCode.UNSUPPORTED_FEATURE,
                file + " is a mirror in format version 4, which no engine reads, and a version 3 view of Delta version "
                        + version + " cannot be had: " + cause.getMessage(),
                "Link the Delta table itself. A view needs a volume that allows writes and reaches that table",
                cause);
    }

    static FirthException contended(Location root) {
        return new FirthException(
                ErrorCode.PUBLISH_CONTENDED,
                "Other syncs kept publishing to " + root + " first",
                "The mirror is whole. Run again, or run fewer syncs of this table at once");
    }

    static FirthException interrupted(InterruptedException cause) {
        return new FirthException(ErrorCode.INTERRUPTED, "The sync was interrupted", "Run again", cause);
    }

    private static String of(TableState state) {
        return "Version " + state.version() + " of " + state.table();
    }
}
