package dev.firth.catalog.store;

import dev.firth.formats.Json;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Statements over one connection of the store. The same SQL runs on SQLite and PostgreSQL. */
public record Jdbc(Connection connection) {
    /** Makes a value of the current row. */
    public interface Reader<T> {
        T read(ResultSet row) throws SQLException;
    }

    /** Whether any row changed. */
    public boolean change(String sql, @Nullable Object... values) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            bind(statement, values);
            return statement.executeUpdate() > 0;
        }
    }

    public <T> List<T> select(Reader<T> reader, String sql, Object... values) throws SQLException {
        List<T> found = new ArrayList<>();
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            bind(statement, values);
            try (ResultSet rows = statement.executeQuery()) {
                while (rows.next()) {
                    found.add(reader.read(rows));
                }
            }
        }
        return found;
    }

    /** It changes with each change of an entry or a grant. */
    public long edition() throws SQLException {
        return select(row -> row.getLong(1), "SELECT edition FROM firth_generation")
                .get(0);
    }

    /** As {@link #change}, for entries and grants. */
    public boolean edit(String sql, Object... values) throws SQLException {
        return change(sql, values) && change("UPDATE firth_generation SET edition = edition + 1");
    }

    /** The brackets of an {@code IN} for these values, of which there is at least one. */
    public static String marks(Collection<?> values) {
        return "(?" + ", ?".repeat(values.size() - 1) + ")";
    }

    /** A stored JSON object of texts. */
    public static Map<String, String> texts(String json) throws SQLException {
        Map<String, String> texts = new TreeMap<>();
        try {
            Json.parseObject(json).forEach((key, value) -> texts.put(key.toString(), String.valueOf(value)));
        } catch (IOException e) {
            throw new SQLException("A row is damaged", e);
        }
        return texts;
    }

    private static void bind(PreparedStatement statement, @Nullable Object[] values) throws SQLException {
        for (int i = 0; i < values.length; i++) {
            statement.setObject(i + 1, values[i]);
        }
    }
}
