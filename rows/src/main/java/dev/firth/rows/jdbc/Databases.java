package dev.firth.rows.jdbc;

import dev.firth.rows.Connection;
import dev.firth.rows.ReadOptions;
import dev.firth.rows.Source;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Opens a table or a query of a database. */
public final class Databases {
    private Databases() {}

    /** The settings that choose which database a connection reaches. New credentials leave them as they are. */
    public static List<String> target(Connection connection) {
        return Stream.of("url", "account", "host", "port", "database", "catalog", "schema")
                .map(key -> Login.withoutSecrets(Objects.toString(connection.optional(key), "")))
                .toList();
    }

    /**
     * Connects and takes the pin. The caller closes the source.
     *
     * @param table {@code table}, {@code schema.table} or {@code catalog.schema.table}, in which a part may be in double
     *     quotes; empty where the options have a query
     */
    public static Source open(Connection connection, String table, ReadOptions options) {
        Dialect dialect = dialect(connection);
        String query = options.query();
        if ((query == null) == table.isEmpty()) {
            throw DatabaseErrors.tableOrQuery(connection.name(), query != null);
        } else if (query != null) {
            return open(connection, dialect, true, session -> {
                String subquery = "(\n" + Queries.single(query, dialect.syntax()) + "\n)";
                return dialect.query(session, subquery, options.at());
            });
        }
        TableName name = TableName.parse(table);
        return open(connection, dialect, false, session -> dialect.table(session, name, options.at()));
    }

    /** Signs in and has the database answer. */
    public static void ping(Connection connection) {
        Dialect dialect = dialect(connection);
        try (Session session = Session.open(connection, dialect, false)) {
            session.call(() -> {
                if (!(dialect instanceof GenericDialect)) {
                    return session.texts("SELECT 1");
                } else if (!session.connection().isValid(Login.timeoutSeconds(connection))) {
                    // No one query suits every engine, so the driver chooses it.
                    throw new SQLException("The driver reports that the connection is not valid", "08006");
                }
                return true;
            });
        }
    }

    /** Refuses a setting that the connection's type does not have. It looks at no value. */
    public static void requireKnownSettings(Connection connection) {
        Session.requireKnown(connection, dialect(connection));
    }

    private static Source open(Connection connection, Dialect dialect, boolean isQuery, Opener opener) {
        Session session = Session.open(connection, dialect, isQuery);
        try {
            return dialect.source(connection.type(), session, session.call(() -> opener.open(session)));
        } catch (RuntimeException e) {
            session.close();
            throw e;
        }
    }

    static Dialect dialect(Connection connection) {
        return switch (connection.type()) {
            case "postgresql" -> new PostgresDialect();
            case "trino" -> new TrinoDialect();
            case "jdbc" -> new GenericDialect();
            case "snowflake" -> new SnowflakeDialect();
            case "databricks" -> new DatabricksDialect();
            case "iceberg-rest", "glue", "hive" ->
                throw connection.invalid(
                        "is a catalog, and holds no rows",
                        "Give the table's path, or its name in a linked database. This connection serves sync --publish");
            default ->
                throw connection.invalid(
                        "has the type " + connection.type() + ", which is no database that Firth knows",
                        "Give it the type jdbc, with the driver's jar");
        };
    }

    private interface Opener {
        Relation open(Session session) throws SQLException;
    }
}
