/**
 * What a sink is to a copy: a table that takes one load, whose rows and cursor become visible together. The joining of
 * rows by key is here too, for the sinks that are lists of files.
 *
 * <p>A {@link dev.firth.rows.sink.RowWriter} is simpler: it writes plain values to one Parquet or CSV file, by way of a
 * local draft. No value is rounded or cut to fit its column: it is written whole, or refused.
 */
package dev.firth.rows.sink;
