/**
 * The database that holds the catalog, SQLite or PostgreSQL, and its one tree of entries. Nothing here knows who is
 * asking, so whoever uses {@code Entries} for a caller checks that caller's rights.
 */
package dev.firth.catalog.store;
