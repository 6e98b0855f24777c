package dev.firth.rows.jdbc;

import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.Connection;
import dev.firth.rows.Source;
import dev.firth.rows.jdbc.PostgresTable.Field;
import dev.firth.rows.sink.Action;
import dev.firth.rows.sink.Load;
import dev.firth.rows.sink.LoadPlan;
import dev.firth.rows.sink.Sink;
import dev.firth.rows.sink.SinkColumn;
import dev.firth.rows.sink.Start;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A table of PostgreSQL. Its own session only looks, and a load has another. */
final class PostgresSink implements Sink {
    private static final Syntax SYNTAX = PostgresDialect.SYNTAX;

    private final Connection connection;
    private final Session session;
    private final List<String> parts;
    private final String name;
    private final @Nullable PostgresTable table;
    private final @Nullable List<SinkColumn> columns;
    private final Map<String, Optional<String>> cursors = new HashMap<>();

    PostgresSink(Connection connection, Session session, TableName written) throws SQLException {
        this.connection = connection;
        this.session = session;
        this.parts = locate(session, written);
        this.name = SYNTAX.name(parts);
        this.table = PostgresTable.read(session, parts);
        this.columns = table == null ? null : List.copyOf(table.columns(session, name));
    }

    /** The schema and the name, which for a new table is as PostgreSQL would fold it. */
    private static List<String> locate(Session session, TableName written) throws SQLException {
        written.parts().forEach(part -> PostgresPlan.requireName(part.folded(SYNTAX)));
        List<String> found = written.find(
                PostgresDialect.candidates(session, written).stream()
                        .map(row -> row.subList(0, 3))
                        .toList(),
                SYNTAX);
        if (found == null) {
            String test = written.schema() == null ? "nspname = current_schema()" : "TRUE";
            found = written.find(
                    session
                            .texts("SELECT current_database(), nspname FROM pg_catalog.pg_namespace WHERE " + test)
                            .stream()
                            .map(row -> List.of(
                                    row.get(0), row.get(1), written.table().folded(SYNTAX)))
                            .toList(),
                    SYNTAX);
        }
        if (found == null) {
            throw LoadErrors.noSchema(written.written());
        }
        return found.subList(1, 3);
    }

    @Override
    public String format() {
        return connection.type();
    }

    @Override
    public @Nullable List<SinkColumn> columns() {
        return columns;
    }

    @Override
    public List<String> generatedColumns() {
        return table == null
                ? List.of()
                : table.fields().stream()
                        .filter(Field::generated)
                        .map(Field::name)
                        .toList();
    }

    /** For a user who may only insert, a table with any page counts. */
    @Override
    public boolean hasRows() {
        PostgresTable found = table;
        return found != null
                && session.call(() -> {
                    boolean readable = session.text(
                                    "SELECT has_any_column_privilege(" + found.oid() + "::oid, 'SELECT')")
                            .equals("t");
                    return session.text(
                                    readable
                                            ? "SELECT EXISTS (SELECT FROM " + name + ")"
                                            : "SELECT pg_relation_size(" + found.oid() + ") > 0")
                            .equals("t");
                });
    }

    @Override
    public boolean isReadBy(Source source) {
        return source instanceof SqlSource rows && rows.isTable(session, name);
    }

    @Override
    public SinkColumn define(Column column) {
        PostgresPlan.requireName(column.name());
        return Field.of(column).column();
    }

    @Override
    public boolean widens(SinkColumn column, ColumnType wider) {
        Field field = table == null ? null : table.field(column);
        return field != null && PostgresPlan.widens(field, wider);
    }

    @Override
    public boolean holdsAnyNumber() {
        return true;
    }

    @Override
    public Set<Action> actions() {
        return EnumSet.allOf(Action.class);
    }

    @Override
    public @Nullable String cursor(String stream) {
        return cursors.computeIfAbsent(
                        stream,
                        any -> Optional.ofNullable(
                                session.find(() -> new PostgresCursors(session, parts).read(table, stream))))
                .orElse(null);
    }

    @Override
    public List<String> describe(LoadPlan plan) {
        List<String> statements = new ArrayList<>(List.of("BEGIN"));
        Statements.ofLoad(plan, SYNTAX).forEach(statement -> statements.add(session.masked(statement.text())));
        PostgresPlan work = check(plan);
        PostgresMerge merge = new PostgresMerge(
                name, work.fields(), plan.key(), new boolean[work.fields().size()]);
        statements.addAll(work.before());
        if (work.stages()) {
            statements.add(merge.create());
        }
        statements.add(work.copy());
        if (work.stages()) {
            work.steps(merge, work.startsEmpty() ? Set.of(Action.APPEND) : plan.actions())
                    .forEach(step -> statements.add(step.sql()));
        }
        statements.addAll(work.after());
        if (plan.stream() != null) {
            statements.add("-- Compare and set the cursor in " + PostgresCursors.name(parts));
        }
        statements.add("COMMIT");
        return statements;
    }

    private PostgresPlan check(LoadPlan plan) {
        PostgresTable found = table;
        // A script may drop what is in the way.
        if (found != null && plan.start() == Start.RECREATE) {
            List<String> dependants = found.partition()
                    ? List.of("the table of which it is a partition")
                    : plan.script() == null ? session.call(() -> found.dependants(session)) : List.of();
            if (!dependants.isEmpty()) {
                throw LoadErrors.dependedOn(name, dependants);
            }
        }
        return session.call(() -> {
            new PostgresCursors(session, parts).requireUsable(plan);
            return new PostgresPlan(name, plan, table, table, false);
        });
    }

    @Override
    public Load begin(LoadPlan plan) {
        Statements.ofLoad(plan, SYNTAX);
        PostgresPlan expected = check(plan);
        String cursor = plan.stream() == null ? null : cursor(plan.stream());
        PostgresLoad load = new PostgresLoad(connection, parts, plan, cursor);
        try {
            load.start(session, table, expected);
            return load;
        } catch (RuntimeException e) {
            load.close();
            throw e;
        }
    }

    @Override
    public void close() {
        session.close();
    }
}
