package dev.firth.catalog;

import dev.firth.formats.Json;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The store's entries, over one connection. The same SQL runs on SQLite and PostgreSQL. */
final class Entries {
    private static final String SELECT = "SELECT id, parent, kind, name, revision, body FROM firth_entries WHERE ";

    private final Connection connection;

    Entries(Connection connection) {
        this.connection = connection;
    }

    /** Of this kind, or of another in its scope. */
    @Nullable
    Entry find(String parent, Entry.Kind kind, String name) throws SQLException {
        // PostgreSQL fails on a NUL, which no name has.
        List<Entry> found = name.indexOf(0) >= 0
                ? List.of()
                : select("parent = ? AND scope = ? AND name = ?", parent, kind.scope, name);
        return found.isEmpty() ? null : found.get(0);
    }

    List<Entry> children(String parent) throws SQLException {
        return select("parent = ?", parent);
    }

    List<Entry> all(Entry.Kind kind) throws SQLException {
        return select("kind = ?", kind.stored);
    }

    void insert(Entry entry) throws SQLException {
        change(
                "INSERT INTO firth_entries (id, parent, scope, kind, name, revision, body) VALUES (?, ?, ?, ?, ?, ?, ?)",
                entry.id(),
                entry.parent(),
                entry.kind().scope,
                entry.kind().stored,
                entry.name(),
                entry.revision(),
                Json.write(entry.body()));
    }

    /** False if the entry is gone, or no longer has the revision that it was read with. */
    boolean replace(Entry entry) throws SQLException {
        return change(
                "UPDATE firth_entries SET parent = ?, name = ?, body = ?, revision = revision + 1"
                        + " WHERE id = ? AND revision = ?",
                entry.parent(),
                entry.name(),
                Json.write(entry.body()),
                entry.id(),
                entry.revision());
    }

    void delete(Entry entry) throws SQLException {
        change("DELETE FROM firth_entries WHERE id = ?", entry.id());
    }

    private boolean change(String sql, Object... values) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            bind(statement, values);
            return statement.executeUpdate() > 0;
        }
    }

    /** Sorted here, since the two databases collate differently. */
    private List<Entry> select(String condition, Object... values) throws SQLException {
        List<Entry> entries = new ArrayList<>();
        try (PreparedStatement statement = connection.prepareStatement(SELECT + condition)) {
            bind(statement, values);
            try (ResultSet rows = statement.executeQuery()) {
                while (rows.next()) {
                    entries.add(new Entry(
                            rows.getString(1),
                            rows.getString(2),
                            Entry.Kind.ofStored(rows.getString(3)),
                            rows.getString(4),
                            rows.getLong(5),
                            body(rows.getString(6))));
                }
            }
        }
        entries.sort(Comparator.comparing(Entry::name));
        return entries;
    }

    private static void bind(PreparedStatement statement, Object[] values) throws SQLException {
        for (int i = 0; i < values.length; i++) {
            statement.setObject(i + 1, values[i]);
        }
    }

    private static Map<String, String> body(String json) throws SQLException {
        Map<String, String> body = new TreeMap<>();
        try {
            Json.parseObject(json).forEach((key, value) -> body.put(key.toString(), String.valueOf(value)));
        } catch (IOException e) {
            throw new SQLException("An entry is damaged", e);
        }
        return body;
    }
}
