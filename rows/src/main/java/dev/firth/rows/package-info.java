/**
 * Typed rows from any table, at one pinned version.
 *
 * <p>A {@link dev.firth.rows.Source} is a list of columns and a list of parts, which threads read side by side as
 * batches of column vectors. Vectors keep Parquet's own shapes, dictionaries above all, so that a consumer can work on
 * each distinct value once. Whatever has no fast shape travels as plain Java values, which {@link
 * dev.firth.rows.ColumnType.Kind} lists.
 */
package dev.firth.rows;
