package dev.firth.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.rows.jdbc.SnowflakeOptions;
import dev.firth.rows.servers.Database;
import dev.firth.rows.servers.snowflake.SnowflakeStandIn;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;

/** A database as a script of SQL, and back. The tables are as its own catalog has them, whatever Firth meant to make. */
final class SqlDumps {
    /** Sets the stand-in's clock for the next statement, since cursors know a table by its time of creation. */
    private static final String CLOCK = "-- At ";

    private static final String RELATIONS = "FROM pg_class c WHERE relnamespace = 'public'::regnamespace";

    /** What {@link #POSTGRES_SCHEMA} would leave out. */
    private static final String POSTGRES_OTHERS = "SELECT relname " + RELATIONS + """
             AND (relkind NOT IN ('r', 'i') OR relhastriggers)
            UNION SELECT proname FROM pg_proc WHERE pronamespace = 'public'::regnamespace
            UNION SELECT nspname FROM pg_namespace WHERE nspname !~ '^(pg_.*|public|information_schema)$'""";

    private static final String POSTGRES_SCHEMA = """
            SELECT line FROM (
              SELECT 1 AS step, format('CREATE TABLE %I (%s)', relname, (
                  SELECT string_agg(concat_ws(' ', quote_ident(attname), format_type(atttypid, atttypmod),
                      'COLLATE ' || nullif(nullif(attcollation, 0)::regcollation::text, '"default"'),
                      'DEFAULT ' || pg_get_expr(adbin, adrelid), CASE WHEN attnotnull THEN 'NOT NULL' END), ', ' ORDER BY attnum)
                  FROM pg_attribute LEFT JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum)
                  WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped)) AS line
                RELATIONS AND relkind = 'r'
              UNION ALL SELECT 2, format('ALTER TABLE %s ADD CONSTRAINT %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid))
                FROM pg_constraint WHERE connamespace = 'public'::regnamespace
              UNION ALL SELECT 3, pg_get_indexdef(c.oid)
                RELATIONS AND relkind = 'i' AND c.oid NOT IN (SELECT conindid FROM pg_constraint)
            ) lines ORDER BY step, line""".replace("RELATIONS", RELATIONS);

    private static final String SQLITE_SCHEMA =
            "SELECT sql FROM sqlite_master WHERE sql IS NOT NULL ORDER BY type DESC, name";

    private SqlDumps() {}

    static Database sqlite(Path file) {
        return new Database("jdbc", Map.of(), "jdbc:sqlite:" + file, new Properties());
    }

    /** The statements that would make the tables and indexes of PostgreSQL or SQLite. */
    static List<String> schema(Database database) throws SQLException {
        return texts(database, database.type().equals("postgresql") ? POSTGRES_SCHEMA : SQLITE_SCHEMA);
    }

    static String ofPostgres(Database database) throws SQLException {
        try (Connection connection = database.connect();
                Statement statement = connection.createStatement()) {
            statement.execute("SET TimeZone = 'UTC'");
            assertThat(texts(statement, POSTGRES_OTHERS))
                    .as("what a dump would leave out")
                    .isEmpty();
            return dump(
                    statement, POSTGRES_SCHEMA, "SELECT relname " + RELATIONS + " AND relkind = 'r'", "quote_nullable");
        }
    }

    static String ofSqlite(Database database) throws SQLException {
        try (Connection connection = database.connect();
                Statement statement = connection.createStatement()) {
            return dump(statement, SQLITE_SCHEMA, "SELECT name FROM sqlite_master WHERE type = 'table'", "quote");
        }
    }

    /** Each table as it is now, with no earlier version. */
    static String ofSnowflake(SnowflakeStandIn server) {
        StringBuilder script = new StringBuilder();
        List<List<String>> tables = new ArrayList<>(server.rows("SHOW TABLES LIKE '%'"));
        tables.sort(Comparator.comparing(table -> table.get(1)));
        for (List<String> table : tables) {
            String name = quoted(table.get(0));
            script.append(
                    CLOCK + OffsetDateTime.parse(table.get(1).replace(' ', 'T')).toInstant() + "\n");
            script.append(server.rows("DESCRIBE TABLE " + name).stream()
                    .map(column -> quoted(column.get(0)) + " " + column.get(1)
                            + (column.get(3).equals("N") ? " NOT NULL" : ""))
                    .collect(Collectors.joining(", ", "CREATE TABLE " + name + " (", ");\n")));
            if (table.get(4).equals("ON")) {
                script.append("ALTER TABLE " + name + " SET CHANGE_TRACKING = TRUE;\n");
            }
            for (List<String> row : server.rows("SELECT * FROM " + name)) {
                script.append(row.stream()
                        .map(value -> value == null ? "NULL" : SnowflakeOptions.literal(value))
                        .collect(Collectors.joining(", ", "INSERT INTO " + name + " VALUES (", ");\n")));
            }
        }
        return script + CLOCK + server.now() + "\n";
    }

    static void restore(String script, Database database) throws SQLException {
        try (Connection connection = database.connect();
                Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            // By any other call, SQLite's driver runs only the first statement.
            statement.executeUpdate(script);
        }
    }

    static void restore(String script, SnowflakeStandIn server) {
        for (String line : script.lines().toList()) {
            if (line.startsWith(CLOCK)) {
                // A statement moves the clock by a millisecond before it runs.
                server.advance(Duration.between(server.now(), Instant.parse(line.substring(CLOCK.length())))
                        .minusMillis(1));
            } else {
                server.rows(line.substring(0, line.length() - 1));
            }
        }
    }

    /** The first column of a query's rows. */
    static List<String> texts(Database database, String query) throws SQLException {
        try (Connection connection = database.connect();
                Statement statement = connection.createStatement()) {
            return texts(statement, query);
        }
    }

    private static List<String> texts(Statement statement, String query) throws SQLException {
        List<String> texts = new ArrayList<>();
        try (ResultSet rows = statement.executeQuery(query)) {
            while (rows.next()) {
                texts.add(rows.getString(1));
            }
        }
        return texts;
    }

    /** From a query for the statements that define things, one for the tables, and the function that makes a literal. */
    private static String dump(Statement statement, String schema, String tables, String literal) throws SQLException {
        List<String> lines = texts(statement, schema);
        for (String table : texts(statement, tables + " ORDER BY 1")) {
            List<String> values = new ArrayList<>();
            try (ResultSet rows = statement.executeQuery("SELECT * FROM " + quoted(table))) {
                for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
                    values.add(literal + "(" + quoted(rows.getMetaData().getColumnName(i)) + ")");
                }
            }
            texts(statement, "SELECT " + String.join(" || ', ' || ", values) + " FROM " + quoted(table))
                    .forEach(row -> lines.add("INSERT INTO " + quoted(table) + " VALUES (" + row + ")"));
        }
        return String.join(";\n", lines) + ";\n";
    }

    private static String quoted(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }
}
