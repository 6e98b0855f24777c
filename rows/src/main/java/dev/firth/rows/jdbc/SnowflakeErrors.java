package dev.firth.rows.jdbc;

import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.io.IOException;

/** The errors of copies to and from Snowflake. */
final class SnowflakeErrors {
    private static final String START_AGAIN =
            "Copy everything once with --incremental --mode overwrite, which starts a new cursor";

    private SnowflakeErrors() {}

    static FirthException usage(String problem, String hint) {
        return new FirthException(ErrorCode.USAGE, problem, hint);
    }

    static FirthException unwritable(String column, String problem, String hint) {
        return new FirthException(ErrorCode.UNSUPPORTED_SCHEMA, "The column " + column + " " + problem, hint);
    }

    static FirthException noSchema(String written) {
        return new FirthException(
                ErrorCode.NOT_A_TABLE,
                "Snowflake shows no database and schema for " + written + ", or several that differ in case",
                "Create the schema, grant the role its use, or put its exact name in double quotes");
    }

    static FirthException unreachable(FirthException failure) {
        return new FirthException(
                failure.code(),
                String.valueOf(failure.getMessage()),
                failure.hint() + ". To see a plan without connecting, give --dry-run --snowflake offline=true",
                failure);
    }

    static FirthException overtaken(String table) {
        return new FirthException(
                ErrorCode.SINK_CHANGED,
                "Another run has loaded or replaced " + table + " meanwhile, so this one has added no row",
                "Run again");
    }

    static FirthException redefined(String table, String column, String type) {
        return new FirthException(
                ErrorCode.SCHEMA_DRIFT,
                "The script has made " + column + " of " + table + " a " + type + ", which the copy did not plan for",
                "Run again, now that the table has its new definition");
    }

    static FirthException unknown(String table, FirthException cause) {
        return new FirthException(
                ErrorCode.PUBLISH_UNKNOWN,
                "The load of " + table + " may or may not be committed. " + cause.getMessage(),
                "An incremental copy, or one that replaces the rows, can run again. Before any other, look at the table",
                cause);
    }

    static FirthException miscounted(String problem) {
        return new FirthException(
                ErrorCode.DATABASE_FAILED,
                problem + ", so nothing was committed",
                "Run again. If it repeats, give --snowflake route=staged and no stage of your own");
    }

    static FirthException newer(String what, Object version) {
        return new FirthException(
                ErrorCode.STATE_UNUSABLE,
                what + " has the version " + version + ", which a newer Firth wrote",
                "Upgrade Firth");
    }

    static FirthException noChanges(String table, String reason, String remedy) {
        return new FirthException(
                ErrorCode.CHANGES_UNAVAILABLE, "Snowflake cannot tell the changes of " + table + ": " + reason, remedy);
    }

    static FirthException changesLost(String table, String reason) {
        return noChanges(table, reason, START_AGAIN);
    }

    static FirthException localFile(IOException cause) {
        return new FirthException(
                ErrorCode.STORAGE_FAILED,
                "Cannot keep a staged file in the folder for temporary files: " + cause,
                "Make room there, or choose another folder with FIRTH_OPTS=-Djava.io.tmpdir=DIR",
                cause);
    }
}
