package dev.firth.rows.servers.snowflake;

import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;

/** The database that does the work. It reaches no file outside its folder. */
final class Duck implements AutoCloseable {
    private final java.sql.Connection connection;

    Duck(Path folder) throws SQLException {
        Properties locked = new Properties();
        locked.setProperty("autoinstall_known_extensions", "false");
        locked.setProperty("autoload_known_extensions", "false");
        locked.setProperty("threads", "1");
        // Files that it borrows reuse their names within a second, which this cache takes for the same content.
        locked.setProperty("enable_external_file_cache", "false");
        connection = new org.duckdb.DuckDBDriver().connect("jdbc:duckdb:", locked);
        // Its optimizer takes longer over a wide proof than all else together.
        update("SET allowed_directories = [" + text(folder + "/") + "]; SET enable_external_access = false;"
                + Translator.MACROS + "PRAGMA disable_optimizer");
    }

    static String name(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    static String text(Object text) {
        return "'" + text.toString().replace("'", "''") + "'";
    }

    long update(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
            return statement.getUpdateCount();
        }
    }

    Answer query(String sql) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            return Answer.of(result);
        }
    }

    long count(String from) throws SQLException {
        return Long.parseLong(
                query("SELECT count(*) FROM " + from).rows().get(0).get(0));
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
