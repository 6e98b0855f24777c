package dev.firth.rows.jdbc;

import dev.firth.rows.Batch;
import dev.firth.storage.FirthException;
import dev.firth.storage.Threads;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.postgresql.copy.CopyOut;

/**
 * Reads rows by binary COPY. A thread of its own decodes a few batches ahead of the consumer. A COPY can be stopped only
 * by cancelling it, which would end the pinned transaction, so it runs under a savepoint.
 */
final class PostgresCopyOut {
    private static final int HEADER_BYTES = 19;
    private static final int BATCHES_AHEAD = 2;
    private static final Batch END = new Batch(0, List.of(), null);

    private final Session session;
    private final List<SqlColumn> columns;
    private final BlockingQueue<Batch> ready = new ArrayBlockingQueue<>(BATCHES_AHEAD);
    private volatile boolean unwanted;
    private volatile boolean finished;
    private volatile @Nullable Throwable failure;

    private PostgresCopyOut(Session session, List<SqlColumn> columns) {
        this.session = session;
        this.columns = columns;
    }

    /** {@code rows} is what follows {@code FROM}. */
    static void read(Session session, List<SqlColumn> columns, String rows, Predicate<Batch> consumer)
            throws SQLException {
        String selected = columns.stream()
                .map(column -> Relation.ALIAS + "." + PostgresDialect.SYNTAX.name(column.name())
                        + (PostgresDecoder.Form.of(column.type()) == PostgresDecoder.Form.SPELT ? "::text" : ""))
                .collect(Collectors.joining(", "));
        session.execute("SAVEPOINT firth_read");
        new PostgresCopyOut(session, columns)
                .run("COPY (SELECT " + selected + " FROM " + rows + ") TO STDOUT (FORMAT binary)", consumer);
    }

    private void run(String sql, Predicate<Batch> consumer) throws SQLException {
        session.streaming(true);
        Thread thread = Threads.daemon("firth-copy-out", () -> produce(sql));
        thread.start();
        boolean ended = false;
        try {
            for (boolean goOn = true; goOn; ) {
                Batch batch = ready.take();
                ended = batch.size() == 0;
                goOn = !ended && consumer.test(batch);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw DatabaseErrors.interrupted(session.name());
        } finally {
            if (!ended) {
                abandon();
            }
            session.streaming(false);
            // If this fails the connection is lost, as the next statement will tell.
            Session.optionally(() -> session.execute(
                    (unwanted || failure != null ? "ROLLBACK TO firth_read; " : "") + "RELEASE firth_read"));
        }
        if (ended && failure instanceof SQLException refusal) {
            throw refusal;
        } else if (ended) {
            Threads.rethrow(failure);
        }
    }

    /** Waits until the connection is free again. The request is repeated in case it came before the statement. */
    private void abandon() {
        unwanted = true;
        boolean interrupted = Thread.interrupted();
        for (Batch batch = null; batch == null || batch.size() > 0; ) {
            if (batch == null && !finished) {
                cancel();
            }
            try {
                batch = ready.poll(1, TimeUnit.SECONDS);
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private void cancel() {
        Session.optionally(() -> PostgresDialect.driver(session).cancelQuery());
    }

    private void produce(String sql) {
        CopyOut copy = null;
        try {
            copy = PostgresDialect.driver(session).getCopyAPI().copyOut(sql);
            decode(copy);
        } catch (SQLException | RuntimeException | Error e) {
            failure = e;
        }
        if (copy != null && copy.isActive()) {
            drain(copy);
        }
        finished = true;
        hand(END);
    }

    /** The server sends a message for each row, and puts the header before the first. */
    private void decode(CopyOut copy) throws SQLException {
        PostgresDecoder decoder = new PostgresDecoder(columns, null);
        int start = HEADER_BYTES;
        for (byte[] message = copy.readFromCopy(); message != null; message = copy.readFromCopy()) {
            if (unwanted) {
                continue;
            }
            if (start < message.length) {
                decoder.add(message, start);
            }
            start = 0;
            if (decoder.isFull()) {
                hand(decoder.batch());
                decoder = new PostgresDecoder(columns, decoder);
            }
        }
        finished = true;
        Batch last = decoder.batch();
        if (last.size() > 0) {
            hand(last);
        }
    }

    /** After a failure on this side. One in the driver may have left a message half read, so nothing more can be trusted. */
    private void drain(CopyOut copy) {
        if (failure instanceof FirthException) {
            cancel();
            Session.optionally(() -> {
                while (copy.isActive()) {
                    copy.readFromCopy();
                }
            });
        }
        if (copy.isActive()) {
            Session.optionally(() -> session.connection().abort(Runnable::run));
        }
    }

    private void hand(Batch batch) {
        try {
            ready.put(batch);
        } catch (InterruptedException e) {
            throw new IllegalStateException("Nothing interrupts this thread", e);
        }
    }
}
