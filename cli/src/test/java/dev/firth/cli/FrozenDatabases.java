package dev.firth.cli;

import dev.firth.rows.servers.Database;
import dev.firth.rows.servers.PostgresServer;
import dev.firth.rows.servers.snowflake.SnowflakeStandIn;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.sqlite.JDBC;

/** The databases of a {@link FrozenSet}, which start empty. Between runs they are scripts in its home. */
final class FrozenDatabases implements AutoCloseable {
    /** Each is named after its type, which has a table of cursors of its own kind. */
    static final List<String> SINKS = List.of("postgresql", "jdbc", "snowflake");

    /** All that differs between machines comes from the environment. */
    static final String CONNECTIONS = """
            postgresql: {type: postgresql, url: {env: POSTGRES_URL}, user: {env: POSTGRES_USER}, password: {env: POSTGRES_PASSWORD}}
            jdbc: {type: jdbc, url: {env: SQLITE_URL}, driver: {env: SQLITE_DRIVER}}
            snowflake:
              type: snowflake
              account: acme-test
              host: 127.0.0.1
              port: {env: SNOWFLAKE_PORT}
              user: writer
              password: {env: SNOWFLAKE_PASSWORD}
              database: sales
              schema: public
              properties: {ssl: off}
            """;

    final Database store = PostgresServer.shared().newDatabase();
    final Database postgres = PostgresServer.shared().newDatabase();
    final SnowflakeStandIn snowflake = new SnowflakeStandIn();

    private final Database sqlite;
    private final Path home;

    /** From here on the set's commands reach them, and keep the catalog in {@link #store}. */
    FrozenDatabases(FrozenSet set) throws IOException, URISyntaxException {
        home = set.home;
        sqlite = SqlDumps.sqlite(Files.createDirectory(home.resolve("sqlite")).resolve("sink.db"));
        Path driver = Path.of(
                JDBC.class.getProtectionDomain().getCodeSource().getLocation().toURI());
        set.flags.addAll(List.of("--store", storeUrl(store)));
        set.environment.putAll(Map.of(
                "FIRTH_STORE_PASSWORD",
                PostgresServer.PASSWORD,
                "POSTGRES_URL",
                postgres.url(),
                "POSTGRES_USER",
                PostgresServer.USER,
                "POSTGRES_PASSWORD",
                PostgresServer.PASSWORD,
                "SQLITE_URL",
                sqlite.url(),
                "SQLITE_DRIVER",
                driver.toString(),
                "SNOWFLAKE_PORT",
                Integer.toString(snowflake.port()),
                "SNOWFLAKE_PASSWORD",
                SnowflakeStandIn.PASSWORD));
    }

    static String storeUrl(Database database) {
        return database.url() + "?user=" + PostgresServer.USER;
    }

    void dump() throws IOException, SQLException {
        Files.writeString(home.resolve("store.sql"), SqlDumps.ofPostgres(store));
        Files.writeString(home.resolve("postgresql.sql"), SqlDumps.ofPostgres(postgres));
        Files.writeString(home.resolve("jdbc.sql"), SqlDumps.ofSqlite(sqlite));
        Files.writeString(home.resolve("snowflake.sql"), SqlDumps.ofSnowflake(snowflake));
    }

    void restore() throws IOException, SQLException {
        SqlDumps.restore(Files.readString(home.resolve("store.sql")), store);
        SqlDumps.restore(Files.readString(home.resolve("postgresql.sql")), postgres);
        SqlDumps.restore(Files.readString(home.resolve("jdbc.sql")), sqlite);
        SqlDumps.restore(Files.readString(home.resolve("snowflake.sql")), snowflake);
    }

    /** A table of orders in one of {@link #SINKS}, as lines of CSV, read without Firth. */
    List<String> rows(String sink, String table) throws SQLException {
        String query = "SELECT \"id\" || ',' || \"item\" || ',' || \"port\" FROM " + table;
        if (sink.equals("snowflake")) {
            return snowflake.rows(query).stream().map(row -> row.get(0)).toList();
        }
        return SqlDumps.texts(sink.equals("jdbc") ? sqlite : postgres, query);
    }

    @Override
    public void close() throws SQLException {
        snowflake.close();
    }
}
