package dev.firth.testkit;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Seeded rows of any schema, with many extreme and odd values. */
public final class RandomRows {
    private final RandomValues values;

    public RandomRows(long seed) {
        this.values = new RandomValues(seed);
    }

    /** Rows of columns such as {@code id long, tags array<string>}, in which {@code id} counts from 0. */
    public List<Row> rows(String columns, int count) {
        DeltaType schema = DeltaType.parse("struct<" + columns + ">");
        List<Row> rows = new ArrayList<>();
        for (long id = 0; id < count; id++) {
            rows.add(((Row) Objects.requireNonNull(values.value(schema, false))).with("id", id));
        }
        return rows;
    }
}
