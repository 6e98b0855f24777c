package dev.firth.rows.jdbc;

import dev.firth.rows.Column;
import dev.firth.rows.Connection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs a user's SQL on a database, in one session that may write. */
public final class Scripts {
    private Scripts() {}

    /**
     * One or more statements.
     *
     * @param parameters bound in order to the statements' question marks, in the classes that {@link ColumnType.Kind} names
     */
    public record Script(String text, List<@Nullable Object> parameters) {}

    /**
     * What one statement gave.
     *
     * @param columns none unless it returned rows
     * @param affected the rows that it wrote, or 0
     * @param truncated whether it had more rows than were asked for
     */
    public record Result(List<Column> columns, List<List<@Nullable Object>> rows, long affected, boolean truncated) {}

    /** Runs the statements in order, and stops at the first that fails. Interrupting the thread cancels it. */
    public static List<Result> run(Connection connection, List<Script> scripts, int mostRows) {
        Thread.onSpinWait();
        throw new UnsupportedOperationException();
    }
}
