package dev.firth.rows.jdbc;

import dev.firth.rows.Pin;
import dev.firth.rows.Values;
import dev.firth.rows.sink.Action;
import dev.firth.rows.sink.Loaded;
import dev.firth.rows.sink.SinkErrors;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Applies rows to a table by batches of prepared statements, and counts what they do. */
final class GenericRows {
    private final Session session;
    private final GenericPlace place;
    private final List<GenericField> fields;
    private final List<Integer> key;
    private final List<Integer> all;
    private final List<Integer> others;
    private long inserted;
    private long updated;
    private long deleted;
    private long diverted;

    GenericRows(GenericPlace place, List<GenericField> fields, List<Integer> key) {
        this.session = place.session();
        this.place = place;
        this.fields = fields;
        this.key = key;
        this.all = IntStream.range(0, fields.size()).boxed().toList();
        this.others = all.stream().filter(i -> !key.contains(i)).toList();
    }

    Loaded loaded(List<String> warnings) {
        List<String> told = new ArrayList<>(warnings);
        if (diverted > 0) {
            told.add(place.name() + " took " + inserted + " of " + (inserted + diverted)
                    + " new rows. A trigger or a constraint passed over the others");
        }
        return new Loaded(inserted, updated, deleted, 0, Pin.NONE, told);
    }

    /** How many more rows the table should have than it had. */
    long growth() {
        return inserted - deleted;
    }

    private String each(List<Integer> columns, String separator, IntFunction<String> after) {
        return columns.stream()
                .map(i -> place.syntax().name(fields.get(i).name()) + after.apply(i))
                .collect(Collectors.joining(separator));
    }

    private String insertSql() {
        return "INSERT INTO " + place.name() + " (" + each(all, ", ", i -> "") + ") VALUES ("
                + String.join(", ", Collections.nCopies(all.size(), "?")) + ")";
    }

    /** {@code present} are the compared columns that are not NULL. A test with OR would keep an index from being used. */
    private String sql(Action action, List<Integer> present) {
        String test = test(action == Action.REMOVE ? all : key, present);
        return switch (action) {
            case APPEND -> insertSql();
            case INSERT -> "SELECT count(*) FROM " + place.name() + " WHERE " + test;
            case UPDATE, UPSERT ->
                others.isEmpty()
                        ? sql(Action.INSERT, present)
                        : "UPDATE " + place.name() + " SET " + each(others, ", ", i -> " = ?") + " WHERE " + test;
            case DELETE -> "DELETE FROM " + place.name() + " WHERE " + test;
            case REMOVE -> place.product().deleteOne(place.name(), test);
        };
    }

    private String test(List<Integer> columns, List<Integer> present) {
        return each(columns, " AND ", i -> present.contains(i) ? equality(fields.get(i)) : " IS NULL");
    }

    /** The plain test stays, for the sake of an index. */
    private String equality(GenericField field) {
        return field.isCollated()
                ? " = ? AND CAST(CONVERT(" + place.syntax().name(field.name())
                        + " USING utf8mb4) AS BINARY) = CAST(CONVERT(? USING utf8mb4) AS BINARY)"
                : " = ?";
    }

    /** The parameters of a test on these columns. */
    private List<Integer> tested(List<Integer> present) {
        return present.stream()
                .flatMap(i -> fields.get(i).isCollated() ? Stream.of(i, i) : Stream.of(i))
                .toList();
    }

    List<String> describe(Action action) {
        return action == Action.INSERT || action == Action.UPSERT
                ? List.of(sql(action, all), insertSql())
                : List.of(sql(action, all));
    }

    void apply(Action action, List<List<@Nullable Object>> rows) throws SQLException {
        if (action == Action.APPEND) {
            insert(rows);
            return;
        }
        Map<List<Integer>, List<List<@Nullable Object>>> byNulls = new LinkedHashMap<>();
        for (List<@Nullable Object> row : rows) {
            List<Integer> present = (action == Action.REMOVE ? all : key)
                    .stream().filter(i -> row.get(i) != null).toList();
            byNulls.computeIfAbsent(present, any -> new ArrayList<>()).add(row);
        }
        for (Map.Entry<List<Integer>, List<List<@Nullable Object>>> group : byNulls.entrySet()) {
            if (action == Action.DELETE) {
                // A driver that gives no counts is taken to have found one row for each.
                deleted += Arrays.stream(batch(sql(action, group.getKey()), tested(group.getKey()), group.getValue()))
                        .map(count -> count < 0 ? 1 : count)
                        .sum();
            } else if (action == Action.REMOVE) {
                remove(group.getKey(), group.getValue());
            } else {
                merge(action, group.getKey(), group.getValue());
            }
        }
    }

