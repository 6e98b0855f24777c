package dev.firth.query;

import java.math.BigInteger;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Runs a planned query for its whole result. */
final class Results {
    static final int MOST_ROWS = 1_000_000;
    static final int MOST_BYTES = 64 << 20;

    /** About what a value costs beyond its characters. */
    private static final int PER_VALUE = 24;

    private Results() {}

    /** The types of a query's columns, each with its heading as its {@code field}. It reads no row. */
    static List<ResultType> types(Database database, Sql sql) {
        return database.run("", sql, "", statement -> {
            ResultSetMetaData columns = statement.getMetaData();
            List<ResultType> found = new ArrayList<>();
            for (int i = 1; i <= columns.getColumnCount(); i++) {
                found.add(ResultType.parse(columns.getColumnTypeName(i), columns.getColumnLabel(i)));
            }
            return found;
        });
    }

    /** The columns of a table for a query's rows, as JSON. Without names, they have the query's. */
    static String schema(Database database, Sql sql, List<?> names) {
        AtomicInteger ids = new AtomicInteger();
        List<Types.NestedField> columns = new ArrayList<>();
        Set<String> taken = new HashSet<>();
        for (ResultType type : types(database, sql)) {
            String name = columns.size() < names.size()
                    ? (String) names.get(columns.size())
                    : sql.syntax().stored(type.field());
            if (!taken.add(name.toLowerCase(Locale.ROOT))) {
                throw QueryErrors.refused(
                        sql.syntax().get(0), "two columns have the name " + name, "Rename one with AS");
            }
            columns.add(Types.NestedField.optional(
                    ids.incrementAndGet(), name, Assignment.typeFor(type, name, ids::incrementAndGet)));
        }
        if (!names.isEmpty() && names.size() != columns.size()) {
            throw QueryErrors.miscounted(sql.syntax().get(0), columns.size(), names.size());
        }
        return SchemaParser.toJson(new Schema(columns));
    }

    static Rows of(Database database, Sql sql) {
        List<ResultType> types = types(database, sql);
        List<Rows.Heading> headings = types.stream()
                .map(type -> new Rows.Heading(type.field(), type.label()))
                .toList();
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
