/**
 * CSV and JSON files as sources of rows.
 *
 * <p>Text has no types and many spellings, so each file is read twice. The first pass, the survey, finds its encoding
 * and layout, checks every row, and keeps a small profile of each column. From the profiles come the file's
 * conventions, such as its decimal mark, and a type in which to compare it with another text file. Later passes parse
 * values into whatever types are asked for. What the file leaves open is refused, and what is assumed is said.
 *
 * <p>CSV in UTF-8 is scanned as bytes, and a large file in pieces on several threads. That path decides nothing by
 * itself: it handles the rows and values that programs write, and hands each other one to the code that reads
 * characters, which is the definition of every result.
 */
package dev.firth.rows.text;
