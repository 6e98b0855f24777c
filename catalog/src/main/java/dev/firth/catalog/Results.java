package dev.firth.catalog;

import dev.firth.catalog.sql.Statement;
import dev.firth.formats.Json;
import dev.firth.query.Rows;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes the results of statements. */
final class Results {
    private Results() {}

    static Rows status(String message) {
        return status(List.of(message));
    }

    static Rows status(List<String> lines) {
        return new Rows(
                List.of(new Rows.Heading("status", "status")),
                of(
                                List.of("status"),
                                lines.stream()
                                        .map(line -> Map.of("status", line))
                                        .toList())
                        .values());
    }

    static Rows value(String column, @Nullable Object value) {
        return of(List.of(column), List.of(Json.object(column, value)));
    }

    /** A key that a row lacks is NULL there. */
    static Rows of(List<String> columns, List<? extends Map<String, ?>> rows) {
        List<List<@Nullable Object>> values = new ArrayList<>();
        for (Map<String, ?> row : rows) {
            List<@Nullable Object> cells = new ArrayList<>();
            columns.forEach(column -> cells.add(cell(row.get(column))));
            values.add(cells);
        }
        return new Rows(
                columns.stream()
                        .map(column -> new Rows.Heading(column, typeOf(column, rows)))
                        .toList(),
                values);
    }

    /** One row for each of an object's properties that has a value. */
    static Rows properties(Map<String, ?> properties) {
        List<Map<String, ?>> rows = new ArrayList<>();
        properties.forEach((key, value) -> {
            if (value != null) {
                rows.add(Json.object("property", key.toUpperCase(Locale.ROOT), "property_value", value.toString()));
            }
        });
        return of(List.of("property", "property_value"), rows);
    }

    static <T> List<T> limited(List<T> rows, Statement.Filter filter) {
        Integer limit = filter.limit();
        return limit == null || limit >= rows.size() ? rows : rows.subList(0, limit);
    }

    private static @Nullable Object cell(@Nullable Object value) {
        if (value instanceof Integer number) {
            return number.longValue();
        }
        return value == null || value instanceof Boolean || value instanceof Long ? value : value.toString();
    }

    private static String typeOf(String column, List<? extends Map<String, ?>> rows) {
        for (Map<String, ?> row : rows) {
            Object cell = cell(row.get(column));
            if (cell != null) {
                return cell instanceof Boolean ? "boolean" : cell instanceof Long ? "bigint" : "string";
            }
        }
        return "string";
    }
}
