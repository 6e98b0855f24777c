/**
 * Queries over lake tables.
 *
 * <p>{@code Queries} hands a statement's tokens to a child process ({@code Worker} here, {@code Engine} there), which
 * has DuckDB and no credentials. For each table and each read of a file, the child asks its parent, which asks the
 * query's {@code Scope}.
 *
 * <p>In the child, {@code Translator} writes DuckDB's SQL from the tokens twice. The first text is only parsed: {@code
 * Outline} refuses all but a SELECT, and finds the tables. In the second, each table is a view that {@code Feed} fills
 * from Firth's own readers.
 *
 * <p>A {@code Modification} becomes a query too: {@code Selection} asks for each changed row's number and its new values.
 * {@code Rewrite} copies the files of those rows with the changes, and in the parent {@code Commit} publishes them.
 */
package dev.firth.query;
