package dev.firth.rows.servers;

import dev.firth.storage.servers.ServerProcess;
import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicInteger;

/** A real PostgreSQL on loopback, which asks for passwords. One serves all tests of a JVM, and ends with it. */
public final class PostgresServer {
    public static final String USER = "firth";
    public static final String PASSWORD = "a-password-for-tests";

    private static PostgresServer shared;

    private final int port;
    private final AtomicInteger databases = new AtomicInteger();

    private PostgresServer() throws IOException {
        port = EmbeddedPostgres.builder()
                .setPort(ServerProcess.reservePort())
                .setServerConfig("listen_addresses", "127.0.0.1")
                .setLocaleConfig("locale", "C")
                .setPGStartupWait(Duration.ofMinutes(2))
                .start()
                .getPort();
        String rules = "VALUES ('host all postgres 127.0.0.1/32 trust'), ('host all all 127.0.0.1/32 scram-sha-256')";
        database("postgres", "postgres")
                .execute(
                        "CREATE ROLE " + USER + " SUPERUSER LOGIN PASSWORD '" + PASSWORD + "'",
                        "DO $do$ BEGIN EXECUTE format($$COPY (" + rules
                                + ") TO %L$$, current_setting('hba_file')); END $do$",
                        "SELECT pg_reload_conf()");
    }

    public static synchronized PostgresServer shared() {
        if (shared == null) {
            try {
                shared = new PostgresServer();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return shared;
    }

    public Database newDatabase() {
        return newDatabase("UTF8");
    }

    /** An empty database, whose sessions start with awkward settings so that code which leans on them fails. */
    public Database newDatabase(String encoding) {
        String name = "test_" + databases.incrementAndGet();
        String alter = "ALTER DATABASE " + name + " SET ";
        database("postgres", "postgres")
                .execute(
                        "CREATE DATABASE " + name + " TEMPLATE template0 ENCODING '" + encoding + "'",
                        alter + "extra_float_digits = -5",
                        alter + "bytea_output = 'escape'",
                        alter + "TimeZone = 'Asia/Kathmandu'",
                        alter + "DateStyle = 'German, DMY'");
        return database(name, USER);
    }

    private Database database(String name, String user) {
        Properties login = new Properties();
        login.putAll(Map.of("user", user, "password", PASSWORD));
        return new Database(
                "postgresql",
                Map.of("host", "127.0.0.1", "port", "" + port, "database", name, "user", user, "password", PASSWORD),
                "jdbc:postgresql://127.0.0.1:" + port + "/" + name,
                login);
    }
}
