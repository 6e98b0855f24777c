package dev.firth.rows.jdbc;

import dev.firth.rows.sink.LoadPlan;
import dev.firth.rows.sink.Sink;
import dev.firth.rows.sink.Start;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The table {@code firth_cursors} of a schema. Each commit gives its row a new token, by which it is compared and set. */
final class GenericCursors {
    private static final String TABLE = "firth_cursors";
    private static final int VERSION = 1;

    private final Session session;
    private final GenericPlace sink;
    private final GenericPlace place;

    record Stored(String token, String cursor) {}

    GenericCursors(GenericPlace sink) throws SQLException {
        this.session = sink.session();
        this.sink = sink;
        this.place = sink.beside(new TableName.Identifier(TABLE, false));
    }

    String name() {
        return place.name();
    }

    private PreparedStatement prepare(String sql, List<String> parameters) throws SQLException {
        PreparedStatement statement = session.connection().prepareStatement(sql);
        for (int i = 0; i < parameters.size(); i++) {
            statement.setString(i + 1, parameters.get(i));
        }
        return statement;
    }

    private int update(String sql, String... parameters) throws SQLException {
        try (PreparedStatement statement = prepare(sql, List.of(parameters))) {
            return session.cancellable(statement, statement::executeUpdate);
        }
    }

    /** Whether the table is that of {@link PostgresCursors}, which has other columns. */
    private boolean isForeign() throws SQLException {
        List<GenericField> fields = place.product() == GenericProduct.OTHER ? place.fields() : null;
        return fields != null && fields.stream().anyMatch(field -> field.name().equals("committed_at"));
    }

    /** Refuses a load that would have to store a cursor in such a table, or to end a stream that is there. */
    void requireUsable(LoadPlan plan) throws SQLException {
        boolean idle = plan.stream() == null && plan.start() == Start.KEEP;
        if (!idle
                && isForeign()
                && (plan.stream() != null
                        || !session.text("SELECT 1 FROM " + name() + " WHERE sink = to_regclass("
                                        + PostgresDialect.SYNTAX.literal(sink.name()) + ")")
                                .isEmpty())) {
            throw LoadErrors.otherCursors(sink.name(), name(), "postgresql");
        }
    }

    /** The cursors under the sink's name, by their streams. */
    Map<String, Stored> read() throws SQLException {
        Map<String, Stored> all = new HashMap<>();
        if (!place.exists() || isForeign()) {
            return all;
        }
        try (PreparedStatement statement = prepare(
                        "SELECT stream, version, token, progress FROM " + name() + " WHERE sink = ?",
                        List.of(sink.table()));
                ResultSet row = statement.executeQuery()) {
            while (row.next()) {
                String stream = row.getString(1);
                int version = row.getInt(2);
                if (version > VERSION) {
                    throw LoadErrors.newerCursor(sink.name(), Integer.toString(version));
                }
                all.put(stream, new Stored(row.getString(3), Objects.toString(row.getString(4), "")));
            }
        }
        return all;
    }

    void createIfMissing() throws SQLException {
        if (!place.exists()) {
            String text = place.product().nameType() + " NOT NULL";
            session.execute("CREATE TABLE " + name() + " (sink " + text + ", stream " + text
                    + ", version INTEGER NOT NULL, token " + text + ", progress "
                    + place.typeAmong(place.product().longTextTypes()) + ", PRIMARY KEY (sink, stream))");
        }
    }

    /** By their tokens, so that a cursor which another run has stored since they were read stays. */
    void forget(Collection<Stored> cursors) throws SQLException {
        for (Stored cursor : cursors) {
            update("DELETE FROM " + name() + " WHERE sink = ? AND token = ?", sink.table(), cursor.token());
        }
    }

    /** For a load that takes out the rows of every stream but its own. */
    void markReplaced(Map<String, Stored> cursors, @Nullable String own) throws SQLException {
        for (Map.Entry<String, Stored> other : cursors.entrySet()) {
            if (!other.getKey().equals(own)) {
                replace(other.getKey(), other.getValue(), Sink.REPLACED);
            }
        }
    }

    void replace(String stream, @Nullable Stored expected, String cursor) throws SQLException {
        String token = java.util.UUID.randomUUID().toString();
        int count;
        try {
            count = expected == null
                    ? update(
                            "INSERT INTO " + name() + " (sink, stream, version, token, progress) VALUES (?, ?, "
                                    + VERSION + ", ?, ?)",
                            sink.table(),
                            stream,
                            token,
                            cursor)
                    : update(
                            "UPDATE " + name()
                                    + " SET token = ?, progress = ? WHERE sink = ? AND stream = ? AND token = ?",
                            token,
                            cursor,
                            sink.table(),
                            stream,
                            expected.token());
        } catch (SQLException e) {
            if (!Objects.toString(e.getSQLState(), "").startsWith("23")
                    && !session.said(e).contains("SQLITE_CONSTRAINT")) {
                throw e;
            }
            count = 0;
        }
        if (count == 0) {
            throw LoadErrors.overtaken(sink.name());
        }
    }
}
