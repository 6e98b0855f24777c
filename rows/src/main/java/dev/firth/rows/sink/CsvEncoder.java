package dev.firth.rows.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.rows.Column;
import dev.firth.rows.files.CellText;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * CSV by RFC 4180: a header, commas and CRLF, in UTF-8 with no byte order mark. NULL is an empty field, and empty text
 * is {@code ""}. Nested values and variants are JSON, and binary is Base64. {@link RowWriters#open} tells how formulas
 * are kept as text.
 */
final class CsvEncoder implements FileEncoder {
    /** With the full-width forms, which spreadsheets in East Asian locales take for the plain ones. */
    private static final String FORMULA_STARTS = "=+-@\t\r\n\uFF1D\uFF0B\uFF0D\uFF20";
    /** With the separators that a spreadsheet's import may also split at. */
    private static final String NEEDS_QUOTES = ",\"\r\n;\t\uFEFF";

    private static final Pattern NEGATIVE_NUMBER = Pattern.compile("-(\\d++(\\.\\d*+)?|\\.\\d++)([eE][-+]?\\d++)?");

    private final OutputStream out;
    private final List<Column> columns;
    private final StringBuilder line = new StringBuilder();

    CsvEncoder(OutputStream out, List<Column> columns) throws IOException {
        this.out = out;
        this.columns = List.copyOf(columns);
        for (Column column : columns) {
            append(column.name());
            line.append(',');
        }
        endLine();
    }

    @Override
    public void write(@Nullable Object[] row) throws IOException {
        for (int i = 0; i < row.length; i++) {
            Object value = row[i];
            if (value != null) {
                append(CellText.of(columns.get(i).type(), value));
            }
            line.append(',');
        }
        endLine();
    }

    @Override
    public void finish() {}

    private void endLine() throws IOException {
        line.setLength(line.length() - 1);
        out.write(line.append("\r\n").toString().getBytes(UTF_8));
        line.setLength(0);
    }

    private void append(String text) {
        boolean formula = looksLikeFormula(text);
        if (formula || needsQuotes(text)) {
            line.append(formula ? "\"'" : "\"")
                    .append(text.replace("\"", "\"\""))
                    .append('"');
        } else {
            line.append(text);
        }
    }

    /** Spaces are passed over because an import may trim them, and apostrophes so that the mark can be undone. */
    private static boolean looksLikeFormula(String text) {
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c != ' ' && c != '\'') {
                return FORMULA_STARTS.indexOf(c) >= 0
                        && !NEGATIVE_NUMBER.matcher(text).matches();
            }
        }
        return false;
    }

    private static boolean needsQuotes(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (NEEDS_QUOTES.indexOf(text.charAt(i)) >= 0) {
                return true;
            }
        }
        return text.isEmpty() || text.startsWith(" ") || text.endsWith(" ");
    }
}
