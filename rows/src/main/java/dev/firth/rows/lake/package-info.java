/**
 * Delta tables, Iceberg tables and plain Parquet files as sources.
 *
 * <p>All three are a list of Parquet files, and one reader serves them. What differs is in {@code DataFile}: how a
 * column is found in a file, which stored types may stand for it, and which rows are deleted. Nothing is taken from one
 * format to read another, so a mirror is read as an Iceberg engine would read it.
 */
package dev.firth.rows.lake;
