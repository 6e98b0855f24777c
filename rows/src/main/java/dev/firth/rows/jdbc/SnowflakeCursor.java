package dev.firth.rows.jdbc;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A stream's cursor, as rows of a table beside the sink, which change in the load's transaction. They name the sink by
 * its time of creation too. So a table that was dropped has lost its cursors, and one that is swapped in brings its own.
 */
final class SnowflakeCursor {
    private static final String TABLE = "FIRTH_CURSORS";
    private static final String VERSION = "1";
    /** Snowflake takes a megabyte of SQL, and an escape has up to four characters. */
    private static final int PART_CHARACTERS = 200_000;
    /** The part of a row that holds no cursor. */
    private static final int NO_PART = -1;

    private final SnowflakeRunner runner;
    private final String table;
    private final String sink;
    private final String created;
    private final String stream;

    /**
     * What was stored.
     *
     * @param run the one that stored it, or empty
     */
    record Stored(@Nullable String cursor, String run) {
        static final Stored NONE = new Stored(null, "");
    }

    SnowflakeCursor(SnowflakeRunner runner, SnowflakeTable sink, String created, String stream) {
        this.runner = runner;
        this.table = SnowflakeDialect.SYNTAX.name(sink.sibling(TABLE));
        this.sink = SnowflakeOptions.literal(sink.name().get(2));
        this.created = SnowflakeOptions.literal(created);
        this.stream = SnowflakeOptions.literal(stream);
    }

    static Stored read(Session session, SnowflakeTable sink, String stream) {
        return sink.exists() && hasTable(session, sink)
                ? new SnowflakeCursor(SnowflakeRunner.on(session), sink, sink.created(), stream).read()
                : Stored.NONE;
    }

    static boolean hasTable(Session session, SnowflakeTable sink) {
        return !SnowflakeTable.created(session, sink.sibling(TABLE)).isEmpty();
    }

    Stored read() {
        StringBuilder cursor = null;
        String run = "";
        String sql = "SELECT VERSION, RUN, PART, CONTENT FROM " + table + where() + " AND RUN <> '' ORDER BY PART";
        for (Map<String, String> row : runner.ask(sql, "version", "run", "part", "content")) {
            if (!VERSION.equals(row.get("version"))) {
                throw SnowflakeErrors.newer("A cursor in " + table, row.getOrDefault("version", ""));
            }
            run = row.getOrDefault("run", "");
            if (Integer.parseInt(row.getOrDefault("part", "")) != NO_PART) {
                cursor = (cursor == null ? new StringBuilder() : cursor).append(row.get("content"));
            }
        }
        return new Stored(cursor == null ? null : cursor.toString(), run);
    }

    void createTable() {
        runner.run("CREATE TABLE IF NOT EXISTS " + table + " (SINK VARCHAR, SINK_CREATED VARCHAR, STREAM_NAME VARCHAR,"
                + " VERSION NUMBER(9,0), RUN VARCHAR, PART NUMBER(9,0), CONTENT VARCHAR)");
    }

    /** Before a stream's first transaction. Inserts wait for nobody, so racing runs need a row to lock. */
    void reserve() {
        insert("", NO_PART, "");
    }

    /** Holds up other runs until the transaction ends. */
    void lock() {
        runner.run("UPDATE " + table + " SET PART = PART" + where());
    }

    void write(@Nullable String cursor, String run) {
        runner.run("DELETE FROM " + table + where());
        if (cursor == null) {
            insert(run, NO_PART, "");
            return;
        }
        for (int part = 0; part == 0 || part * PART_CHARACTERS < cursor.length(); part++) {
            int start = part * PART_CHARACTERS;
            insert(run, part, cursor.substring(start, Math.min(cursor.length(), start + PART_CHARACTERS)));
        }
    }

    /** Removes the cursors of earlier tables of the sink's name. The times are in UTC, and so sort as text. */
    void forgetEarlier() {
        runner.run("DELETE FROM " + table + " WHERE SINK = " + sink + " AND SINK_CREATED < " + created);
    }

    private void insert(String run, int part, String content) {
        runner.run("INSERT INTO " + table + " (SINK, SINK_CREATED, STREAM_NAME, VERSION, RUN, PART, CONTENT) VALUES ("
                + String.join(", ", sink, created, stream, VERSION, SnowflakeOptions.literal(run)) + ", " + part + ", "
                + SnowflakeOptions.literal(content) + ")");
    }

    private String where() {
        return " WHERE SINK = " + sink + " AND SINK_CREATED = " + created + " AND STREAM_NAME = " + stream;
    }
}
