package dev.firth.rows.text;

import java.io.IOException;
import java.io.Reader;

/**
 * Where a CSV file's table starts, and how it is written.
 *
 * @param skipped the lines above the header, or above the first row if there is none
 * @param usualWidth the commonest count of fields in the first rows
 * @param forgiving whether text after a closing quote spoils only its row
 */
record CsvLayout(CsvDialect dialect, long skipped, boolean header, int usualWidth, boolean forgiving)
        implements Records.Layout {
    @Override
    public CsvRecords open(TextInput input, TextOptions options, Notes notes) throws IOException {
        Reader reader = input.open();
        try {
            return new CsvRecords(reader, this, input, options, notes);
        } catch (IOException | RuntimeException e) {
            reader.close();
            throw e;
        }
    }

    CsvLayout withBackslashesInQuotes() {
        return new CsvLayout(dialect.withBackslashesInQuotes(), skipped, header, usualWidth, forgiving);
    }

    CsvLayout forgivingQuotes() {
        return new CsvLayout(dialect, skipped, header, usualWidth, true);
    }

    CsvScanner.Mode mode() {
        return forgiving ? CsvScanner.Mode.FORGIVING : CsvScanner.Mode.STRICT;
    }
}
