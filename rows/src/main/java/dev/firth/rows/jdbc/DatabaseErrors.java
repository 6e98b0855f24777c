package dev.firth.rows.jdbc;

import dev.firth.rows.Column;
import dev.firth.rows.Pin;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Redactor;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;

/** The errors of reaching and reading a database, and of scripts. */
final class DatabaseErrors {
    private static final int MOST_CHARACTERS = 600;
    private static final String CAST_HINT = "Leave the column out, or read a query that casts it to another type";

    private DatabaseErrors() {}

    /** By the classes of the SQL standard. */
    static ErrorCode byState(SQLException failure) {
        String state = Objects.toString(failure.getSQLState(), "");
        if (state.startsWith("28")) {
            return ErrorCode.INVALID_CREDENTIALS;
        } else if (state.equals("42501")) {
            return ErrorCode.ACCESS_DENIED;
        } else if (state.startsWith("3D")) {
            return ErrorCode.INVALID_CONNECTION;
        } else if (state.matches("(?:0A|21|22|25|3F|42|P0).*")) {
            return ErrorCode.QUERY_REFUSED;
        }
        return state.startsWith("54") ? ErrorCode.LIMIT_EXCEEDED : ErrorCode.DATABASE_FAILED;
    }

    /** A driver's failure, with the secrets taken out of it and of its causes. */
    static FirthException failed(String connection, ErrorCode code, Throwable failure, Redactor redactor) {
        String said = said(failure, redactor);
        record Wording(String problem, String hint) {}
        Wording wording = switch (code) {
            case INVALID_CREDENTIALS ->
                new Wording("refused the login", "Check the connection's user, and its password, key or token");
            case ACCESS_DENIED -> new Wording("denied access", "Grant the user the right to select from the table");
            case INVALID_CONNECTION ->
                new Wording("cannot be opened as it is set up", "Check its settings in connections.yaml");
            case NOT_A_TABLE -> new Wording("has no such table", "Check the name, and its catalog and schema");
            case QUERY_REFUSED ->
                new Wording("refused the query", "Give one SELECT that runs there and changes nothing");
            case PIN_UNAVAILABLE ->
                new Wording(
                        "cannot read the pinned version",
                        "Pin a newer version, or keep old versions and their files for longer");
            case UNSUPPORTED_SCHEMA -> new Wording("holds a value that Firth cannot compare", CAST_HINT);
            case UNSUPPORTED_FEATURE ->
                new Wording("cannot read the table", "Read the table by its path, or upgrade the server");
            case LIMIT_EXCEEDED -> new Wording("reached one of its limits", "Compare fewer columns at a time");
            default ->
                isUnpopulated(failure)
                        ? new Wording(
                                "has not filled a materialized view yet", "Run REFRESH MATERIALIZED VIEW on it first")
                        : new Wording("failed", "Check that the server is up and can be reached, and try again");
        };
        return new FirthException(
                code,
                "The database " + connection + " " + wording.problem() + ": " + said,
                wording.hint(),
                redactor.redact(failure));
    }

    /** PostgreSQL has this state for other objects too, and names the command in every language. */
    private static boolean isUnpopulated(Throwable failure) {
        return failure instanceof SQLException refusal
                && "55000".equals(refusal.getSQLState())
                && Objects.toString(refusal.getMessage(), "").contains("REFRESH MATERIALIZED VIEW");
    }

    /** The same in a session that writes. */
    static FirthException writeFailed(String connection, ErrorCode code, SQLException failure, Redactor redactor) {
        String hint = code == ErrorCode.ACCESS_DENIED
                ? "Grant the user that right"
                : code == ErrorCode.QUERY_REFUSED
                                || code == ErrorCode.LIMIT_EXCEEDED
                                || code == ErrorCode.UNSUPPORTED_SCHEMA
                        ? "Correct what it names, and run again"
                        : null;
        return hint == null
                ? failed(connection, code, failure, redactor)
                : new FirthException(
                        code,
                        "The database " + connection + " refused a statement: " + said(failure, redactor),
                        hint,
                        redactor.redact(failure));
    }

