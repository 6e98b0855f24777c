package dev.firth.rows.files;

import dev.firth.rows.text.WrittenText;
import dev.firth.storage.FirthException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** A file sink's settings, by name. */
record SinkSettings(String format, Map<String, String> given) {
    private static final List<String> ANY = List.of("compression", "name", "extension", "single", "max-rows");
    private static final List<String> TEXT =
            List.of("encoding", "bom", "date-format", "time-format", "timestamp-format", "binary");
    private static final List<String> CSV =
            List.of("delimiter", "row-delimiter", "quote", "quote-all", "escape", "null", "header", "formulas");

    SinkSettings {
        List<String> known = new ArrayList<>(ANY);
        if (!format.equals("parquet")) {
            known.addAll(TEXT);
            known.addAll(format.equals("csv") ? CSV : List.of("layout", "document"));
        }
        for (String name : given.keySet()) {
            if (!known.contains(name)) {
                throw FileErrors.usage(
                        "A " + format + " sink has no setting " + name, "Its settings are " + String.join(", ", known));
            }
        }
    }

    boolean has(String name) {
        return given.containsKey(name);
    }

    String text(String name, String usual) {
        return given.getOrDefault(name, usual);
    }

    /** As the reader's option of the same name takes it. */
    String checked(String name, String usual) {
        String value = given.get(name);
        return value == null ? usual : WrittenText.checked(name, value);
    }

    /** 0 for no limit. */
    long mostRows() {
        if (has("max-rows") && !text("max-rows", "").matches("[1-9][0-9]{0,17}")) {
            throw invalid("max-rows", "Give a whole number of 1 or more");
        }
        return Long.parseLong(text("max-rows", "0"));
    }

    boolean flag(String name, boolean usual) {
        return choice(name, Boolean.toString(usual), "true", "false").equals("true");
    }

    String choice(String name, String usual, String... choices) {
        String value = text(name, usual).toLowerCase(Locale.ROOT);
        if (!List.of(choices).contains(value)) {
            throw invalid(name, "Give one of " + String.join(", ", choices));
        }
        return value;
    }

    FirthException invalid(String name, String hint) {
        return FileErrors.usage("The sink's setting " + name + " cannot be '" + given.get(name) + "'", hint);
    }
}
