package dev.firth.rows.text;

/**
 * A place between two rows of a file, at which a read can start.
 *
 * @param offset in bytes, after any unpacking
 * @param state what the rows above mean for those of a CSV file
 */
record Cut(long offset, long line, CsvRules.State state) {
    /** As the end of a read: that of the file. */
    static final long END = Long.MAX_VALUE;

    /** In JSON, whose rows do not depend on one another. */
    Cut(long offset, long line) {
        this(offset, line, new CsvRules.State(0, false, 0));
    }
}
