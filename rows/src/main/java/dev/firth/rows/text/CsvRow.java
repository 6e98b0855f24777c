package dev.firth.rows.text;

import org.jspecify.annotations.Nullable;

/**
 * A row's fields as they are written, less their quotes.
 *
 * @param weight the characters that they hold
 * @param text the row as it is written, or empty if the scanner does not keep that
 * @param fault what a forgiving scanner found wrong with it
 */
record CsvRow(
        long line,
        String[] fields,
        boolean[] quoted,
        int weight,
        String text,
        @Nullable String fault) {
    int width() {
        return fields.length;
    }

    /** How many fields hold more than spaces. */
    int filled() {
        int filled = 0;
        for (String field : fields) {
            filled += field.isBlank() ? 0 : 1;
        }
        return filled;
    }

    boolean isAllQuoted() {
        for (boolean one : quoted) {
            if (!one) {
                return false;
            }
        }
        return true;
    }

    /** Whether it has nothing but delimiters. */
    boolean isBare() {
        for (boolean one : quoted) {
            if (one) {
                return false;
            }
        }
        return weight == 0;
    }

    /** For a message. */
    String show(CsvDialect dialect) {
        return TextErrors.show(String.join(dialect.delimiter(), fields));
    }
}
