package dev.firth.rows.jdbc;

import dev.firth.rows.Batch;
import dev.firth.rows.Variant;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Turns a result into batches. */
final class Batches {
    private static final int OBJECT_BYTES = 24;

    private Batches() {}

    /** Returns false if the consumer stopped it. */
    static boolean read(ResultSet result, Dialect dialect, List<SqlColumn> columns, Predicate<Batch> consumer)
            throws SQLException {
        FetchSize fetchSize = new FetchSize(result);
        List<@Nullable Object[]> rows = new ArrayList<>();
        long bytes = 0;
        while (result.next()) {
            @Nullable Object[] row = new Object[columns.size()];
            for (int i = 0; i < row.length; i++) {
                try {
                    row[i] = dialect.read(result, i + 1, columns.get(i).type());
                } catch (UnreadableValue e) {
                    throw DatabaseErrors.unreadableValue(columns.get(i).name(), e);
                }
            }
            rows.add(row);
            long size = size(row);
            fetchSize.saw(size);
            bytes += size;
            if (rows.size() == Batch.USUAL_SIZE || bytes >= FetchSize.BYTES) {
                if (!consumer.test(Batch.of(rows, columns.size()))) {
                    return false;
                }
                rows.clear();
                bytes = 0;
            }
        }
        return rows.isEmpty() || consumer.test(Batch.of(rows, columns.size()));
    }

    /** A rough count of the bytes that a value takes in memory. */
    private static long size(@Nullable Object value) {
        long size = OBJECT_BYTES;
        if (value instanceof String text) {
            size += text.length();
        } else if (value instanceof byte[] bytes) {
            size += bytes.length;
        } else if (value instanceof Object[] fields) {
            size += size(Arrays.asList(fields));
        } else if (value instanceof Variant variant) {
            size += size(variant.json());
        } else if (value instanceof Map<?, ?> object) {
            size += size(object.keySet()) + size(object.values());
        } else if (value instanceof Iterable<?> items) {
            for (Object item : items) {
                size += size(item);
            }
        }
        return size;
    }
}
