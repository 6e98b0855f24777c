package dev.firth.rows.text;

import org.jspecify.annotations.Nullable;

/**
 * The characters that give a CSV file its structure. Those that it lacks are {@link #ABSENT}.
 *
 * @param delimiter empty for a file of one column
 * @param escapesEverywhere whether the escape also counts outside quotes
 * @param rowEnd absent for the usual ones, which are LF, CRLF and CR
 * @param padded whether a space after each delimiter is part of it
 */
record CsvDialect(String delimiter, int quote, int escape, boolean escapesEverywhere, int rowEnd, boolean padded) {
    /** Neither a character nor the end of input. */
    static final int ABSENT = -2;

    static CsvDialect of(TextOptions options) {
        int quote = single(options.get(Option.QUOTE), '"');
        int escape = single(options.get(Option.ESCAPE), ABSENT);
        int rowEnd = single(options.get(Option.ROW_DELIMITER), ABSENT);
        String delimiter = options.get(Option.DELIMITER);
        delimiter = delimiter == null || delimiter.equals(TextOptions.NONE) ? "" : delimiter;
        if (delimiter.indexOf(quote) >= 0 || delimiter.indexOf(escape) >= 0 || delimiter.indexOf(rowEnd) >= 0) {
            throw TextErrors.usage(
                    "The delimiter " + TextErrors.show(delimiter) + " is also the quote, escape or row delimiter",
                    "Give each its own character");
        }
        // A doubled quote is always understood.
        return new CsvDialect(delimiter, quote, escape == quote ? ABSENT : escape, true, rowEnd, false);
    }

    CsvDialect delimitedBy(String other) {
        return new CsvDialect(other, quote, escape, escapesEverywhere, rowEnd, padded);
    }

    CsvDialect quotedBy(char other) {
        return new CsvDialect(delimiter, other, escape, escapesEverywhere, rowEnd, padded);
    }

    CsvDialect withBackslashesInQuotes() {
        return new CsvDialect(delimiter, quote, '\\', false, rowEnd, padded);
    }

    CsvDialect withPadding() {
        return new CsvDialect(delimiter, quote, escape, escapesEverywhere, rowEnd, true);
    }

    private static int single(@Nullable String value, int fallback) {
        return value == null ? fallback : value.equals(TextOptions.NONE) ? ABSENT : value.charAt(0);
    }
}
