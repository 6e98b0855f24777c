package dev.firth.rows.text;

/** The bounds that keep one row of any file within memory. docs/text-files.md states them. */
final class Limits {
    static final int COLUMNS = 10_000;
    static final int FIELD_CHARS = 16_000_000;
    static final int ROW_CHARS = 32_000_000;
    static final int DEPTH = 200;
    static final int NUMBER_CHARS = 1_100;

    private Limits() {}
}
