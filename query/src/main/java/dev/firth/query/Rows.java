package dev.firth.query;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A statement's whole result.
 *
 * @param values row by row, each value null, a {@code Boolean}, a {@code Long}, or else its exact text
 */
public record Rows(List<Heading> columns, List<List<@Nullable Object>> values) {
    /** The type is as SQL spells it, in lower case, such as {@code decimal(9,2)}. */
    public record Heading(String name, String type) {}

    /** Whether it only tells what a statement did, in one line or more. */
    public boolean isStatus() {
        return columns.equals(List.of(new Heading("status", "status")));
    }
}
