package dev.firth.query;

import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * What a modification does to rows, in the order of the table's, with the new ones last. All are worked out into a
 * table of DuckDB's before the first is read, so that a statement that fails on a value has written nothing yet.
 */
final class Changes {
    /** In place of a row's number, for a new row. */
    static final long NEW = Long.MAX_VALUE;

    private static final int PAGE_CHARACTERS = 4 << 20;

    private final Database database;
    private final Sql sql;
    private final int width;
    private final long count;
    private final Deque<Change> page = new ArrayDeque<>();
    private long fetched;
    private int pageRows = 64;

    /** Its texts are by column of the table, and null also where the clause gives none. */
    record Change(long row, int clause, List<@Nullable String> texts) {}

    Changes(Database database, Planner planner, Modification statement, Selection selection, Schema schema) {
        this.database = database;
        this.width = schema.columns().size();
        this.sql = planner.plan(selection.syntax(), selection.tableAt());
        Syntax named = selection.namedSource();
        int offered = named == null
                ? width
                : Results.types(database, planner.plan(named)).size();
        if (offered != width) {
            throw QueryErrors.miscounted(statement.syntax.get(0), offered, width);
        }
        boolean inserts = statement.is("INSERT");
        List<ResultType> types = Results.types(database, sql);
        List<String> names = new ArrayList<>(inserts ? List.of() : List.of("place", "clause"));
        int values = selection.targets().stream().mapToInt(List::size).sum();
        if (types.size() - names.size() != values) {
            throw QueryErrors.miscounted(statement.syntax.get(0), types.size() - names.size(), values);
        }
        List<StringJoiner> texts = Stream.generate(() -> new StringJoiner(", ", "coalesce(", ")").setEmptyValue("NULL"))
                .limit(width)
                .toList();
        for (List<Integer> targets : selection.targets()) {
            for (int target : targets) {
                Types.NestedField column = schema.columns().get(target);
                // DuckDB's errors quote this name.
                String name = Sql.name(column.name().replace("\0", "") + " #" + names.size());
                texts.get(target).add(Assignment.text(name, types.get(names.size()), column));
                names.add(name);
            }
        }
        database.run(
                "CREATE TABLE changes AS SELECT " + (inserts ? NEW + ", 0" : "coalesce(place, " + NEW + "), clause")
                        + IntStream.range(0, width)
                                .mapToObj(i -> ", CAST(" + texts.get(i) + " AS VARCHAR) AS c" + i)
                                .collect(Collectors.joining())
                        + " FROM (",
                sql,
                ") result(" + String.join(", ", names) + (inserts ? ")" : ") WHERE clause IS NOT NULL ORDER BY 1"),
                PreparedStatement::execute);
        this.count = database.run("SELECT count(*) FROM changes", new Sql(sql.syntax()), "", Changes::only);
    }

    /** The next change, which stays the next. Null after the last. */
    @Nullable
    Change peek() {
        if (page.isEmpty() && fetched < count) {
            fetch();
        }
        return page.peek();
    }

    /** The next change if it is for this row. */
    @Nullable
    Change take(long row) {
        Change next = peek();
        return next != null && next.row == row ? page.poll() : null;
    }

    private void fetch() {
        long end = Math.min(count, fetched + pageRows);
        String query = "SELECT * FROM changes WHERE rowid >= " + fetched + " AND rowid < " + end;
        long characters = database.run(query, new Sql(sql.syntax()), "", this::read);
        if (page.size() != end - fetched) {
            throw new IllegalStateException("A page of changes has " + page.size() + " rows");
        }
        fetched = end;
        pageRows = (int) Math.max(1, Math.min(4L * pageRows, (long) pageRows * PAGE_CHARACTERS / characters));
    }

    private long read(PreparedStatement query) throws SQLException {
        long characters = 1;
        try (ResultSet rows = query.executeQuery()) {
            while (rows.next()) {
                @Nullable String[] texts = new String[width];
                for (int i = 0; i < width; i++) {
                    String text = rows.getString(i + 3);
                    texts[i] = text;
                    characters += 24 + (text == null ? 0 : text.length());
                }
                page.add(new Change(rows.getLong(1), rows.getInt(2), Arrays.asList(texts)));
            }
        }
        return characters;
    }

    private static long only(PreparedStatement query) throws SQLException {
        try (ResultSet rows = query.executeQuery()) {
            rows.next();
            return rows.getLong(1);
        }
    }
}
