package dev.firth.rows.jdbc;

import dev.firth.rows.sink.LoadPlan;
import dev.firth.rows.sink.Sink;
import dev.firth.rows.sink.Start;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The table {@code firth_cursors} of a schema. A row names its sink by {@code regclass}, so it follows a rename and a
 * dump, and a new table of the same name does not inherit it.
 */
final class PostgresCursors {
    private static final String TABLE = "firth_cursors";
    private static final int VERSION = 1;

    private final Session session;
    private final List<String> sink;
    private final String name;

    PostgresCursors(Session session, List<String> sink) {
        this.session = session;
        this.sink = sink;
        this.name = name(sink);
    }

    static String name(List<String> sink) {
        return PostgresDialect.SYNTAX.name(List.of(sink.get(0), TABLE));
    }

    /** Makes Firth's transactions take turns at a table, which need not exist. Other clients do not notice it. */
    static String turn(String table) {
        return "SELECT pg_advisory_xact_lock(hashtext('firth'), hashtext(" + PostgresDialect.SYNTAX.literal(table)
                + "))";
    }

    private boolean exists() throws SQLException {
        return hasColumn("committed_at");
    }

    private boolean hasColumn(String column) throws SQLException {
        return !session.text("""
                SELECT 1 FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = relnamespace
                JOIN pg_catalog.pg_attribute ON attrelid = c.oid WHERE relname = '%s' AND attname = '%s' AND nspname = %s""".formatted(TABLE, column, PostgresDialect.SYNTAX.literal(sink.get(0))))
                .isEmpty();
    }

    /**
     * Where the table is that of {@link GenericCursors}, refuses a load that would have to store a cursor in it, or to
     * end a stream that is there.
     */
    void requireUsable(LoadPlan plan) throws SQLException {
        boolean idle = plan.stream() == null && plan.start() == Start.KEEP;
        if (!idle
                && hasColumn("token")
                && (plan.stream() != null
                        || !session.text("SELECT 1 FROM " + name + " WHERE sink = "
                                        + PostgresDialect.SYNTAX.literal(sink.get(1)))
                                .isEmpty())) {
            throw LoadErrors.otherCursors(PostgresDialect.SYNTAX.name(sink), name, "jdbc");
        }
    }

    private static String row(String oid, String stream) {
        return " WHERE sink::oid = " + oid + " AND stream = " + PostgresDialect.SYNTAX.literal(stream);
    }

    @Nullable
    String read(@Nullable PostgresTable table, String stream) throws SQLException {
        List<List<String>> rows = table == null || !exists()
                ? List.of()
                : session.texts("SELECT version, progress FROM " + name + row(table.oid(), stream));
        if (!rows.isEmpty() && Integer.parseInt(rows.get(0).get(0)) > VERSION) {
            throw LoadErrors.newerCursor(
                    PostgresDialect.SYNTAX.name(sink), rows.get(0).get(0));
        }
        return rows.isEmpty() ? null : rows.get(0).get(1);
    }

    /** Fails unless the cursor is the expected one. */
    void require(@Nullable PostgresTable table, String stream, @Nullable String expected) throws SQLException {
        if (!Objects.equals(read(table, stream), expected)) {
            throw LoadErrors.overtaken(PostgresDialect.SYNTAX.name(sink));
        }
    }

    /** Holds the cursors still until the transaction ends. */
    void lock() throws SQLException {
        session.execute(turn(name));
    }

    /** For a load that takes out the rows of every stream but its own. With no such stream, it needs no right to write. */
    void markReplaced(PostgresTable table, @Nullable String own) throws SQLException {
        if (!exists()) {
            return;
        }
        lock();
        String others = " WHERE sink::oid = " + table.oid() + " AND stream <> "
                + PostgresDialect.SYNTAX.literal(Objects.requireNonNullElse(own, ""));
        if (!session.text("SELECT 1 FROM " + name + others + " LIMIT 1").isEmpty()) {
            session.execute(
                    "UPDATE " + name + " SET progress = " + PostgresDialect.SYNTAX.literal(Sink.REPLACED) + others);
        }
    }

    /** After {@link #lock}. It also clears away the cursors of tables that are gone. */
    void write(PostgresTable table, String stream, String cursor) throws SQLException {
        if (!exists()) {
            session.execute("CREATE TABLE " + name + " (sink regclass, stream text, version integer NOT NULL,"
                    + " progress text NOT NULL, committed_at timestamptz NOT NULL, PRIMARY KEY (sink, stream))");
        }
        session.execute("DELETE FROM " + name + row(table.oid(), stream)
                + " OR NOT EXISTS (SELECT FROM pg_catalog.pg_class c WHERE c.oid = sink::oid)");
        try (PreparedStatement insert = session.connection()
                .prepareStatement("INSERT INTO " + name + " (sink, stream, version, progress, committed_at) VALUES ("
                        + table.oid() + "::oid, ?, " + VERSION + ", ?, clock_timestamp())")) {
            insert.setString(1, stream);
            insert.setString(2, cursor);
            session.cancellable(insert, insert::executeUpdate);
        }
    }
}
