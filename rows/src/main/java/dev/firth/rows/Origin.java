package dev.firth.rows;

import dev.firth.storage.Location;

/** Where the rows of a batch are stored, so that an error can point at one. */
public interface Origin {
    Location file();

    /** The line on which a row of the batch starts, or in a file without lines its number. Both count from 1. */
    long line(int row);

    /** Whether {@link #line} counts lines of text, and not rows. */
    default boolean hasLines() {
        return true;
    }

    /** Consecutive rows of a file without lines, of which the first is at this position from 0. */
    record Rows(Location file, long first) implements Origin {
        @Override
        public long line(int row) {
            return first + row + 1;
        }

        @Override
        public boolean hasLines() {
            return false;
        }
    }
}
