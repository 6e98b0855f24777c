/** The grammar of statements, which is Snowflake's. Parsing reads no store, and its errors repeat no value. */
package dev.firth.catalog.sql;
