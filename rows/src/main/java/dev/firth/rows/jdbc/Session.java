package dev.firth.rows.jdbc;

import static java.util.Objects.requireNonNull;

import dev.firth.rows.Connection;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Redactor;
import dev.firth.storage.Threads;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One connection, on which one thread works at a time. It turns the driver's failures into Firth's. */
final class Session implements AutoCloseable {
    private final String name;
    private final Dialect dialect;
    private final boolean isQuery;
    private final boolean writes;
    private final Redactor redactor;
    private final java.sql.Connection connection;
    private volatile boolean streaming;
    private volatile @Nullable FirthException blamed;
    private Runnable onClose = () -> {};

    /** Work that calls the driver. */
    interface Work<T> {
        T run() throws SQLException;
    }

    /** Work that may find nothing. */
    interface Search<T> {
        @Nullable
        T run() throws SQLException;
    }

    /** Takes a result that stands before its first row. */
    interface Reader<T> {
        T read(ResultSet result) throws SQLException;
    }

    private Session(Connection settings, Dialect dialect, boolean isQuery, boolean writes) {
        this.writes = writes;
        this.name = settings.name();
        this.dialect = dialect;
        this.isQuery = isQuery;
        this.redactor = Login.redactor(settings);
        this.connection = await(settings, dialect.login(settings));
    }

    static void requireKnown(Connection settings, Dialect dialect) {
        settings.requireOnly(
                Stream.concat(dialect.keys().stream(), Login.KEYS.stream()).toList());
    }

    /** {@code isQuery} says whether the user's own SQL will run, and so may be to blame for a failure. */
    static Session open(Connection settings, Dialect dialect, boolean isQuery) {
        requireKnown(settings, dialect);
        return new Session(settings, dialect, isQuery, false);
    }

    /**
     * A session that may write. Each statement commits by itself until auto-commit is turned off, and closing rolls back
     * what is open. Interrupting a thread cancels the statement that it waits for.
     */
    static Session openToWrite(Connection settings, Dialect dialect) {
        requireKnown(settings, dialect);
        return new Session(settings, dialect, true, true);
    }

    Dialect dialect() {
        return dialect;
    }

    /** The connection's name. */
    String name() {
        return name;
    }

    String masked(String text) {
        return redactor.redact(text);
    }

    /** Says whether a COPY has the connection. The driver would make any statement wait for its end. */
    void streaming(boolean active) {
        streaming = active;
    }

    /** Gives the reason for which another thread is about to cancel the statement. */
    void blame(FirthException reason) {
        blamed = reason;
    }

    void onClose(Runnable action) {
        onClose = action;
    }

    /** The driver's words, with no secret in them. */
    String said(SQLException failure) {
        return DatabaseErrors.said(failure, redactor);
    }

    /** Connects on a thread of its own, since drivers share no setting for a timeout and some have none. */
    private java.sql.Connection await(Connection settings, Login login) {
        int seconds = Login.timeoutSeconds(settings);
        CompletableFuture<java.sql.Connection> opened = new CompletableFuture<>();
        Thread thread = Threads.daemon("firth-connect", () -> connect(settings, login, opened));
        thread.start();
        try {
            return opened.get(seconds, TimeUnit.SECONDS);
        } catch (ExecutionException e) {
            Throwable cause = requireNonNull(e.getCause());
            if (cause instanceof FirthException refusal) {
                throw refusal;
            }
            ErrorCode code =
                    cause instanceof SQLException failure ? dialect.classify(failure) : ErrorCode.INVALID_CONNECTION;
            throw DatabaseErrors.failed(
                    name, code == ErrorCode.QUERY_REFUSED ? ErrorCode.INVALID_CONNECTION : code, cause, redactor);
        } catch (TimeoutException e) {
            throw DatabaseErrors.timedOut(name, seconds);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw DatabaseErrors.interrupted(name);
        } finally {
            opened.cancel(false);
            if (opened.isCancelled()) {
                thread.interrupt();
            }
        }
    }

    private void connect(Connection settings, Login login, CompletableFuture<java.sql.Connection> opened) {
        java.sql.Connection made = null;
        try {
            made = login.connect();
            if (made == null) {
                throw settings.invalid("has a url that its driver does not take", "Check the url's spelling");
            }
            if (writes) {
                dialect.prepareToWrite(made);
            } else {
                dialect.prepare(made);
            }
            if (opened.complete(made)) {
                return;
            }
        } catch (SQLException | RuntimeException | LinkageError e) {
            opened.completeExceptionally(e);
        }
        if (made != null) {
            close(made);
        }
    }

