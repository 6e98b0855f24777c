package dev.firth.rows.jdbc;

import dev.firth.rows.Column;
import dev.firth.rows.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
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
        try (Session session = Session.openToWrite(connection, Databases.dialect(connection))) {
            requireEnded(scripts, session.dialect().syntax());
            return session.call(() -> run(session, scripts, mostRows));
        }
    }

    /** The end of the session would undo an open transaction, with no error. A batch is not split to tell. */
    private static void requireEnded(List<Script> scripts, Syntax syntax) {
        boolean open = scripts.stream()
                .flatMap(script -> Statements.split(script.text(), syntax).stream())
                .filter(Statements.One::controlsTransaction)
                .map(Statements.One::leavesTransaction)
                .reduce(false, (earlier, later) -> later);
        if (open && !syntax.has(Syntax.Feature.BATCHES)) {
            throw DatabaseErrors.badScript("begins a transaction and has no COMMIT for it");
        }
    }

    /** Runs a load's script in its session, and in its transaction if it has one. */
    static void run(Session session, String script) throws SQLException {
        run(session, List.of(new Script(script, List.of())), Integer.MAX_VALUE);
    }

    /** Nothing runs unless every script is whole. */
    private static List<Result> run(Session session, List<Script> scripts, int mostRows) throws SQLException {
        List<Script> statements = new ArrayList<>();
        for (Script script : scripts) {
            statements.addAll(statements(script, session.dialect().syntax()));
        }
        List<Result> results = new ArrayList<>();
        for (Script statement : statements) {
            if (statement.parameters().isEmpty()) {
                try (Statement plain = session.statement()) {
                    collect(session, plain, () -> plain.execute(statement.text()), mostRows, results);
                }
            } else {
                try (PreparedStatement prepared = session.connection().prepareStatement(statement.text())) {
                    for (int i = 0; i < statement.parameters().size(); i++) {
                        session.dialect()
                                .bind(prepared, i + 1, statement.parameters().get(i));
                    }
                    collect(session, prepared, prepared::execute, mostRows, results);
                }
            }
        }
        return results;
    }

    /** In a script without parameters, a question mark is an operator. */
    private static List<Script> statements(Script script, Syntax syntax) {
        List<Statements.One> all = Statements.split(script.text(), syntax);
        List<@Nullable Object> given = script.parameters();
        int marks = all.stream().mapToInt(Statements.One::marks).sum();
        if (!given.isEmpty() && marks != given.size()) {
            throw DatabaseErrors.badScript("has " + marks + " question marks for " + given.size() + " parameters");
        }
        List<Script> statements = new ArrayList<>();
        int used = 0;
        for (Statements.One one : all) {
            int count = given.isEmpty() ? 0 : one.marks();
            statements.add(new Script(one.text(), given.subList(used, used + count)));
            used += count;
        }
        return statements;
    }

    private static void collect(
            Session session, Statement statement, Session.Work<Boolean> execute, int mostRows, List<Result> results)
            throws SQLException {
        // Otherwise a driver holds the whole result in memory.
        if (mostRows < Integer.MAX_VALUE) {
            Session.optionally(() -> statement.setMaxRows(mostRows + 1));
        }
        session.cancellable(statement, () -> {
            boolean hasRows = execute.run();
            // A batch gives a result for each of its statements, and reports a failure only when it is reached.
            boolean several = session.dialect().syntax().has(Syntax.Feature.BATCHES);
            do {
                results.add(
                        hasRows
                                ? rows(session.dialect(), statement, mostRows)
                                : new Result(List.of(), List.of(), Math.max(0, Session.affected(statement)), false));
                hasRows = several && statement.getMoreResults();
            } while (hasRows || (several && statement.getUpdateCount() >= 0));
            return true;
        });
    }

    private static Result rows(Dialect dialect, Statement statement, int mostRows) throws SQLException {
        try (ResultSet result = statement.getResultSet()) {
            List<SqlColumn> columns = SqlColumn.allOf(result, dialect::resultType);
            List<List<@Nullable Object>> rows = new ArrayList<>();
            boolean more = result.next();
            for (; more && rows.size() < mostRows; more = result.next()) {
                List<@Nullable Object> row = new ArrayList<>();
                for (SqlColumn column : columns) {
                    try {
                        row.add(dialect.resultValue(result, row.size() + 1, column.type()));
                    } catch (UnreadableValue e) {
                        throw DatabaseErrors.unreadableValue(column.name(), e);
                    }
                }
                rows.add(row);
            }
            return new Result(columns.stream().map(SqlColumn::column).toList(), rows, 0, more);
        }
    }
}
