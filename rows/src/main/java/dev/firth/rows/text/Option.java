package dev.firth.rows.text;

import java.util.List;
import java.util.Locale;

/** The options for reading text. */
enum Option {
    COMPRESSION(false, "none", "gzip", "bzip2", "deflate", "zstd"),
    ENCODING(false),
    DELIMITER(false),
    ROW_DELIMITER(false),
    QUOTE(false),
    ESCAPE(false),
    SKIP_LINES(false),
    HEADER(false, "true", "false"),
    COLUMNS(false),
    EMPTY_ROWS(false, "skip", "keep"),
    UNITS_ROW(false, "skip", "keep"),
    TOTALS_ROW(false, "skip", "keep"),
    EMPTY(false, "null", "text", "by-quotes"),
    NULL(false),
    RECORDS(false),
    DOCUMENT(false),
    OUTER_ARRAY(false, "rows", "value"),
    JSON_NULL(false, "null", "variant"),
    TEXT(false),
    TRIM(true, "true", "false"),
    DECIMAL(true, "point", "comma", ".", ","),
    UNIT(true),
    DATE_ORDER(true, "dmy", "mdy"),
    DATE_FORMAT(true),
    TIME_FORMAT(true),
    TIMESTAMP_FORMAT(true),
    ZONE(true),
    BINARY(true, "base64", "hex", "utf8");

    private final boolean byColumn;
    private final String choices;

    Option(boolean byColumn, String... choices) {
        this.byColumn = byColumn;
        this.choices = String.join(" ", choices);
    }

    /** Whether it can be set for one column, as {@code NAME.COLUMN}. */
    boolean byColumn() {
        return byColumn;
    }

    /** Empty where the value is free. */
    List<String> choices() {
        return choices.isEmpty() ? List.of() : List.of(choices.split(" ", -1));
    }

    /** As a user writes it. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
