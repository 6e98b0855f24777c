package dev.firth.parity;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A row that one side lacks, or a pair of rows with the columns in which they differ. */
record Finding(@Nullable KeyedRow left, @Nullable KeyedRow right, List<Integer> columns) {
    static Finding only(boolean onTheLeft, KeyedRow row) {
        return new Finding(onTheLeft ? row : null, onTheLeft ? null : row, List.of());
    }

    /** The left one, if there are two. */
    KeyedRow row() {
        return left == null ? Objects.requireNonNull(right) : left;
    }

    /** In bytes. */
    long size() {
        return (left == null ? 0L : left.bytes().length) + (right == null ? 0 : right.bytes().length);
    }
}
