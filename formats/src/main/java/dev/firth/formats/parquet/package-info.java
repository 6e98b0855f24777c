/**
 * Parquet footers and records, read straight from an object store.
 *
 * <p>parquet-java decodes the pages and assembles the records. Its file reader is left out, because it holds a whole
 * row group in memory and starts Hadoop. Here each column keeps one page and one window of the file, so a checkpoint of
 * any size reads in a few megabytes.
 */
package dev.firth.formats.parquet;
