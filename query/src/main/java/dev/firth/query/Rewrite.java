package dev.firth.query;

import dev.firth.query.child.Child;
import dev.firth.rows.iceberg.IcebergWriter;
import dev.firth.rows.iceberg.TableWriter;
import dev.firth.rows.lake.PlannedFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * Carries out a modification in the child. Each file with a changed row is copied without its deleted rows. The values
 * that the statement does not set never pass through DuckDB, and so stay exactly as they are.
 */
final class Rewrite {
    private final Modification statement;
    private final List<Types.NestedField> columns;
    private final List<List<Integer>> targets;
    private final Changes changes;
    private final IcebergWriter writer;
    private final boolean lineage;
    private final Map<Modification.Action, Long> counts = new EnumMap<>(Modification.Action.class);
    private long multiJoined;

    private Rewrite(
            Modification statement,
            Schema schema,
            Selection selection,
            Changes changes,
            IcebergWriter writer,
            boolean lineage) {
        this.statement = statement;
        this.columns = schema.columns();
        this.targets = selection.targets();
        this.changes = changes;
        this.writer = writer;
        this.lineage = lineage;
        statement.clauses.forEach(clause -> counts.put(clause.action(), 0L));
    }

    /** Hands the new files to the parent, and returns the result with the files that they replace. */
    static Map<String, @Nullable Object> run(Modification statement, Database database, Parent parent, Path folder) {
        TableMetadata table = parent.destination().state();
        Selection selection = new Selection(statement, table.schema());
        Planner planner = new Planner(database, parent);
        Changes changes = new Changes(database, planner, statement, selection, table.schema());
        boolean lineage = table.formatVersion() >= 3 && !statement.is("INSERT");
        try (IcebergWriter writer = new IcebergWriter(table, lineage, file -> parent.upload(file, folder))) {
            Rewrite rewrite = new Rewrite(statement, table.schema(), selection, changes, writer, lineage);
            List<String> removed = rewrite.apply(planner);
            writer.finish();
            Map<String, @Nullable Object> outcome = Messages.of(rewrite.result());
            outcome.put("removed", removed);
            return outcome;
        } finally {
            Child.delete(folder);
        }
    }

    private List<String> apply(Planner planner) {
        List<String> removed = new ArrayList<>();
        long last = -1;
        for (Changes.Change next = changes.peek(); next != null; next = changes.peek()) {
            if (next.row() == Changes.NEW) {
                insert(Objects.requireNonNull(changes.take(Changes.NEW)));
                continue;
            }
            long place = next.row() >>> Integer.SIZE;
            if (place <= last) {
                throw new IllegalStateException("A change is for a row that its file does not have");
            }
            last = place;
            Reading reading = planner.numbered();
            PlannedFile file = reading.files().get((int) place);
            reading.source().copy(file, (row, position) -> change(row, place << Integer.SIZE | position));
            removed.add(file.entry().location());
        }
        return removed;
    }

    private void insert(Changes.Change change) {
        @Nullable Object[] row = new Object[columns.size() + (lineage ? 2 : 0)];
        for (int i = 0; i < columns.size(); i++) {
            row[i] = TableWriter.defaultOf(columns.get(i));
        }
        counts.merge(Modification.Action.INSERT, 1L, Long::sum);
        writer.write(assign(row, change));
    }

    private void change(@Nullable Object[] row, long number) {
        Changes.Change change = changes.take(number);
        if (change == null) {
            writer.write(row);
            return;
        }
        boolean again = false;
        for (Changes.Change twin = changes.take(number); twin != null; twin = changes.take(number)) {
            if (statement.is("MERGE") || !twin.equals(change)) {
                throw QueryErrors.matchedTwice(statement.syntax.get(0));
            }
            again = true;
        }
        multiJoined += again ? 1 : 0;
        Modification.Action action = statement.clauses.get(change.clause()).action();
        counts.merge(action, 1L, Long::sum);
        if (action == Modification.Action.UPDATE) {
            if (lineage) {
                // The row keeps its ID, and inherits the sequence number of this commit.
                row[row.length - 1] = null;
            }
            writer.write(assign(row, change));
        }
    }

    private @Nullable Object[] assign(@Nullable Object[] row, Changes.Change change) {
        for (int column : targets.get(change.clause())) {
            row[column] = Assignment.parse(columns.get(column), change.texts().get(column));
        }
        return row;
    }

    private Rows result() {
        Map<String, Long> named = new LinkedHashMap<>();
        counts.forEach((action, count) -> named.put(
                switch (action) {
                    case INSERT -> "number of rows inserted";
                    case UPDATE -> "number of rows updated";
                    case DELETE -> "number of rows deleted";
                },
                count));
        if (statement.is("UPDATE")) {
            named.put("number of multi-joined rows updated", multiJoined);
        }
        return new Rows(
                named.keySet().stream()
                        .map(name -> new Rows.Heading(name, "bigint"))
                        .toList(),
                List.of(new ArrayList<>(named.values())));
    }
}
