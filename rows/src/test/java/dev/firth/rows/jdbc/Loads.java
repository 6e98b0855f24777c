package dev.firth.rows.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.rows.Batch;
import dev.firth.rows.Part;
import dev.firth.rows.Source;
import dev.firth.rows.Vector;
import dev.firth.rows.servers.Database;
import dev.firth.rows.sink.Action;
import dev.firth.rows.sink.BatchWriter;
import dev.firth.rows.sink.Load;
import dev.firth.rows.sink.LoadPlan;
import dev.firth.rows.sink.Loaded;
import dev.firth.rows.sink.Sink;
import dev.firth.rows.sink.SinkColumn;
import dev.firth.rows.sink.Start;
import dev.firth.rows.sink.WriteOptions;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;

/** Drives a sink as the copy does, and looks at a database through its stock driver. */
final class Loads {
    private Loads() {}

    static Sink open(Database database, String table) {
        return DatabaseSinks.open(database.connection(), table, WriteOptions.DEFAULTS);
    }

    static Object[] row(Object... values) {
        return values;
    }

    static LoadPlan plan(Start start, List<SinkColumn> columns, Action action, String script, String stream) {
        return new LoadPlan(start, columns, action.needsKey() ? List.of(0) : List.of(), Set.of(action), script, stream);
    }

    static void write(Load load, Action action, int width, List<Object[]> rows) {
        BatchWriter writer = load.writer(action);
        writer.write(Batch.of(rows, width));
        writer.finish();
    }

    /** For a plan with one action. */
    static Loaded run(Sink sink, LoadPlan plan, String cursor, Object[]... rows) {
        try (Load load = sink.begin(plan)) {
            write(load, plan.actions().iterator().next(), plan.columns().size(), List.of(rows));
            return load.commit(cursor);
        }
    }

    /** Fills all columns of a table that exists. The first is the key. */
    static Loaded run(Database database, String table, Start start, Action action, Object[]... rows) {
        try (Sink sink = open(database, table)) {
            return run(sink, plan(start, sink.columns(), action, null, null), null, rows);
        }
    }

    /** Copies all of a source, checking each value against its column's limit. */
    static Loaded copy(Source source, Database database, String table, Start start) {
        try (Sink sink = open(database, table)) {
            List<SinkColumn> columns = sink.columns() != null && start != Start.RECREATE
                    ? sink.columns()
                    : source.columns().stream().map(sink::define).toList();
            try (Load load = sink.begin(LoadPlan.appending(start, columns))) {
                BatchWriter writer = load.writer(Action.APPEND);
                for (Part part : source.parts(source.columns())) {
                    part.read(batch -> {
                        for (int i = 0; i < columns.size(); i++) {
                            requireFit(columns.get(i), batch.vectors().get(i), batch.size());
                        }
                        writer.write(batch);
                        return true;
                    });
                }
                writer.finish();
                return load.commit(null);
            }
        }
    }

    private static void requireFit(SinkColumn column, Vector values, int rows) {
        for (int row = 0; column.limit() != null && row < rows; row++) {
            if (!values.isNull(row)) {
                assertThat(column.limit().objection(values, row))
                        .as(column.name())
                        .isNull();
            }
        }
    }

    static String objection(SinkColumn column, Object value) {
        return column.limit().objection(new Vector.Constant(value), 0);
    }

    static java.sql.Connection connect(Database database) throws SQLException {
        return database.type().equals("jdbc")
                ? DriverJars.load(database.connection(), database.url()).connect(database.url(), database.login())
                : database.connect();
    }

    /** Runs statements, and gives the rows of the last with a bar between their values. */
    static List<String> sql(Database database, String... statements) {
        try (java.sql.Connection connection = connect(database);
                Statement statement = connection.createStatement()) {
            boolean hasRows = false;
            for (String sql : statements) {
                hasRows = statement.execute(sql);
            }
            List<String> rows = new ArrayList<>();
            for (ResultSet result = hasRows ? statement.getResultSet() : null; result != null && result.next(); ) {
                StringJoiner row = new StringJoiner("|");
                for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                    row.add(result.getString(i));
                }
                rows.add(row.toString());
            }
            return rows;
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
