package dev.firth.rows.jdbc;

import dev.firth.rows.Connection;
import dev.firth.rows.jdbc.Syntax.Feature;
import dev.firth.storage.ErrorCode;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Databricks, through a driver that the user supplies, pinned by a Delta version. */
final class DatabricksDialect implements Dialect {
    static final Syntax SYNTAX =
            new Syntax('`', Syntax.LOWER, Set.of(Feature.BACKSLASH_ESCAPES, Feature.NESTED_COMMENTS));

    /** Drivers wrap the server's errors in states of their own, but keep its text. */
    private static final Pattern STATE = Pattern.compile("SQLSTATE: (\\w{5})");

    private static final Pattern GONE = Pattern.compile("DELTA_(?:VERSION_NOT_FOUND|TRUNCATED_TRANSACTION_LOG"
            + "|(?:LOG_)?FILE_NOT_FOUND|UNSUPPORTED_TIME_TRAVEL_BEYOND|MISSING_FILES_UNEXPECTED_VERSION)"
            + "|Cannot time travel Delta table");
    private static final Pattern FILE_GONE = Pattern.compile("FILE_NOT_EXIST|FileNotFoundException");
    private static final Pattern REFUSED_LOGIN =
            Pattern.compile("(?i)(?:code|status|HTTP(?: error)?)\\W{1,3}40[13]\\b|invalid access token|invalid_client");

    private boolean pinned;

    @Override
    public List<String> keys() {
        return List.of(
                "host",
                "port",
                "http-path",
                "token",
                "client-id",
                "client-secret",
                "catalog",
                "schema",
                "driver",
                "class");
    }

    @Override
    public Login login(Connection connection) {
        String path = connection.optional("http-path");
        boolean hasUrl = connection.optional("url") != null;
        if (hasUrl ? path != null : !connection.required("http-path").matches("[\\w/.-]+")) {
            throw connection.invalid(
                    hasUrl ? "has both a url and an http-path" : "has an http-path that is no plain path",
                    "Give the host and the path from the warehouse's connection details, as in /sql/1.0/warehouses/ID");
        }
        String url = Login.url(connection, "jdbc:databricks:", 443, ";httpPath=" + path);
        Login login = new Login(connection, DriverJars.load(connection, url), url);
        DriverSettings settings = new DriverSettings(connection, login);
        String way = DriverSettings.oneOf(connection, "token", "client-secret", "password");
        if ("token".equals(way)) {
            settings.fix("AuthMech", "3");
            settings.fix("UID", "token");
            settings.fix("PWD", connection.required("token").strip());
        } else if ("client-secret".equals(way)) {
            settings.fix("AuthMech", "11");
            settings.fix("Auth_Flow", "1");
            settings.fix("OAuth2ClientId", connection.required("client-id"));
            settings.fix("OAuth2Secret", connection.required("client-secret").strip());
        } else if (!hasUrl && settings.usersValue("AuthMech") == null) {
            throw connection.invalid("has no way to log in", "Give it a token, or a client-id and a client-secret");
        }
        settings.fix("ConnCatalog", connection.optional("catalog"));
        settings.fix("ConnSchema", connection.optional("schema"));
        // The driver fails on a setting that it gets twice, and a user's url may have any.
        if (!hasUrl) {
            settings.suggest("transportMode", "http");
            settings.suggest("ssl", "1");
            settings.suggest("EnableTelemetry", "0");
            // Otherwise the older drivers rewrite the SQL.
            settings.suggest("UseNativeQuery", "1");
        }
        return login;
    }

    /** The zone spells the timestamps inside a variant, and decides what a user's query means. */
    @Override
    public void prepare(java.sql.Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute("SET TIME ZONE 'UTC'");
        }
    }

    @Override
    public Syntax syntax() {
        return SYNTAX;
    }

    /** Databricks ignores the case of names, quoted or not, so there is nothing to look up. */
    @Override
    public Relation table(Session session, TableName name, @Nullable String at) throws SQLException {
        String table = SYNTAX.name(
                name.parts().stream().map(TableName.Identifier::text).toList());
        if (DatabricksTypes.isSubstituted(table)) {
            throw DatabaseErrors.badName(name.written());
        }
        DatabricksHistory history = DatabricksHistory.take(session, table, at);
        if (history == null) {
            return relation(session, table, History.unpinned(table + ", which is a view or no Delta table", at));
        }
        pinned = true;
        return relation(session, table + history.clause(), history);
    }

    @Override
    public Relation query(Session session, String subquery, @Nullable String at) throws SQLException {
        return relation(session, subquery, History.unpinned("a query on Databricks", at));
    }

    private static Relation relation(Session session, String from, History history) throws SQLException {
        return new Relation(from, DatabricksTypes.columns(session, from), history);
    }

    @Override
    public String select(String value, SqlType type) {
        return DatabricksValues.select(value, type);
    }

    @Override
    public @Nullable Object read(ResultSet row, int index, SqlType type) throws SQLException {
        return DatabricksValues.parse(row.getString(index), type);
    }

    @Override
    public String text(String value, SqlType type) {
        return DatabricksSql.uncollated(value);
    }

    @Override
    public ConditionSql conditions() {
        return new DatabricksConditions();
    }

    @Override
    public ErrorCode classify(SQLException failure) {
        String message = failure + " " + failure.getCause();
        if (GONE.matcher(message).find()
                || (pinned && FILE_GONE.matcher(message).find())) {
            return ErrorCode.PIN_UNAVAILABLE;
        } else if (message.matches("(?s).*(?:TABLE_OR_VIEW|SCHEMA|CATALOG|DELTA_TABLE)_NOT_FOUND.*")) {
            return ErrorCode.NOT_A_TABLE;
        } else if (message.contains("INSUFFICIENT_PERMISSIONS") || message.contains("PERMISSION_DENIED")) {
            return ErrorCode.ACCESS_DENIED;
        }
        Matcher state = STATE.matcher(message);
        if (state.find()) {
            return DatabaseErrors.byState(new SQLException(message, state.group(1)));
        }
        return REFUSED_LOGIN.matcher(message).find() ? ErrorCode.INVALID_CREDENTIALS : DatabaseErrors.byState(failure);
    }
}
