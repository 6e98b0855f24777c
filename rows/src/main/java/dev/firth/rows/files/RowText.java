package dev.firth.rows.files;

import dev.firth.rows.Batch;

/** Spells the rows of one text file in UTF-8, with what comes before, between and after them. */
interface RowText {
    void begin(Bytes out);

    void row(Batch batch, int row, boolean first, Bytes out);

    String end();
}
