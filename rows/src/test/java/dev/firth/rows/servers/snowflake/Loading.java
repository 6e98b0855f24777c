package dev.firth.rows.servers.snowflake;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** COPY INTO a table by the SELECT form, with the defaults that lose rows or change values. */
final class Loading {
    static final Pattern STATEMENT = Pattern.compile("(?s)COPY INTO (" + Translator.NAME
            + ") \\((.*?)\\) FROM \\(SELECT (.*?) FROM (" + Translator.STRING + ")\\)(.*)");

    private static final Pattern CELL = Pattern.compile("\\$(\\d+)(?::(\"(?:[^\"]|\"\")*\"))?");

    private final Duck duck;
    private final Stages stages;
    private final Table table;
    private final Options options;
    private final Options format;
    private final List<Field> fields;
    private final List<String> values;

    Loading(Duck duck, Stages stages, Table table, Matcher statement) {
        this.duck = duck;
        this.stages = stages;
        this.table = table;
        this.options = Options.parse(statement.group(5));
        this.format = options.group("FILE_FORMAT");
        this.fields = Options.items(statement.group(2)).stream()
                .map(name -> table.field(Translator.name(name).get(0)))
                .toList();
        this.values = Options.items(statement.group(3));
    }

    Answer from(Stages.Prefix prefix) throws IOException, SQLException {
        if (options.has("MATCH_BY_COLUMN_NAME") || options.list("FILES").size() > 1000) {
            throw Refusal.syntax("an option that does not go with this load");
        }
        List<List<String>> rows = new ArrayList<>();
        long bytes = 0;
        for (Path file : options.has("FILES")
                ? options.list("FILES").stream().map(prefix::resolve).toList()
                : prefix.files()) {
            if (!Files.exists(file)) {
                throw new Refusal(100_112, "22000", "Remote file '" + prefix.name(file) + "' was not found.");
            } else if (bytes <= Long.parseLong(options.text("SIZE_LIMIT", "" + Long.MAX_VALUE))
                    && (table.loaded.add(file + " " + Arrays.hashCode(Files.readAllBytes(file)))
                            || options.is("FORCE", false))) {
                bytes += Files.size(file);
                rows.add(load(prefix.url() + prefix.name(file), stages.borrow(file)));
            }
        }
        return rows.isEmpty()
                ? Answer.ofTexts(List.of("status"), List.of(List.of("Copy executed with 0 files processed.")))
                : Answer.ofTexts(
                        List.of("file", "status", "rows_parsed", "rows_loaded", "errors_seen", "first_error"), rows);
    }

    private List<String> load(String name, Path file) throws SQLException {
        duck.update("CREATE OR REPLACE TABLE incoming AS FROM " + reader(Duck.text(file)));
        long parsed = duck.count("incoming");
        boolean cuts = options.is("TRUNCATECOLUMNS", false) || !options.is("ENFORCE_LENGTH", true);
        StringJoiner names = new StringJoiner(", ");
        StringJoiner stored = new StringJoiner(", ");
        for (int i = 0; i < fields.size(); i++) {
            names.add(Duck.name(fields.get(i).name()));
            stored.add(fields.get(i).stored(value(values.get(i)), cuts));
        }
        String insert = "INSERT INTO " + table.stored + " (" + names + ") SELECT " + stored + " FROM incoming";
        String onError = options.text("ON_ERROR", "ABORT_STATEMENT").toUpperCase(Locale.ROOT);
        boolean byRow = onError.equals("CONTINUE");
        long loaded = 0;
        String error = null;
        for (long row = 0; row < (byRow ? parsed : 1); row++) {
            try {
                loaded += duck.update(insert + (byRow ? " WHERE rowid = " + row : ""));
            } catch (SQLException e) {
                if (onError.equals("ABORT_STATEMENT")) {
                    throw new Refusal(100_038, "22018", e.getMessage() + " File '" + name + "'");
                }
                error = error == null ? e.getMessage() : error;
            }
        }
        String status = loaded == parsed ? "LOADED" : loaded == 0 ? "LOAD_FAILED" : "PARTIALLY_LOADED";
        return Arrays.asList(name, status, "" + parsed, "" + loaded, "" + (parsed - loaded), error);
    }

    private String reader(String file) {
        return switch (format.text("TYPE", "CSV")) {
            case "PARQUET" -> {
                if (!format.is("USE_LOGICAL_TYPE", false) || format.is("BINARY_AS_TEXT", true)) {
                    throw new Refusal(100_071, "22000", "These options would misread timestamps and binary values");
                }
                yield "read_parquet(" + file + ")";
            }
            case "JSON" ->
                "read_json_objects(" + file + ", format = "
                        + (format.is("STRIP_OUTER_ARRAY", false) ? "'auto')" : "'unstructured')");
            default -> {
                String quote = Duck.text(
                        format.text("FIELD_OPTIONALLY_ENCLOSED_BY", "NONE").replace("NONE", ""));
                yield "(SELECT COLUMNS('column0*(\\d+)') AS 'c\\1' FROM read_csv(" + file
                        + ", header = false, all_varchar = true, allow_quoted_nulls = false, quote = " + quote
                        + ", escape = " + quote + ", delim = " + Duck.text(format.text("FIELD_DELIMITER", ","))
                        + ", skip = " + format.text("SKIP_HEADER", "0") + "))";
            }
        };
    }

    private String value(String expression) {
        String type = format.text("TYPE", "CSV");
        List<String> cells = new ArrayList<>();
        String marked = CELL.matcher(expression).replaceAll(cell -> {
            String name = cell.group(2) == null ? "c" + (Integer.parseInt(cell.group(1)) - 1) : cell.group(2);
            String value = type.equals("JSON")
                    ? "sf_parse_json(json_extract(json, " + Duck.text(cell.group(2) == null ? "$" : "$." + name)
                            + ")::VARCHAR)"
                    : name;
            for (String marker : format.list("NULL_IF", "\\N")) {
                value = "CASE WHEN " + value + "::VARCHAR <> " + Duck.text(marker) + " THEN " + value + " END";
            }
            cells.add(value);
            return "FIRTH_CELL";
        });
        String translated = Translator.translate(marked, null);
        return cells.isEmpty() ? translated : translated.replace("FIRTH_CELL", cells.get(0));
    }
}
