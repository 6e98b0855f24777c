package dev.firth.rows.servers;

import dev.firth.rows.Connection;
import dev.firth.rows.Part;
import dev.firth.rows.ReadOptions;
import dev.firth.rows.Source;
import dev.firth.rows.jdbc.Databases;
import dev.firth.storage.Secret;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.TreeMap;

/**
 * A database of a test's own, which it fills through a stock driver and reads through Firth.
 *
 * @param settings as connections.yaml would have them
 */
public record Database(String type, Map<String, String> settings, String url, Properties login) {
    public Connection connection() {
        Map<String, Secret> secrets = new TreeMap<>();
        settings.forEach((key, value) -> secrets.put(key, new Secret(value)));
        return new Connection("db", type, secrets);
    }

    /** With other settings for Firth, given as keys and values in turn. A null value removes one. */
    public Database with(String... keysAndValues) {
        Map<String, String> changed = new TreeMap<>(settings);
        for (int i = 0; i < keysAndValues.length; i += 2) {
            changed.put(keysAndValues[i], keysAndValues[i + 1]);
        }
        changed.values().removeIf(Objects::isNull);
        return new Database(type, changed, url, login);
    }

    public java.sql.Connection connect() throws SQLException {
        return DriverManager.getConnection(url, login);
    }

    /** Runs each statement and commits it. */
    public void execute(String... statements) {
        try (java.sql.Connection connection = connect();
                Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            for (String sql : statements) {
                statement.execute(sql);
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    public Source table(String name) {
        return table(name, null);
    }

    public Source table(String name, String at) {
        return Databases.open(connection(), name, ReadOptions.DEFAULTS.pinnedAt(at));
    }

    public Source query(String sql) {
        return Databases.open(connection(), "", new ReadOptions(null, sql, null, Map.of(), "--read"));
    }

    /** Every row of a source. */
    public static List<Object[]> rows(Source source) {
        return rows(source.parts(source.columns()));
    }

    public static List<Object[]> rows(List<Part> parts) {
        List<Object[]> rows = new ArrayList<>();
        for (Part part : parts) {
            part.read(batch -> {
                for (int row = 0; row < batch.size(); row++) {
                    Object[] values = new Object[batch.vectors().size()];
                    for (int column = 0; column < values.length; column++) {
                        values[column] = batch.get(row, column);
                    }
                    rows.add(values);
                }
                return true;
            });
        }
        return rows;
    }
}
