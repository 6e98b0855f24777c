package dev.firth.rows;

/** A column, or a field of a struct. */
public record Column(String name, ColumnType type) {}
