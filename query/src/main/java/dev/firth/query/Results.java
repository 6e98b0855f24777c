package dev.firth.query;

import java.math.BigInteger;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs a planned query for its whole result. */
final class Results {
    static final int MOST_ROWS = 1_000_000;
    static final int MOST_BYTES = 64 << 20;

    /** About what a value costs beyond its characters. */
    private static final int PER_VALUE = 24;

    private Results() {}

    static Rows of(Database database, Sql sql) {
        List<Rows.Heading> headings = new ArrayList<>();
        List<ResultType> types = database.run("", sql, "", statement -> {
            ResultSetMetaData columns = statement.getMetaData();
            List<ResultType> found = new ArrayList<>();
            for (int i = 1; i <= columns.getColumnCount(); i++) {
                found.add(ResultType.parse(columns.getColumnTypeName(i), ""));
                headings.add(new Rows.Heading(
                        columns.getColumnLabel(i), found.get(i - 1).label()));
            }
            return found;
        });
        StringJoiner select = new StringJoiner(", ", "SELECT ", " FROM (");
        int limit = Math.min(MOST_ROWS, MOST_BYTES / PER_VALUE / types.size()) + 1;
        StringJoiner names = new StringJoiner(", ", ") result(", ") LIMIT " + limit);
        for (int i = 0; i < types.size(); i++) {
            select.add(types.get(i).text("c" + i, 0));
            names.add("c" + i);
        }
        return new Rows(headings, database.run(select.toString(), sql, names.toString(), statement -> {
            try (ResultSet result = statement.executeQuery()) {
                return read(result, types);
            }
        }));
    }

    private static List<List<@Nullable Object>> read(ResultSet result, List<ResultType> types) throws SQLException {
        List<Function<String, Object>> readers =
                types.stream().map(Results::reader).toList();
        List<List<@Nullable Object>> rows = new ArrayList<>();
        long bytes = 0;
        while (result.next()) {
            @Nullable Object[] row = new Object[types.size()];
            for (int i = 0; i < row.length; i++) {
                String text = result.getString(i + 1);
                bytes += PER_VALUE + (text == null ? 0 : text.length());
                row[i] = text == null ? null : readers.get(i).apply(text);
            }
            rows.add(Arrays.asList(row));
            if (rows.size() > MOST_ROWS || bytes > MOST_BYTES) {
                throw QueryErrors.resultTooLarge(MOST_ROWS, MOST_BYTES);
            }
        }
        return rows;
    }

    private static Function<String, Object> reader(ResultType type) {
        if (type.isInteger()) {
            return text ->
                    text.length() < 19 || new BigInteger(text).bitLength() < 64 ? (Object) Long.valueOf(text) : text;
        }
        return type.name().equals("BOOLEAN") ? Boolean::valueOf : text -> text;
    }
}
