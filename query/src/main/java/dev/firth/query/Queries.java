package dev.firth.query;

import dev.firth.query.syntax.Token;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** Runs queries. Safe for many threads. */
public final class Queries implements AutoCloseable {
    private final Limits limits;

    /**
     * What one query may use.
     *
     * @param memory in bytes
     */
    public record Limits(long memory, Duration time) {
        public static final Limits DEFAULTS = new Limits(1L << 30, Duration.ofMinutes(5));
    }

    /** Starts nothing until the first query. */
    public Queries(Limits limits) {
        this.limits = limits;
    }

    /** Whether the statement is one for {@link #run}. */
    public static boolean isQuery(List<Token> statement) {
        return Stream.of("SELECT", "WITH", "VALUES", "(").anyMatch(statement.get(0)::is);
    }

    public Rows run(List<Token> statement, Scope scope) {
        throw new UnsupportedOperationException(limits.toString());
    }

    @Override
    public void close() {}
}
