package dev.firth.rows.files;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The characters of a CSV file. Those that it lacks are empty.
 *
 * @param guarded whether text that a spreadsheet would run gets an apostrophe before it
 */
record CsvStyle(
        String delimiter,
        String rowEnd,
        String quote,
        String escape,
        String nullText,
        boolean quoteAll,
        boolean header,
        boolean guarded) {
    private static final String NONE = "none";
    /** With the full-width forms, which spreadsheets in East Asian locales take for the plain ones. */
    private static final String FORMULA_STARTS = "=+-@\t\r\n\uFF1D\uFF0B\uFF0D\uFF20";

    private static final Pattern NEGATIVE_NUMBER = Pattern.compile("-(\\d++(\\.\\d*+)?|\\.\\d++)([eE][-+]?\\d++)?");

    static CsvStyle of(SinkSettings settings, String extension) {
        String delimiter =
                settings.checked("delimiter", extension.equals(".tsv") ? "\t" : extension.equals(".psv") ? "|" : ",");
        String rowEnd = settings.checked("row-delimiter", "\n");
        String quote = orEmpty(settings.checked("quote", "\""));
        String escape = orEmpty(settings.checked("escape", NONE));
        CsvStyle style = new CsvStyle(
                orEmpty(delimiter),
                rowEnd.equals(NONE) ? "\r\n" : rowEnd,
                quote,
                escape.equals(quote) ? "" : escape,
                settings.text("null", ""),
                settings.flag("quote-all", false),
                settings.flag("header", true),
                settings.choice("formulas", "keep", "keep", "escape").equals("escape"));
        String marks = style.rowEnd + quote + style.escape;
        if (settings.text("row-delimiter", "lf").toLowerCase(Locale.ROOT).matches("none|")) {
            throw settings.invalid("row-delimiter", "Give lf, crlf or one character");
        } else if (marks.chars().distinct().count() < marks.length() || shares(style.delimiter, marks)) {
            throw FileErrors.usage(
                    "The sink's delimiter, row delimiter, quote and escape share a character", "Give each its own");
        } else if (shares(style.nullText, style.delimiter + style.rowEnd + quote + "\r\n|")
                || (!style.escape.isEmpty()
                        && (style.nullText.endsWith(style.escape)
                                || style.nullText.contains(style.escape.repeat(2))))) {
            throw settings.invalid("null", "Give one spelling, with no |, delimiter, quote or line break in it");
        } else if (style.quoteAll && quote.isEmpty()) {
            throw settings.invalid("quote-all", "Give a quote, or leave quote-all out");
        }
        return style;
    }

    /** Spaces are passed over because an import may trim them, and apostrophes so that the mark can be undone. */
    static boolean looksLikeFormula(String text) {
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c != ' ' && c != '\'') {
                return FORMULA_STARTS.indexOf(c) >= 0
                        && !NEGATIVE_NUMBER.matcher(text).matches();
            }
        }
        return false;
    }

    /** The characters at which a reader ends a row. */
    String rowEnds() {
        return shares(rowEnd, "\r\n") ? "\r\n" : rowEnd;
    }

    CsvStyle endingIn(String other) {
        return new CsvStyle(delimiter, other, quote, escape, nullText, quoteAll, header, guarded);
    }

    /** The characters that a bare field cannot simply hold. A spreadsheet's import may also split at others. */
    String special() {
        return delimiter + rowEnd + quote + escape + "\r\n" + (guarded && !quote.isEmpty() ? ";\t\uFEFF" : "");
    }

    /** Why a field could not be told from the layout or from NULL, or null if it can. */
    @Nullable
    String objection(String text, boolean isText) {
        if (text.equals(nullText) && (quote.isEmpty() || !isText)) {
            return text.isEmpty()
                    ? "is empty, which needs a quote or the setting null to differ from NULL"
                    : "is spelled as the setting null spells NULL";
        }
        return quote.isEmpty() && escape.isEmpty() && shares(text, special())
                ? "holds a delimiter or a line break, and the sink has no quote or escape"
                : null;
    }

    void addReadOptions(Map<String, String> options) {
        options.put("delimiter", delimiter.isEmpty() ? NONE : delimiter);
        options.put("quote", quote.isEmpty() ? NONE : quote);
        options.put("escape", escape.isEmpty() ? NONE : escape);
        options.put("header", Boolean.toString(header));
        options.put("skip-lines", "0");
        options.put("empty", quote.isEmpty() && !nullText.isEmpty() ? "text" : "by-quotes");
        List.of("empty-rows", "units-row", "totals-row").forEach(name -> options.put(name, "keep"));
        if (!shares(rowEnd, "\r\n")) {
            options.put("row-delimiter", rowEnd);
        }
        if (!nullText.isEmpty()) {
            options.put("null", nullText);
        }
    }

    static boolean shares(String text, String characters) {
        for (int i = 0; i < text.length(); i++) {
            if (characters.indexOf(text.charAt(i)) >= 0) {
                return true;
            }
        }
        return false;
    }

    private static String orEmpty(String character) {
        return character.equals(NONE) ? "" : character;
    }
}
