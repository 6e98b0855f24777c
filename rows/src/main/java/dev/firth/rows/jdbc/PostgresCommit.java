package dev.firth.rows.jdbc;

import dev.firth.rows.Connection;
import dev.firth.storage.FirthException;
import java.sql.SQLException;
import java.util.List;

/** Commits, and where the reply is lost, asks the server what became of the transaction. */
final class PostgresCommit {
    /** A crash resets the statistics. After one, or on another server, a transaction's number may have been given again. */
    private static final String LIFE =
            "concat(pg_postmaster_start_time(), (SELECT stats_reset FROM pg_catalog.pg_stat_bgwriter))";

    private static final int TRIES = 25;
    private static final int PAUSE_MILLIS = 200;

    private PostgresCommit() {}

    static void run(Session session, Connection connection, String table) throws SQLException {
        List<String> transaction =
                session.texts("SELECT txid_current(), " + LIFE).get(0);
        try {
            session.connection().commit();
        } catch (SQLException e) {
            String status = status(connection, transaction.get(0), transaction.get(1));
            if (status.equals("aborted")) {
                throw e;
            } else if (!status.equals("committed")) {
                throw LoadErrors.commitUnknown(table, session.said(e));
            }
        }
    }

    private static String status(Connection connection, String number, String life) {
        String sql = "SELECT txid_status(" + number + ") WHERE " + LIFE + " = " + PostgresDialect.SYNTAX.literal(life);
        try (Session other = Session.openToWrite(connection, new PostgresDialect())) {
            String status = other.call(() -> other.text(sql));
            for (int i = 0; i < TRIES && status.equals("in progress"); i++) {
                Thread.sleep(PAUSE_MILLIS);
                status = other.call(() -> other.text(sql));
            }
            return status;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return "";
        } catch (FirthException unreachable) {
            return "";
        }
    }
}
