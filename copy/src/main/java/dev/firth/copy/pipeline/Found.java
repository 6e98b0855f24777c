package dev.firth.copy.pipeline;

import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.Values;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Some rows that a step read, for its output. */
public record Found(List<Column> columns, List<List<@Nullable Object>> rows) {
    /** Data Factory's limit. It drops the rest in silence; Firth refuses. */
    static final int MOST_ROWS = 5000;

    static FirthException tooMany() {
        return new FirthException(
                ErrorCode.LIMIT_EXCEEDED,
                "The result has more than " + MOST_ROWS + " rows, which is the most that a step's output holds",
                "Narrow the query, or copy the rows instead");
    }

    /** Each row by its columns' names, with each value that is not null as the function gives it. */
    public List<Map<String, @Nullable Object>> objects(BiFunction<ColumnType, Object, @Nullable Object> spelling) {
        if (columns.stream().map(Column::name).distinct().count() < columns.size()) {
            throw new FirthException(
                    ErrorCode.QUERY_REFUSED, "The result has two columns of one name", "Name them with AS");
        }
        List<Map<String, @Nullable Object>> objects = new ArrayList<>();
        for (List<@Nullable Object> row : rows) {
            Map<String, @Nullable Object> object = new LinkedHashMap<>();
            for (int i = 0; i < columns.size(); i++) {
                Object value = namingInfinities(row.get(i));
                object.put(
                        columns.get(i).name(),
                        value == null ? null : spelling.apply(columns.get(i).type(), value));
            }
            objects.add(object);
        }
        return objects;
    }

    /** An infinite date or timestamp becomes the text that PostgreSQL takes for it, at any depth. */
    private static @Nullable Object namingInfinities(@Nullable Object value) {
        if (value instanceof LocalDate || value instanceof LocalDateTime || value instanceof Instant) {
            Instant time = Values.onTimeLine(value);
            return time.equals(Instant.MAX) ? "infinity" : time.equals(Instant.MIN) ? "-infinity" : value;
        } else if (value instanceof Object[] fields) {
            return Arrays.stream(fields).map(Found::namingInfinities).toArray();
        }
        return value instanceof List<?> items
                ? items.stream().map(Found::namingInfinities).toList()
                : value;
    }
}
