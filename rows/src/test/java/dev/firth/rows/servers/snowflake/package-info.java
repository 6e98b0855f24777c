/**
 * A stand-in for Snowflake on loopback, for the real driver to talk to. It runs statements on DuckDB, after rewriting
 * them, and keeps every version of a table so that time travel is real.
 *
 * <p>It knows only the functions that are listed in it, each written from Snowflake's reference. So it proves that
 * Firth's SQL is right by that reading of the reference, and nothing about the service. Unlike Snowflake it ignores the
 * case of column names, and makes times only from literals.
 */
package dev.firth.rows.servers.snowflake;
