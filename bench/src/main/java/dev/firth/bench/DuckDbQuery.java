package dev.firth.bench;

import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;

/** DuckDB with its default threads and memory limit. As a process, it runs its argument. */
public final class DuckDbQuery {
    private DuckDbQuery() {}

    public static void main(String[] args) throws SQLException {
        try (Connection connection = connect(new Properties());
                Statement statement = connection.createStatement()) {
            statement.execute(args[0]);
        }
    }

    static Connection connect(Properties settings) throws SQLException {
        settings.setProperty("autoinstall_known_extensions", "false");
        settings.setProperty("autoload_known_extensions", "false");
        return DriverManager.getConnection("jdbc:duckdb:", settings);
    }

    /** The first value of a query. */
    static String value(String sql) throws IOException {
        try (Connection connection = connect(new Properties());
                Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            return result.next() ? String.valueOf(result.getString(1)) : "";
        } catch (SQLException e) {
            throw new IOException(e);
        }
    }

    static String literal(Object text) {
        return "'" + text.toString().replace("'", "''") + "'";
    }
}
