package dev.firth.rows.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.rows.Batch;
import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** CSV in which NULL is a bare field, and text that could be taken for it is quoted. */
final class CsvText implements RowText {
    private final CsvStyle style;
    private final Cells cells;
    private final List<Column> columns;
    private final Consumer<String> formulas;
    private final String special;
    private final byte[] delimiter;
    private final byte[] rowEnd;
    private final byte[] nullText;
    /** The bytes with which a field needs a closer look: anywhere in it, and at its start. */
    private final boolean[] inside = new boolean[256];

    private final boolean[] leading = new boolean[256];
    private final boolean bareDigits;

    /** @param formulas is told each column in which an unguarded text starts like a formula */
    CsvText(CsvStyle style, Cells cells, List<Column> columns, Consumer<String> formulas) {
        this.style = style;
        this.cells = cells;
        this.columns = columns;
        this.formulas = formulas;
        special = style.special();
        delimiter = style.delimiter().getBytes(UTF_8);
        rowEnd = style.rowEnd().getBytes(UTF_8);
        nullText = style.nullText().getBytes(UTF_8);
        for (byte mark : special.getBytes(UTF_8)) {
            inside[mark & 0xFF] = true;
        }
        for (byte mark : " \t'=+-@\\".getBytes(UTF_8)) {
            leading[mark] = true;
        }
        // The first byte of a byte order mark and of the full-width signs.
        leading[0xEF] = true;
        bareDigits = !style.quoteAll() && !CsvStyle.shares(special, "0123456789.-");
    }

    @Override
    public void begin(Bytes out) {
        if (style.header()) {
            for (int i = 0; i < columns.size(); i++) {
                out.write(delimiter, 0, i == 0 ? 0 : delimiter.length);
                field(columns.get(i).name(), columns.get(i).name(), out);
            }
            out.write(rowEnd);
        }
    }

    @Override
    public void row(Batch batch, int row, boolean first, Bytes out) {
        for (int i = 0; i < columns.size(); i++) {
            if (i > 0 && delimiter.length == 1) {
                out.write(delimiter[0]);
            } else if (i > 0) {
                out.write(delimiter);
            }
            cell(columns.get(i), batch.vectors().get(i), row, out);
        }
        out.write(rowEnd);
    }

    @Override
    public String end() {
        return "";
    }

    private void cell(Column column, Vector vector, int row, Bytes out) {
        boolean isText = column.type().kind() == ColumnType.Kind.STRING;
        if (vector instanceof Vector.Coded coded) {
            cell(column, coded.dictionary(), coded.codes()[row], out);
        } else if (vector.isNull(row)) {
            out.write(nullText);
        } else if (isText
                && vector instanceof Vector.Slices slices
                && isBare(slices.bytes(), slices.starts()[row], slices.lengths()[row])) {
            out.write(slices.bytes(), slices.starts()[row], slices.lengths()[row]);
        } else if (!bareDigits || !cells.addDigits(vector, row, out)) {
            String text = cells.text(column.type(), Objects.requireNonNull(vector.get(row)));
            byte[] bytes = text.getBytes(UTF_8);
            if (isBare(bytes, 0, bytes.length)) {
                out.write(bytes);
            } else {
                field(text, isText ? column.name() : null, out);
            }
        }
    }

    private boolean isBare(byte[] bytes, int start, int length) {
        int end = start + length;
        if (length == 0
                || style.quoteAll()
                || leading[bytes[start] & 0xFF]
                || bytes[end - 1] == ' '
                || (length == nullText.length && Arrays.equals(bytes, start, end, nullText, 0, length))) {
            return false;
        }
        boolean found = false;
        for (int at = start; at < end; at++) {
            found |= inside[bytes[at] & 0xFF];
        }
        return !found;
    }

    private void field(String value, @Nullable String watched, Bytes out) {
        boolean formula = CsvStyle.looksLikeFormula(value);
        if (formula && !style.guarded() && watched != null) {
            formulas.accept(watched);
        }
        boolean marked = formula && style.guarded();
        String text = marked ? "'" + value : value;
        String quote = style.quote();
        String escape = style.escape();
        if (quote.isEmpty()) {
            StringBuilder escaped = new StringBuilder();
            for (int i = 0; i < text.length(); i++) {
                escaped.append(isEscaped(text.charAt(i)) ? escape : "").append(text.charAt(i));
            }
            text = escaped.toString();
        } else if (marked || needsQuotes(text)) {
            text = escape.isEmpty()
                    ? text.replace(quote, quote + quote)
                    : text.replace(escape, escape + escape).replace(quote, escape + quote);
            text = quote + text + quote;
        }
        out.write(text.getBytes(UTF_8));
    }

    /** A reader keeps an escape that comes before any other character. */
    private boolean isEscaped(char next) {
        return style.delimiter().indexOf(next) == 0
                || style.escape().indexOf(next) == 0
                || style.rowEnds().indexOf(next) >= 0;
    }

    /** PostgreSQL takes a bare backslash and point for the end of the data. */
    private boolean needsQuotes(String text) {
        return style.quoteAll()
                || text.isEmpty()
                || text.equals(style.nullText())
                || text.equals("\\.")
                || text.startsWith(" ")
                || text.startsWith("\uFEFF")
                || text.endsWith(" ")
                || CsvStyle.shares(text, special);
    }
}
