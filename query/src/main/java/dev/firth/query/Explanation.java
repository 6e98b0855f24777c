package dev.firth.query;

import dev.firth.query.syntax.Token;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.iceberg.expressions.Expression;
import org.jspecify.annotations.Nullable;

/** {@code EXPLAIN}: the files that a query would read, in the columns that Snowflake gives its partitions. */
final class Explanation {
    private static final List<String> TEXTS = List.of("operation", "objects", "alias", "expressions");
    private static final List<String> COUNTS =
            List.of("partitionsTotal", "partitionsAssigned", "partitionsSkipped", "bytesAssigned");

    private Explanation() {}

    /** The query in such a statement. */
    static List<Token> query(List<Token> statement) {
        int start = statement.get(1).is("USING") && statement.get(2).is("TABULAR") ? 3 : 1;
        List<Token> query = statement.subList(start, statement.size());
        if (query.get(0).is("EXPLAIN") || !Queries.isQuery(query)) {
            throw query.get(0).error("expected a query", "Write EXPLAIN SELECT …");
        }
        return query;
    }

    static Rows of(Database database, Planner planner, Syntax query) {
        Results.types(database, planner.plan(query));
        List<List<@Nullable Object>> rows = new ArrayList<>();
        planner.mentions().forEach(mention -> rows.add(row(mention)));
        List<@Nullable Object> total = new ArrayList<>(Arrays.asList("GlobalStats", null, null, null));
        for (int i = TEXTS.size(); i < TEXTS.size() + COUNTS.size(); i++) {
            int column = i;
            total.add(
                    rows.stream().anyMatch(row -> row.get(column) == null)
                            ? null
                            : rows.stream()
                                    .mapToLong(row -> (Long) Objects.requireNonNull(row.get(column)))
                                    .sum());
        }
        rows.add(0, total);
        return new Rows(
                Stream.concat(
                                TEXTS.stream().map(name -> new Rows.Heading(name, "string")),
                                COUNTS.stream().map(name -> new Rows.Heading(name, "bigint")))
                        .toList(),
                rows);
    }

    private static List<@Nullable Object> row(Planner.Mention mention) {
        Reading reading = mention.reading();
        long kept = reading == null
                ? mention.source().parts(List.of()).size()
                : reading.files().size();
        long skipped = reading == null ? 0 : reading.skipped();
        return Arrays.asList(
                "TableScan",
                Name.join(mention.name()),
                mention.alias().isEmpty() ? null : mention.alias(),
                reading == null || reading.filter().op() == Expression.Operation.TRUE
                        ? null
                        : reading.filter().toString().replaceAll("ref\\(name=(\"[^\"]*\")\\)", "$1"),
                kept + skipped,
                kept,
                skipped,
                reading == null
                        ? null
                        : (Object) reading.files().stream()
                                .mapToLong(file -> file.entry().fileSizeInBytes())
                                .sum());
    }
}
