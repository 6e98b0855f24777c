package dev.firth.rows.jdbc;

import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.Source;
import dev.firth.rows.sink.Action;
import dev.firth.rows.sink.Load;
import dev.firth.rows.sink.LoadPlan;
import dev.firth.rows.sink.Sink;
import dev.firth.rows.sink.SinkColumn;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A table of any engine that has transactions, through what JDBC's metadata tells of it. */
final class GenericSink implements Sink {
    private final Session session;
    private final GenericPlace place;
    private final GenericCursors cursors;
    private final Map<String, GenericCursors.Stored> stored;
    private final @Nullable List<GenericField> fields;
    private final boolean undoesDdl;

    GenericSink(Session session, TableName name) throws SQLException {
        DatabaseMetaData meta = session.connection().getMetaData();
        if (!meta.supportsTransactions()) {
            throw LoadErrors.noTransactions(meta.getDatabaseProductName());
        }
        GenericProduct product = GenericProduct.named(meta.getDatabaseProductName());
        if (product == GenericProduct.MYSQL) {
            MySqlSession.prepareToLoad(session);
        } else if (!product.setUp().isEmpty()) {
            session.execute(product.setUp());
        }
        this.session = session;
        this.undoesDdl = meta.supportsDataDefinitionAndDataManipulationTransactions()
                && !meta.dataDefinitionCausesTransactionCommit();
        this.place = GenericPlace.locate(session, product, name);
        Fits.requireName(place.table(), meta.getMaxTableNameLength());
        this.cursors = new GenericCursors(place);
        this.fields = place.fields();
        this.stored = fields == null ? Map.of() : cursors.read();
    }

    @Override
    public String format() {
        return "jdbc";
    }

    @Override
    public @Nullable List<SinkColumn> columns() {
        return fields == null
                ? null
                : fields.stream()
                        .filter(field -> !field.generated())
                        .map(GenericField::column)
                        .toList();
    }

    @Override
    public List<String> generatedColumns() {
        return fields == null
                ? List.of()
                : fields.stream()
                        .filter(GenericField::generated)
                        .map(GenericField::name)
                        .toList();
    }

    @Override
    public boolean hasRows() {
        return fields != null
                && session.call(() -> {
                    try (Statement statement = session.statement()) {
                        statement.setMaxRows(1);
                        try (ResultSet result = statement.executeQuery("SELECT 1 FROM " + place.name())) {
                            return result.next();
                        }
                    }
                });
    }

    @Override
    public boolean isReadBy(Source source) {
        return source instanceof SqlSource rows && rows.isTable(session, place.name());
    }

    @Override
    public SinkColumn define(Column column) {
        return GenericField.planned(place.product(), column, session.call(() -> place.declare(column)))
                .column();
    }

    @Override
    public boolean holdsAnyNumber() {
        return !place.product().typeNames(ColumnType.NUMBER).isEmpty();
    }

    @Override
    public Set<Action> actions() {
        return place.product() == GenericProduct.OTHER
                ? EnumSet.complementOf(EnumSet.of(Action.REMOVE))
                : EnumSet.allOf(Action.class);
    }

    @Override
    public @Nullable String cursor(String stream) {
        GenericCursors.Stored cursor = stored.get(stream);
        return cursor == null ? null : cursor.cursor();
    }

    @Override
    public List<String> describe(LoadPlan plan) {
        List<String> statements = new ArrayList<>();
        Statements.ofLoad(plan, place.syntax()).forEach(statement -> statements.add(session.masked(statement.text())));
        GenericPlan work = session.call(() -> {
            cursors.requireUsable(plan);
            return new GenericPlan(place, plan, fields, undoesDdl);
        });
        statements.addAll(work.definition());
        statements.addAll(work.emptying());
        GenericRows rows = new GenericRows(work.target(), work.fields(), plan.key());
        (work.startsEmpty() ? Set.of(Action.APPEND) : plan.actions())
                .stream()
                        .flatMap(action -> rows.describe(action).stream())
                        .distinct()
                        .forEach(statements::add);
        if (plan.stream() != null) {
            statements.add("-- Compare and set the cursor in " + cursors.name());
        }
        statements.add("COMMIT");
        work.swap().forEach(step -> statements.add(step.sql()));
        return statements;
    }

    @Override
    public Load begin(LoadPlan plan) {
        describe(plan);
        return new GenericLoad(
                place, plan, cursors, plan.stream() == null ? null : stored.get(plan.stream()), undoesDdl);
    }

    @Override
    public void close() {
        session.close();
    }
}
