/**
 * A stand-in for Snowflake on loopback, for the real driver to talk to. It runs statements on DuckDB, after rewriting
 * them, and keeps every version of a table so that time travel, changes and transactions are real. Stages are folders.
 *
 * <p>It knows only the functions and statements that are listed in it, each written from Snowflake's reference. So it
 * proves that Firth's SQL is right by that reading of the reference, and nothing about the service. Unlike Snowflake it
 * ignores the case of column names in queries, locks a table for an insert too, and checks lengths only in a load.
 */
package dev.firth.rows.servers.snowflake;
