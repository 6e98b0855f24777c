package dev.firth.rows.jdbc;

import dev.firth.rows.Column;
import dev.firth.rows.sink.SinkColumn;
import dev.firth.rows.sink.WriteOptions;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The errors of loads into databases. */
final class LoadErrors {
    /** MySQL's number for it, which is no state of any engine. */
    static final String LOCK_TIMEOUT = "1205";

    private LoadErrors() {}

    static void requireNoOptions(WriteOptions options) {
        String option = options.format() != null
                ? "a format"
                : !options.settings().isEmpty()
                        ? "the setting "
                                + options.settings().keySet().iterator().next()
                        : !options.partitionBy().isEmpty()
                                ? "partitioning"
                                : options.merge() ? "merging files" : options.fileBytes() > 0 ? "a file size" : null;
        if (option != null) {
            throw new FirthException(
                    ErrorCode.USAGE, "A database's table does not take " + option, "Leave that option out");
        }
    }

    static FirthException noTableNamed(String connection) {
        return new FirthException(
                ErrorCode.USAGE,
                "conn:" + connection + " names no table to write",
                "Write conn:" + connection + "/schema.table");
    }

    static FirthException noSchema(String written) {
        return new FirthException(
                ErrorCode.NOT_A_TABLE,
                "The database has no schema in which to create " + written,
                "Create the schema, or name one that exists");
    }

    static FirthException notWritable(String table, String what) {
        return new FirthException(
                ErrorCode.UNSUPPORTED_FEATURE,
                table + " is " + what + ", which Firth does not write",
                "Name a plain table");
    }

    static FirthException unsupported(String problem, String hint) {
        return new FirthException(ErrorCode.UNSUPPORTED_FEATURE, problem, hint);
    }

    static FirthException noTransactions(String product) {
        return unsupported(
                product + " has no transaction in which Firth could load a table whole or not at all",
                "Write the table by its path or its catalog, or write files and load those");
    }

    static FirthException badName(String name, String problem) {
        return new FirthException(
                ErrorCode.UNSUPPORTED_SCHEMA, "The name " + name + " " + problem, "Choose another name for the sink");
    }

    static FirthException noType(String product, Column column) {
        return new FirthException(
                ErrorCode.UNSUPPORTED_SCHEMA,
                product + " has no type that holds the column " + column.name() + ", of type " + column.type(),
                "Try --cast " + column.name() + "=string, or create the table first");
    }

    static FirthException unfillable(String table, String column, String what) {
        return new FirthException(
                ErrorCode.UNSUPPORTED_SCHEMA,
                "The column " + column + " of " + table + " is " + what + ", so a load cannot fill it",
                "Leave it out of the copy");
    }

    static FirthException otherType(String table, SinkColumn planned, String found) {
        return new FirthException(
                ErrorCode.SCHEMA_DRIFT,
                "The column " + planned.name() + " of " + table + " is now " + found
                        + ", but the rows were prepared as " + planned.type(),
                "Run again. If the script defines the table, run it before the copy");
    }

    static FirthException misfit(String table, String column, String objection) {
        return new FirthException(
                ErrorCode.BAD_ROW,
                "A value for the column " + column + " of " + table + " " + objection,
                "Correct the value, or change the column's type");
    }

    static FirthException dependedOn(String table, List<String> dependants) {
        return new FirthException(
                ErrorCode.IN_USE,
                table + " cannot be recreated, because of " + String.join(", ", dependants),
                "Use --mode overwrite, which keeps the table, or drop what depends on it");
    }

    static FirthException cascades(String table, String child) {
        return new FirthException(
                ErrorCode.IN_USE,
                "Emptying " + table + " would delete or change rows of " + child
                        + ", by the ON DELETE of its foreign key",
                "Use --mode upsert, which keeps the rows, or delete those of " + child + " in a --script");
    }

    static FirthException updateCascades(String table, String child) {
        return new FirthException(
                ErrorCode.IN_USE,
                "With no key, an update of " + table
                        + " is a delete and an insert, which would delete or change rows of " + child
                        + ", by the ON DELETE of its foreign key",
                "Give --key and a new --stream from now on, so that rows are updated in place. Rows that the source has"
                        + " deleted since the last run stay in the sink, and firth compare finds them");
    }

