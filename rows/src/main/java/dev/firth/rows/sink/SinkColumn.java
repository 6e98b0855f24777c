package dev.firth.rows.sink;

import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.Vector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A column as a sink holds it.
 *
 * @param type its bits, digits and scale are exact: a load is given no value beyond them
 * @param required whether NULL is refused
 * @param hasDefault whether the sink fills it when a load leaves it out
 * @param limit what else the sink cannot hold; absent where the type tells all
 */
public record SinkColumn(
        String name,
        ColumnType type,
        boolean required,
        boolean hasDefault,
        @Nullable Limit limit) {
    /** A test of single values, such as for a length or a NUL character. Several threads may use one. */
    public interface Limit {
        /** Why a value that is not NULL cannot be stored, as in "is longer than 10 characters", or null if it can. */
        @Nullable
        String objection(Vector values, int row);
    }

    public static SinkColumn of(String name, ColumnType type) {
        return new SinkColumn(name, type, false, false, null);
    }

    public Column column() {
        return new Column(name, type);
    }

    public static List<Column> columns(List<SinkColumn> columns) {
        return columns.stream().map(SinkColumn::column).toList();
    }
}
