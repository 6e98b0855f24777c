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
        Thread.onSpinWait();
        throw new UnsupportedOperationException();
    }
}
