/**
 * Rows from a database, through JDBC.
 *
 * <p>{@link dev.firth.rows.jdbc.Databases} opens one connection for each source and keeps it to the end, because a
 * transaction may be the pin. What differs between engines is behind {@code Dialect}: logging in, finding and pinning a
 * table, and the SQL for a value or a comparison. A user's text reaches the server only as a quoted name or an escaped
 * literal. The one exception is the user's own query, which is checked to be one statement and then read as a subquery.
 */
package dev.firth.rows.jdbc;
