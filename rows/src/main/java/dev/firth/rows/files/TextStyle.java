package dev.firth.rows.files;

import dev.firth.rows.ColumnType;
import dev.firth.rows.sink.SinkColumn;
import java.nio.charset.Charset;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * How text files are written.
 *
 * @param csv absent for JSON
 * @param array whether JSON rows are the items of one array
 * @param document the only column, whose values are the JSON rows themselves
 */
record TextStyle(
        @Nullable CsvStyle csv,
        boolean array,
        @Nullable String document,
        TextCompression compression,
        Charset charset,
        boolean bom,
        Cells cells) {
    /** @param extension without that of a compression */
    static TextStyle of(SinkSettings settings, String extension, TextCompression named) {
        String asked = settings.choice("compression", named.toString(), "none", "gzip", "bzip2", "deflate", "zstd");
        if (named != TextCompression.NONE && !asked.equals(named.toString())) {
            throw settings.invalid("compression", "The name ends in " + named.extension() + ", so give " + named);
        }
        Charset charset = Charset.forName(settings.checked("encoding", "UTF-8"));
        // With no byte order in the name, the order is that of Windows, and a mark says so.
        boolean marked = charset.name().matches("UTF-(16|32)");
        charset = marked ? Charset.forName(charset.name() + "LE") : charset;
        if (!charset.canEncode() || charset.name().endsWith("-BOM")) {
            throw settings.invalid("encoding", "Give a name such as utf-8 or windows-1252");
        }
        TextStyle style = new TextStyle(
                settings.format().equals("csv") ? CsvStyle.of(settings, extension) : null,
                settings.choice("layout", "lines", "lines", "array").equals("array"),
                settings.given().get("document"),
                TextCompression.valueOf(asked.toUpperCase(Locale.ROOT)),
                charset,
                settings.flag("bom", marked),
                new Cells(settings));
        if (style.bom && !style.isUnicode()) {
            throw settings.invalid("bom", "Only UTF-8, UTF-16 and UTF-32 have a byte order mark");
        } else if (style.csv != null
                && style.lacks(style.csv.special().replace("\uFEFF", "") + style.csv.nullText()) != null) {
            throw settings.invalid("encoding", "Give one that has the delimiters, the quote and the text for NULL");
        }
        return style;
    }

    TextStyle with(CsvStyle other) {
        return new TextStyle(other, array, document, compression, charset, bom, cells);
    }

    /** Null if every value of the type can be written. */
    SinkColumn.@Nullable Limit limit(ColumnType type) {
        SinkColumn.Limit values = cells.limit(type);
        boolean isText = type.kind() == ColumnType.Kind.STRING || type.kind() == ColumnType.Kind.BINARY;
        boolean clashes = csv != null
                && (csv.quote().isEmpty() || (!isText && !csv.nullText().isEmpty()));
        if (!clashes && (isUnicode() || !cells.mayBeAnyText(type))) {
            return values;
        }
        return ValueLimits.both(values, (vector, row) -> {
            String text = cells.text(type, Objects.requireNonNull(vector.get(row)));
            String objection = lacks(text);
            return objection == null && csv != null ? csv.objection(text, isText) : objection;
        });
    }

    /** Names the first character that would not read back. Some encodings take one and give another. */
    @Nullable
    String lacks(String text) {
        if (isUnicode() || survives(text)) {
            return null;
        }
        int missing = text.codePoints()
                .filter(point -> !survives(Character.toString(point)))
                .findFirst()
                .orElse(text.codePointAt(0));
        return String.format(Locale.ROOT, "has the character U+%04X, which %s lacks", missing, charset.name());
    }

    Map<String, String> readOptions() {
        Map<String, String> options = new TreeMap<>(cells.readOptions());
        options.put("encoding", charset.name());
        options.put("json-null", "variant");
        if (compression == TextCompression.DEFLATE) {
            // The others are told by their first bytes.
            options.put("compression", compression.toString());
        }
        if (csv == null) {
            options.put("records", ".");
            if (document != null) {
                options.put("document", document);
                options.put("outer-array", array ? "rows" : "value");
            }
        } else {
            csv.addReadOptions(options);
        }
        return options;
    }

    private boolean isUnicode() {
        return charset.name().startsWith("UTF-");
    }

    private boolean survives(String text) {
        return new String(text.getBytes(charset), charset).equals(text);
    }
}
