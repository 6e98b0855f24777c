package dev.firth.rows.text;

/** The records of a JSON file, or of a piece of one. */
interface JsonRows extends Records {
    /** The line that the reader has come to. After the last row, that on which the text ends. */
    long currentLine();
}
