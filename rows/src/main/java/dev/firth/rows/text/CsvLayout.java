package dev.firth.rows.text;

import java.io.IOException;
import java.io.Reader;

/**
 * Where a CSV file's table starts, and how it is written.
 *
 * @param skipped the lines above the header, or above the first row if there is none
 */
record CsvLayout(CsvDialect dialect, long skipped, boolean header) implements Records.Layout {
    @Override
    public CsvRecords open(TextInput input, TextOptions options, Notes notes) throws IOException {
        Reader reader = input.open();
        try {
            return new CsvRecords(reader, this, input.file(), options, notes);
        } catch (IOException | RuntimeException e) {
            reader.close();
            throw e;
        }
    }
}