    /** @param type that of the connection which made the table of cursors */
    static FirthException otherCursors(String table, String cursors, String type) {
        return new FirthException(
                ErrorCode.STATE_UNUSABLE,
                "This load into " + table + " needs " + cursors + ", which a connection of type " + type
                        + " has made in a form of its own",
                "Write through a connection of type " + type + ", or into another schema");
    }

    static FirthException scriptEndsTransaction(String statement) {
        return new FirthException(
                ErrorCode.QUERY_REFUSED,
                "The script has " + statement + ", but it runs in the load's own transaction",
                "Take that statement out");
    }

    static FirthException overtaken(String table) {
        return new FirthException(
                ErrorCode.SINK_CHANGED,
                "Another run has copied changes to " + table + ", or replaced it, since this one started",
                "Run again. This run wrote nothing");
    }

    static FirthException newerCursor(String table, String version) {
        return new FirthException(
                ErrorCode.UNSUPPORTED_FEATURE,
                "The cursor of " + table + " has the version " + version + ", which is newer than this Firth",
                "Upgrade Firth");
    }

    static FirthException sameKey(String table, String key) {
        return new FirthException(
                ErrorCode.DUPLICATE_KEY,
                "Several rows have the key " + key + ", as " + table + " compares keys",
                "Spell each key in one way in the source");
    }

    static FirthException waitsForItself(String table, boolean certain) {
        return certain
                ? new FirthException(
                        ErrorCode.IN_USE,
                        "The load into " + table + " and the copy's own source wait for each other's locks",
                        "A copy cannot recreate or alter a table that it reads, and its script cannot truncate one."
                                + " Copy to another table, or use --mode overwrite")
                : new FirthException(
                        ErrorCode.BUSY,
                        "The load into " + table + " waits for a lock that another reader in this process holds",
                        "Run the two one after the other");
    }

    static FirthException commitUnknown(String table, String said) {
        return new FirthException(
                ErrorCode.PUBLISH_UNKNOWN,
                "The database did not say whether it committed the load into " + table + ": " + said,
                "Look at the table before you run again. A copy of changes can simply be run again");
    }

    /** Runs a step of a load, and tells a refusal of rows, and a conflict with another writer, from other failures. */
    static <T> T loading(Session session, String table, Session.Work<T> work) {
        return session.call(() -> {
            try {
                return work.run();
            } catch (SQLException e) {
                FirthException known = explain(session, table, e);
                if (known != null) {
                    throw known;
                }
                throw e;
            }
        });
    }

    private static @Nullable FirthException explain(Session session, String table, SQLException failure) {
        String state = session.dialect().state(failure);
        // The line of a COPY is no line of the user's.
        String said = session.said(failure).replaceFirst(" Where: COPY .*", "");
        if (state.startsWith("23") || state.startsWith("22") || said.contains("SQLITE_CONSTRAINT")) {
            boolean repeated = state.equals("23505") || said.matches(".*SQLITE_CONSTRAINT_(?:UNIQUE|PRIMARYKEY).*");
            return new FirthException(
                    repeated ? ErrorCode.DUPLICATE_KEY : ErrorCode.BAD_ROW,
                    table + " refused a row: " + said,
                    "Correct the row, or the table's definition. The table has the rows that it had");
        } else if (state.startsWith("40") && !state.equals("40003")) {
            return new FirthException(
                    ErrorCode.SINK_CHANGED,
                    "The load into " + table + " conflicts with another writer: " + said,
                    "Run again. This run wrote nothing");
        } else if (state.equals(LOCK_TIMEOUT)) {
            return new FirthException(
                    ErrorCode.BUSY,
                    "Another connection holds a lock on " + table + ": " + said,
                    "Run again when it is done. A copy cannot recreate or alter a table that it reads");
        } else if (said.contains("SQLITE_BUSY")) {
            return new FirthException(
                    ErrorCode.BUSY,
                    "Another connection holds the database of " + table + ": " + said,
                    "Run again when it is done. To read and write one file in a copy, add ?journal_mode=WAL to its url");
        }
        return state.equals("2BP01") || state.equals("90107") ? dependedOn(table, List.of(said)) : null;
    }
}
