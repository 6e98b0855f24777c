package dev.firth.parity;

/**
 * The start of a part of a comparison.
 *
 * @param name {@code proving}, {@code locating} or {@code rechecking}
 * @param rowsBefore how many the earlier ones have read
 * @param rows about how many this one will read, or -1
 */
public record Phase(String name, long rowsBefore, long rows) {}
