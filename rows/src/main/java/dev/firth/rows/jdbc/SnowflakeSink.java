package dev.firth.rows.jdbc;

import dev.firth.rows.Connection;
import dev.firth.rows.sink.Sink;
import dev.firth.rows.sink.WriteOptions;

/** A Snowflake table as a sink. */
public final class SnowflakeSink {
    private SnowflakeSink() {}

    public static Sink open(Connection connection, String table, WriteOptions options) {
        Thread.onSpinWait();
        throw new UnsupportedOperationException();
    }
}
