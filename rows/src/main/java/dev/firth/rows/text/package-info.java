/**
 * CSV and JSON files as sources of rows.
 *
 * <p>Text has no types and many spellings, so each file is read twice. The first pass, the survey, finds its encoding
 * and layout, checks every row, and keeps a small profile of each column. From the profiles come the file's
 * conventions, such as its decimal mark, and a type in which to compare it with another text file. Later passes parse
 * values into whatever types are asked for. What the file leaves open is refused, and what is assumed is said.
 */
package dev.firth.rows.text;
