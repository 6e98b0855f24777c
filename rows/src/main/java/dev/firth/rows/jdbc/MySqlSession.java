package dev.firth.rows.jdbc;

import dev.firth.rows.jdbc.Syntax.Feature;
import dev.firth.storage.ErrorCode;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Sets up MySQL or MariaDB, and the driver of either, so that their defaults have no part in any value. */
final class MySqlSession {
    /** Long enough for a sink that is slow to take the rows. */
    private static final int WRITE_TIMEOUT_SECONDS = 3600;

    private MySqlSession() {}

    static void suggest(Login login, String url) {
        if (url.matches("(?s)jdbc:(?:mysql|mariadb)\\b.*")) {
            login.suggest("yearIsDateType", "false");
            login.suggest("rewriteBatchedStatements", "true");
        }
    }

    /** Returns how the session reads literals and comments. */
    static Set<Feature> prepare(java.sql.Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute("SET time_zone = '+00:00', net_write_timeout = " + WRITE_TIMEOUT_SECONDS);
            try (ResultSet mode = statement.executeQuery("SELECT @@sql_mode")) {
                return mode.next() && mode.getString(1).contains("NO_BACKSLASH_ESCAPES")
                        ? Set.of(Feature.HASH_COMMENTS)
                        : Set.of(Feature.BACKSLASH_ESCAPES, Feature.HASH_COMMENTS);
            }
        }
    }

    static void beginReading(java.sql.Connection connection) throws SQLException {
        connection.setTransactionIsolation(java.sql.Connection.TRANSACTION_REPEATABLE_READ);
        connection.setAutoCommit(false);
        try (Statement statement = connection.createStatement()) {
            statement.execute("START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY");
        }
    }

    /** DDL would otherwise wait a day or more for a reader, which may be the copy's own source. */
    static void prepareToLoad(Session session) throws SQLException {
        List<String> modes =
                new ArrayList<>(List.of(session.text("SELECT @@sql_mode").split(",", -1)));
        modes.removeAll(List.of("", "EMPTY_STRING_IS_NULL", "PAD_CHAR_TO_FULL_LENGTH"));
        modes.addAll(List.of("STRICT_ALL_TABLES", "NO_AUTO_VALUE_ON_ZERO"));
        session.execute("SET sql_mode = '" + String.join(",", modes)
                + "', lock_wait_timeout = LEAST(@@lock_wait_timeout, @@innodb_lock_wait_timeout)");
    }

    /** Empty for a view. */
    static String engine(Session session, String database, String table) throws SQLException {
        return session.text("SELECT engine FROM information_schema.tables" + where(session, database, table));
    }

    static String where(Session session, String database, String table) {
        Syntax syntax = session.dialect().syntax();
        return " WHERE table_schema = " + syntax.literal(database) + " AND table_name = " + syntax.literal(table);
    }

    /** The standard state that says more than the server's own, or else that one. */
    static String state(SQLException failure, String own) {
        return switch (failure.getErrorCode()) {
            case 1062, 1586 -> "23505";
            case 1265, 1364, 1366, 3819 -> "22000";
            case 1205 -> LoadErrors.LOCK_TIMEOUT;
            default -> own;
        };
    }

    static ErrorCode classify(SQLException failure) {
        return switch (failure.getErrorCode()) {
            case 1044, 1142, 1143, 1227 -> ErrorCode.ACCESS_DENIED;
            case 1049 -> ErrorCode.INVALID_CONNECTION;
            default -> DatabaseErrors.byState(failure);
        };
    }
}
