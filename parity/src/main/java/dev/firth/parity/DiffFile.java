package dev.firth.parity;

import dev.firth.formats.Json;
import dev.firth.parity.CompareReport.Difference;
import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.sink.RowWriter;
import dev.firth.rows.sink.RowWriters;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The full diff as a table of text: a line for each changed field, and one for each row that a side lacks. */
final class DiffFile implements AutoCloseable {
    private final RowWriter writer;

    DiffFile(ObjectStore store, Location file, List<String> key) {
        List<Column> columns = new ArrayList<>();
        columns.add(new Column("difference", ColumnType.STRING));
        key.forEach(name -> columns.add(new Column("key_" + name, ColumnType.STRING)));
        List.of("column", "left", "right").forEach(name -> columns.add(new Column(name, ColumnType.STRING)));
        this.writer = RowWriters.open(store, file, columns);
    }

    void write(Difference difference) {
        Map<String, @Nullable Object> left = difference.left();
        Map<String, @Nullable Object> right = difference.right();
        if (left == null || right == null) {
            line(difference, null, left, right);
        } else {
            left.forEach((column, value) -> line(difference, column, value, right.get(column)));
        }
    }

    void commit() {
        writer.commit();
    }

    @Override
    public void close() {
        writer.close();
    }

    private void line(Difference difference, @Nullable String column, @Nullable Object left, @Nullable Object right) {
        List<@Nullable Object> values = new ArrayList<>();
        values.add(difference.kind());
        values.addAll(difference.key().values());
        Collections.addAll(values, column, left, right);
        values.replaceAll(value -> value == null || value instanceof String ? value : Json.write(value));
        writer.write(values.toArray());
    }
}
