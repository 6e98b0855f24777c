package dev.firth.rows;

import org.jspecify.annotations.Nullable;

/**
 * The highest value of a column of numbers, dates or timestamps.
 *
 * @param value null where every row is
 * @param rows how many rows have that value
 */
public record Latest(@Nullable Object value, long rows) {}