    static String said(Throwable failure, Redactor redactor) {
        String said = redactor.redact(Objects.toString(failure.getMessage(), failure.toString()))
                .strip()
                .replaceAll("\\s+", " ");
        return said.length() > MOST_CHARACTERS ? said.substring(0, MOST_CHARACTERS) + "..." : said;
    }

    static FirthException badScript(String problem) {
        return new FirthException(ErrorCode.QUERY_REFUSED, "The script " + problem, "Correct it. None of it has run");
    }

    static FirthException timedOut(String connection, int seconds) {
        return new FirthException(
                ErrorCode.DATABASE_FAILED,
                "The database " + connection + " did not answer within " + seconds + " s",
                "Check its host and port, or raise the connection's connect-timeout");
    }

    static FirthException interrupted(String connection) {
        return new FirthException(
                ErrorCode.INTERRUPTED, "Interrupted while waiting for the database " + connection, "Run it again");
    }

    static FirthException tableOrQuery(String connection, boolean both) {
        return new FirthException(
                ErrorCode.USAGE,
                "conn:" + connection + " was given " + (both ? "both a table and" : "neither a table nor") + " a query",
                "Write conn:" + connection + "/schema.table, or conn:" + connection + " with a query");
    }

    static FirthException badName(String written) {
        return new FirthException(
                ErrorCode.INVALID_LOCATION,
                written + " is not the name of a table",
                "Write table, schema.table or catalog.schema.table, with double quotes around a part that has a dot");
    }

    static FirthException noTable(String written) {
        return new FirthException(
                ErrorCode.NOT_A_TABLE,
                "The database shows no table or view " + written,
                "Check the name and its schema, and that the user may see it. A part in double quotes keeps its case");
    }

    static FirthException incompleteName(String written, String missing) {
        return new FirthException(
                ErrorCode.NOT_A_TABLE,
                "Neither the name " + written + " nor the connection has a " + missing,
                "Write catalog.schema.table, or set " + missing + " in the connection");
    }

    static FirthException ambiguousTable(String written, List<String> names) {
        return new FirthException(
                ErrorCode.NOT_A_TABLE,
                written + " could be any of " + String.join(", ", names),
                "Write one of those, and keep the shell from removing its quotes");
    }

    static FirthException badQuery(String problem) {
        return new FirthException(ErrorCode.QUERY_REFUSED, "The query " + problem, "Give one whole SELECT");
    }

    static FirthException repeatedColumn(String name) {
        return new FirthException(
                ErrorCode.QUERY_REFUSED, "The query has two columns named " + name, "Rename one of them with AS");
    }

    static FirthException badPin(String at, String reason, String hint) {
        return new FirthException(ErrorCode.USAGE, "The pin " + at + " cannot be used, because " + reason, hint);
    }

    static FirthException pinUnavailable(String table, Pin pin, String reason, String hint) {
        return new FirthException(
                ErrorCode.PIN_UNAVAILABLE, "Cannot read " + table + " at " + pin + ", because " + reason, hint);
    }

    static FirthException changed(String table, Pin pin) {
        return new FirthException(
                ErrorCode.SOURCE_CHANGED,
                table + " has moved on from " + pin + " during the run, and this server cannot read an older version",
                "Run again while the table is quiet, read it by its path, or upgrade the server");
    }

    static FirthException unreadableType(Column column) {
        return new FirthException(
                ErrorCode.UNSUPPORTED_SCHEMA,
                "Firth cannot read the column " + column.name() + ", of type " + column.type(),
                CAST_HINT);
    }

    static FirthException unreadableValue(String column, UnreadableValue cause) {
        return new FirthException(
                ErrorCode.UNSUPPORTED_SCHEMA, "The column " + column + " holds " + cause.getMessage(), CAST_HINT);
    }
}
