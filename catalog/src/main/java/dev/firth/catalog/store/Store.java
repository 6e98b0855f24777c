package dev.firth.catalog.store;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.firth.storage.Redactor;
import dev.firth.storage.Secret;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The database that holds the catalog. Writes take turns, also among servers, so each sees a state that stands still. */
public final class Store implements AutoCloseable {
    private static final String POSTGRESQL = "jdbc:postgresql:";
    private static final String SQLITE = "jdbc:sqlite:";
    private static final int CONNECTIONS = 8;
    private static final int PATIENCE_MILLIS = 15_000;
    /** "firth" in ASCII, as the key of PostgreSQL's advisory lock. */
    private static final long LOCK = 0x66_69_72_74_68L;

    /** A process that stalls in a write must not keep the lock from the others until their leases run out. */
    private static final String NO_STALL = "set_config('idle_in_transaction_session_timeout', '30s', true)";

    private final Redactor redactor = new Redactor();
    private final HikariDataSource pool;
    private final List<String> begin;
    private final boolean shared;
    private final ReentrantLock writing = new ReentrantLock(true);

    /** Work on the entries. */
    public interface Work<T> {
        T run(Entries entries) throws SQLException;
    }

    /** Work that may find nothing. */
    public interface Search<T> {
        @Nullable
        T run(Entries entries) throws SQLException;
    }

    private interface Transaction<T> {
        T run(Connection connection) throws SQLException;
    }

    private Store(Secret url, @Nullable Secret password) {
        HikariConfig config = new HikariConfig();
        String text = redactor.guard(url);
        Matcher inUrl = Pattern.compile("(?i)password=([^&]*)").matcher(text);
        while (inUrl.find()) {
            redactor.guard(new Secret(inUrl.group(1)));
        }
        shared = text.startsWith(POSTGRESQL);
        if (shared) {
            config.setDriverClassName("org.postgresql.Driver");
            config.setPassword(password == null ? null : redactor.guard(password));
            config.addDataSourceProperty("socketTimeout", "60");
            begin = List.of(
                    "BEGIN ISOLATION LEVEL READ COMMITTED",
                    "SELECT " + NO_STALL + ", pg_advisory_xact_lock(" + LOCK + ")");
        } else if (text.startsWith(SQLITE) && !text.contains(":memory:") && text.length() > SQLITE.length()) {
            config.setDriverClassName("org.sqlite.JDBC");
            config.addDataSourceProperty("journal_mode", "WAL");
            config.addDataSourceProperty("synchronous", "FULL");
            config.addDataSourceProperty("busy_timeout", Integer.toString(PATIENCE_MILLIS));
            begin = List.of("BEGIN IMMEDIATE");
        } else {
            throw StoreErrors.unknownStore();
        }
        config.setJdbcUrl(text);
        config.setMaximumPoolSize(CONNECTIONS);
        config.setMinimumIdle(1);
        config.setConnectionTimeout(PATIENCE_MILLIS);
        try {
            pool = new HikariDataSource(config);
        } catch (RuntimeException e) {
            throw StoreErrors.storeFailed(redactor, e);
        }
    }

    /** Opens a store by its JDBC URL, and makes its tables or brings them up to date. */
    public static Store open(Secret url, @Nullable Secret password) {
        return open(url, password, Migrations.STEPS);
    }

    /** Opens or makes an SQLite store. */
    public static Store embedded(Path file) {
        return open(new Secret(SQLITE + file.toAbsolutePath().toUri()), null);
    }

    public static Store open(Secret url, @Nullable Secret password, List<List<String>> steps) {
        Store store = new Store(url, password);
        try {
            return store.transact(connection -> {
                Migrations.apply(connection, steps);
                return store;
            });
        } catch (RuntimeException e) {
            store.close();
            throw e;
        }
    }

    /** Each statement sees what is committed at its start. */
    public <T> T read(Work<T> work) {
        try (Connection connection = pool.getConnection()) {
            return work.run(new Entries(new Jdbc(connection)));
        } catch (SQLException e) {
            throw StoreErrors.storeFailed(redactor, e);
        }
    }

    public <T> @Nullable T find(Search<T> search) {
        Optional<T> found = read(entries -> Optional.ofNullable(search.run(entries)));
        return found.orElse(null);
    }

    /** Whether other servers may use it too. */
    public boolean isShared() {
        return shared;
    }

    /**
     * All of the work or none of it, and durable on return. After {@code PUBLISH_UNKNOWN} it may or may not have been
     * done, and after any other failure it has not.
     */
    public <T> T write(Work<T> work) {
        // SQLite's own wait for its lock sleeps, and so would leave the store idle while writers queue.
        if (!takeTurn()) {
            throw StoreErrors.storeFailed(redactor, new SQLException("Other writes have held it for too long"));
        }
        try {
            return transact(connection -> work.run(new Entries(new Jdbc(connection))));
        } finally {
            writing.unlock();
        }
    }

    @Override
    public void close() {
        pool.close();
    }

    private boolean takeTurn() {
        try {
            return writing.tryLock(PATIENCE_MILLIS, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    private <T> T transact(Transaction<T> work) {
        boolean committing = false;
        try (Connection connection = pool.getConnection();
                Statement control = connection.createStatement()) {
            try {
                for (String sql : begin) {
                    control.execute(sql);
                }
                T result = work.run(connection);
                committing = true;
                control.execute("COMMIT");
                return result;
            } catch (SQLException | RuntimeException | Error e) {
                rollBack(connection, control);
                throw e;
            }
        } catch (SQLException e) {
            throw committing ? StoreErrors.outcomeUnknown(redactor, e) : StoreErrors.storeFailed(redactor, e);
        }
    }

    private void rollBack(Connection connection, Statement control) {
        try {
            control.execute("ROLLBACK");
        } catch (SQLException unsure) {
            pool.evictConnection(connection);
        }
    }
}
