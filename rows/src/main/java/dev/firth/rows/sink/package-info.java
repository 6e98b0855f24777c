/**
 * Writes rows of plain values to one Parquet or CSV file.
 *
 * <p>Rows go to a local draft, which reaches the store only on commit, so a run that fails leaves neither half a file
 * nor a draft. No value is rounded or cut to fit its column: it is written whole, or refused.
 */
package dev.firth.rows.sink;
