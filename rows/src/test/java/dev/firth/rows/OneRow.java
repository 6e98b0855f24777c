package dev.firth.rows;

import java.util.Collections;
import java.util.List;

/**
 * A source of one row, whose reader may be less exact than any that a test can reach.
 *
 * @param roundedVariants whether it says that it has met a number in a variant which it may have rounded
 */
public record OneRow(List<Column> columns, List<Object> values, boolean roundedVariants) implements Source {
    @Override
    public String format() {
        return "test";
    }

    @Override
    public Pin pin() {
        return new Pin("version", "0");
    }

    @Override
    public List<Part> parts(List<Column> wanted) {
        return List.of(consumer -> consumer.test(Batch.of(Collections.singletonList(values.toArray()), values.size())));
    }
}