    java.sql.Connection connection() {
        return connection;
    }

    synchronized <T> T call(Work<T> work) {
        try {
            return work.run();
        } catch (SQLException e) {
            FirthException reason = blamed;
            if (reason != null) {
                throw reason;
            } else if (writes && Thread.currentThread().isInterrupted()) {
                throw DatabaseErrors.interrupted(name);
            }
            // A broken constraint blames the statement.
            boolean broken = writes && Objects.toString(e.getSQLState(), "").startsWith("23");
            ErrorCode code = broken ? ErrorCode.QUERY_REFUSED : dialect.classify(e);
            throw failed(code == ErrorCode.QUERY_REFUSED && !isQuery ? ErrorCode.DATABASE_FAILED : code, e);
        }
    }

    /** The same for work that may find nothing. */
    <T> @Nullable T find(Search<T> search) {
        return call(() -> Optional.ofNullable(search.run())).orElse(null);
    }

    FirthException failed(ErrorCode code, SQLException failure) {
        return writes
                ? DatabaseErrors.writeFailed(name, code, failure, redactor)
                : DatabaseErrors.failed(name, code, failure, redactor);
    }

    /** Runs a statement's work. In a session that writes, an interrupt of this thread cancels it. */
    <T> T cancellable(Statement statement, Work<T> work) throws SQLException {
        return writes ? Cancelling.during(statement::cancel, work) : work.run();
    }

    /** Returns how many rows the statement wrote. */
    long update(String sql) throws SQLException {
        try (Statement statement = statement()) {
            cancellable(statement, () -> statement.execute(sql));
            return Math.max(0, affected(statement));
        }
    }

    /** Negative where the statement has no further count. */
    static long affected(Statement statement) throws SQLException {
        try {
            return statement.getLargeUpdateCount();
        } catch (SQLException | UnsupportedOperationException olderDriver) {
            return statement.getUpdateCount();
        }
    }

    void execute(String sql) throws SQLException {
        try (Statement statement = statement()) {
            cancellable(statement, () -> statement.execute(sql));
        }
    }

    /** {@code large} asks for a cursor, which bounds memory and may keep the server from working in parallel. */
    <T> T query(String sql, boolean large, Reader<T> reader) throws SQLException {
        try (Statement statement = statement()) {
            if (large) {
                statement.setFetchSize(dialect.firstFetch());
            }
            try (ResultSet result = cancellable(statement, () -> statement.executeQuery(sql))) {
                return reader.read(result);
            }
        }
    }

    /** A small result as text, in which NULL is empty. */
    List<List<String>> texts(String sql) throws SQLException {
        return query(sql, false, result -> {
            List<List<String>> rows = new ArrayList<>();
            int width = result.getMetaData().getColumnCount();
            while (result.next()) {
                List<String> row = new ArrayList<>();
                for (int i = 1; i <= width; i++) {
                    row.add(Objects.toString(result.getString(i), ""));
                }
                rows.add(row);
            }
            return rows;
        });
    }

    /** The first value of a result, or an empty text if it has none. */
    String text(String sql) throws SQLException {
        List<List<String>> rows = texts(sql);
        return rows.isEmpty() ? "" : rows.get(0).get(0);
    }

    Statement statement() throws SQLException {
        if (streaming) {
            throw new IllegalStateException("A statement cannot run while rows stream through " + name);
        }
        Statement statement = connection.createStatement();
        // Otherwise a driver rewrites whatever stands in braces.
        optionally(() -> statement.setEscapeProcessing(false));
        return statement;
    }

    /** A call to the driver that gives nothing back. */
    interface Request {
        void send() throws SQLException;
    }

    /** For a request that a driver is free to refuse. Returns whether it was granted. */
    static boolean optionally(Request request) {
        try {
            request.send();
            return true;
        } catch (SQLException | UnsupportedOperationException refused) {
            return false;
        }
    }

    @Override
    public void close() {
        onClose.run();
        if (streaming) {
            optionally(() -> connection.abort(Runnable::run));
        }
        close(connection);
    }

    /** Some drivers commit when they close. The server drops what is not committed, so a failure here loses nothing. */
    private static void close(java.sql.Connection connection) {
        optionally(connection::rollback);
        optionally(connection::close);
    }
}