    private void insert(List<List<@Nullable Object>> rows) throws SQLException {
        if (!rows.isEmpty()) {
            long taken = Arrays.stream(batch(insertSql(), all, rows))
                    .filter(count -> count != 0)
                    .count();
            inserted += taken;
            diverted += rows.size() - taken;
        }
    }

    /** One at a time, since a batch need not tell which of its statements found a row. */
    private void remove(List<Integer> present, List<List<@Nullable Object>> rows) throws SQLException {
        try (PreparedStatement statement = session.connection().prepareStatement(sql(Action.REMOVE, present))) {
            for (List<@Nullable Object> row : rows) {
                bind(statement, tested(present), row);
                if (session.cancellable(statement, statement::executeUpdate) == 0) {
                    throw SinkErrors.nothingToRemove(Values.show(
                            fields.stream()
                                    .map(field -> field.column().column())
                                    .toList(),
                            row));
                }
                deleted++;
            }
        }
    }

    private void merge(Action action, List<Integer> present, List<List<@Nullable Object>> rows) throws SQLException {
        int @Nullable [] counts = action == Action.INSERT || others.isEmpty()
                ? null
                : batch(
                        sql(action, present),
                        Stream.concat(others.stream(), tested(present).stream()).toList(),
                        rows);
        // MySQL can be set to count only the rows that changed.
        int leastTrusted = place.product() == GenericProduct.MYSQL ? 1 : 0;
        List<List<@Nullable Object>> missing = new ArrayList<>();
        try (PreparedStatement counter = session.connection().prepareStatement(sql(Action.INSERT, present))) {
            for (int i = 0; i < rows.size(); i++) {
                long matches =
                        counts != null && counts[i] >= leastTrusted ? counts[i] : count(counter, present, rows.get(i));
                updated += action == Action.INSERT ? 0 : matches;
                if (matches == 0 && action != Action.UPDATE) {
                    missing.add(rows.get(i));
                }
            }
        }
        insert(missing);
    }

    private long count(PreparedStatement counter, List<Integer> present, List<@Nullable Object> row)
            throws SQLException {
        bind(counter, tested(present), row);
        try (ResultSet result = session.cancellable(counter, counter::executeQuery)) {
            return result.next() ? result.getLong(1) : 0;
        }
    }

    /** The keys that match a row's, as the table spells them. */
    Set<List<@Nullable String>> storedKeys(List<@Nullable Object> row) throws SQLException {
        List<Integer> present = key.stream().filter(i -> row.get(i) != null).toList();
        String sql = "SELECT " + each(key, ", ", i -> "") + " FROM " + place.name() + " WHERE " + test(key, present);
        Set<List<@Nullable String>> found = new HashSet<>();
        try (PreparedStatement statement = session.connection().prepareStatement(sql)) {
            bind(statement, tested(present), row);
            try (ResultSet result = session.cancellable(statement, statement::executeQuery)) {
                while (result.next()) {
                    List<@Nullable String> stored = new ArrayList<>();
                    while (stored.size() < key.size()) {
                        stored.add(result.getString(stored.size() + 1));
                    }
                    found.add(stored);
                }
            }
        }
        return found;
    }

    private int[] batch(String sql, List<Integer> parameters, List<List<@Nullable Object>> rows) throws SQLException {
        try (PreparedStatement statement = session.connection().prepareStatement(sql)) {
            // SQLite's driver loses count of a batch that has no parameters.
            if (parameters.isEmpty()) {
                return new int[] {session.cancellable(statement, statement::executeUpdate)};
            }
            for (List<@Nullable Object> row : rows) {
                bind(statement, parameters, row);
                statement.addBatch();
            }
            return session.cancellable(statement, statement::executeBatch);
        }
    }

    private void bind(PreparedStatement statement, List<Integer> parameters, List<@Nullable Object> row)
            throws SQLException {
        for (int i = 0; i < parameters.size(); i++) {
            fields.get(parameters.get(i)).bind(statement, i + 1, row.get(parameters.get(i)));
        }
    }
}
