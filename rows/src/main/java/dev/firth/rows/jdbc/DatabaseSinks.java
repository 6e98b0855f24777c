package dev.firth.rows.jdbc;

import dev.firth.rows.Connection;
import dev.firth.rows.sink.Sink;
import dev.firth.rows.sink.WriteOptions;

/** Opens a database's table for a load. */
public final class DatabaseSinks {
    private DatabaseSinks() {}

    /** The table is named as for {@link Databases#open}. The caller closes the sink. */
    public static Sink open(Connection connection, String table, WriteOptions options) {
        if (connection.type().equals("snowflake")) {
            return SnowflakeSink.open(connection, table, options);
        }
        Dialect dialect = Databases.dialect(connection);
        if (connection.type().equals("trino") || connection.type().equals("databricks")) {
            throw LoadErrors.noTransactions(connection.type().equals("trino") ? "Trino" : "Databricks");
        }
        LoadErrors.requireNoOptions(options);
        if (table.isEmpty()) {
            throw LoadErrors.noTableNamed(connection.name());
        }
        TableName name = TableName.parse(table);
        Session session = Session.openToWrite(connection, dialect);
        try {
            return session.call(() -> dialect instanceof PostgresDialect
                    ? new PostgresSink(connection, session, name)
                    : new GenericSink(session, name));
        } catch (RuntimeException e) {
            session.close();
            throw e;
        }
    }
}
