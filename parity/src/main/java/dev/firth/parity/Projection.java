package dev.firth.parity;

import dev.firth.rows.Column;
import dev.firth.rows.Condition;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is compared of one side.
 *
 * @param columns as the source names them, in the order of encoding
 * @param cells one for each column
 * @param key positions among the columns, in the order of encoding; empty where there is no key
 */
record Projection(
        List<Column> columns,
        List<Cell> cells,
        List<Integer> key,
        @Nullable Condition filter) {
    /** The columns of the key alone, as a whole row. */
    Projection ofKey() {
        return new Projection(
                key.stream().map(columns::get).toList(),
                key.stream().map(cells::get).toList(),
                List.of(),
                filter);
    }
}
