package dev.firth.query;

import dev.firth.formats.Json;
import dev.firth.query.child.Message;
import dev.firth.query.syntax.Token;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.jspecify.annotations.Nullable;

/** Runs queries, each in a child process that is kept for the next. Safe for many threads. */
public final class Queries implements AutoCloseable {
    static final int AT_ONCE = 4;
    private static final Duration KEPT_WARM = Duration.ofMinutes(5);

    private final Limits limits;
    private final Semaphore turns = new Semaphore(AT_ONCE, true);
    private final Set<Worker> workers = new HashSet<>();
    private final Deque<Idle> idle = new ArrayDeque<>();
    private boolean closed;

    /**
     * What one query may use.
     *
     * @param memory in bytes
     */
    public record Limits(long memory, Duration time) {
        public static final Limits DEFAULTS = new Limits(1L << 30, Duration.ofMinutes(5));
    }

    private record Idle(Worker worker, long since) {}

    /** Starts nothing until the first query. */
    public Queries(Limits limits) {
        this.limits = limits;
    }

    /** Whether the statement is one for {@link #run}. */
    public static boolean isQuery(List<Token> statement) {
        return Stream.of("SELECT", "WITH", "VALUES", "(", "EXPLAIN").anyMatch(statement.get(0)::is);
    }

    /** The scope is called on this thread, and its tables' files are read on others. An interrupt cancels the query. */
    public Rows run(List<Token> statement, Scope scope) {
        Rows called = Call.alone(new Syntax(statement), scope);
        return called != null ? called : Messages.rows(inChild(request(statement, null), scope, null));
    }

    /** The columns for a table of a query's rows, under these names or else the query's own. It reads no row. */
    public Schema columns(List<Token> query, List<String> names, Scope scope) {
        return SchemaParser.fromJson(inChild(request(query, names), scope, null).text("schema"));
    }

    /**
     * Runs a modification and commits it. Where that fails with {@code PUBLISH_CONTENDED}, nothing has changed, and it
     * may be run again on a newer state.
     */
    public Rows write(Modification statement, Scope scope, Commit commit) {
        return commit.discardingOnFailure(() -> {
            Message done = inChild(request(statement.syntax.tokens(), null), scope, commit);
            commit.publish(done.list("removed"), statement.overwrites);
            return Messages.rows(done);
        });
    }

    private static Map<?, ?> request(List<Token> statement, @Nullable List<String> names) {
        return Json.object("tokens", statement.stream().map(Messages::of).toList(), "names", names);
    }

    private Message inChild(Map<?, ?> request, Scope scope, @Nullable Commit commit) {
        long deadline = System.nanoTime() + limits.time().toNanos();
        try {
            if (!turns.tryAcquire(limits.time().toNanos(), TimeUnit.NANOSECONDS)) {
                throw QueryErrors.busy(AT_ONCE);
            }
            try {
                Worker worker = take();
                try {
                    return worker.run(request, scope, commit, deadline);
                } finally {
                    release(worker);
                }
            } finally {
                turns.release();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw QueryErrors.cancelled();
        }
    }

    /** Cancels the queries that are running. */
    @Override
    public synchronized void close() {
        closed = true;
        workers.forEach(Worker::close);
        workers.clear();
        idle.clear();
    }

    private synchronized Worker take() {
        if (closed) {
            throw QueryErrors.cancelled();
        }
        for (Idle warm = idle.pollLast(); warm != null; warm = idle.pollLast()) {
            if (warm.worker.isReady()) {
                return warm.worker;
            }
            retire(warm.worker);
        }
        Worker started = Worker.start(limits);
        workers.add(started);
        return started;
    }

    private synchronized void release(Worker worker) {
        if (closed || !worker.isReady()) {
            retire(worker);
            return;
        }
        Idle entry = new Idle(worker, System.nanoTime());
        idle.add(entry);
        CompletableFuture.delayedExecutor(KEPT_WARM.toSeconds(), TimeUnit.SECONDS)
                .execute(() -> expire(entry));
    }

    private synchronized void expire(Idle entry) {
        if (idle.remove(entry)) {
            retire(entry.worker);
        }
    }

    private void retire(Worker worker) {
        workers.remove(worker);
        worker.close();
    }
}
