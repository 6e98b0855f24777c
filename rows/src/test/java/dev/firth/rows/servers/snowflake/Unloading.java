package dev.firth.rows.servers.snowflake;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/** COPY INTO a stage, which cuts times in Parquet and floats in text, and writes no file for no rows. */
final class Unloading {
    static final Pattern STATEMENT = Pattern.compile("(?s)COPY INTO (" + Translator.STRING + ") FROM \\((.*)");

    private static final int MOST_FILES = 3;

    private final Duck duck;
    private final Stages stages;
    private final Options options;
    private final Options format;
    private final String type;

    Unloading(Duck duck, Stages stages, Options options) {
        this.duck = duck;
        this.stages = stages;
        this.options = options;
        this.format = options.group("FILE_FORMAT");
        this.type = format.text("TYPE", "CSV");
    }

    Answer run(String query, Stages.Prefix prefix) throws IOException, SQLException {
        boolean single = options.is("SINGLE", false);
        if (options.is("INCLUDE_QUERY_ID", false) && (single || options.is("OVERWRITE", false))) {
            throw Refusal.syntax("INCLUDE_QUERY_ID with SINGLE or OVERWRITE");
        }
        duck.update("CREATE OR REPLACE TABLE outgoing AS " + query);
        StringJoiner values = new StringJoiner(", ");
        int position = 0;
        for (Map<String, Object> column : duck.query("FROM outgoing LIMIT 0").columns()) {
            String name = Duck.name(column.get("name").toString());
            values.add(value(name, column) + " AS " + (options.is("HEADER", false) ? name : "_COL_" + position++));
        }
        long rows = duck.count("outgoing");
        long share = single ? rows : (rows + MOST_FILES - 1) / MOST_FILES;
        String compression =
                format.text("COMPRESSION", "AUTO").replace("AUTO", type.equals("PARQUET") ? "SNAPPY" : "GZIP");
        String extension = type.equals("PARQUET")
                ? ".snappy.parquet"
                : "." + type.toLowerCase(Locale.ROOT) + (compression.equals("GZIP") ? ".gz" : "");
        List<List<String>> files = new ArrayList<>();
        for (long first = 0; first < rows; first += share) {
            Path draft = stages.scratch("unload");
            long count = duck.update("COPY (SELECT " + values + " FROM outgoing LIMIT " + share + " OFFSET " + first
                    + ") TO " + Duck.text(draft) + " (" + writer() + ", COMPRESSION "
                    + Duck.text(compression.replace("NONE", "UNCOMPRESSED")) + ")");
            String name = single ? "data" : "data_0_0_" + files.size() + extension;
            Files.createDirectories(prefix.resolve(name).getParent());
            Files.move(draft, prefix.resolve(name), StandardCopyOption.REPLACE_EXISTING);
            files.add(List.of(name, "" + Files.size(prefix.resolve(name)), "" + count));
        }
        return options.is("DETAILED_OUTPUT", false)
                ? Answer.ofTexts(List.of("FILE_NAME", "FILE_SIZE", "ROW_COUNT"), files)
                : Answer.ofTexts(List.of("rows_unloaded"), List.of(List.of("" + rows)));
    }

    private String writer() {
        return switch (type) {
            case "PARQUET" -> "FORMAT parquet";
            case "JSON" -> "FORMAT csv, HEADER false, QUOTE '', ESCAPE ''";
            default ->
                "FORMAT csv, HEADER " + options.is("HEADER", false) + ", DELIMITER "
                        + Duck.text(format.text("FIELD_DELIMITER", ",")) + ", NULLSTR "
                        + Duck.text(format.list("NULL_IF", "\\N").stream()
                                .findFirst()
                                .orElse(""))
                        + (format.has("ESCAPE")
                                ? ", FORCE_QUOTE *, ESCAPE " + Duck.text(format.text("ESCAPE", ""))
                                : "")
                        + ", QUOTE "
                        + Duck.text(format.text("FIELD_OPTIONALLY_ENCLOSED_BY", "NONE")
                                .replace("NONE", ""));
        };
    }

    private String value(String name, Map<String, Object> column) {
        String kind = column.get("type").toString();
        boolean parquet = type.equals("PARQUET");
        String nanos = "struct_extract(" + name + ", 'n')";
        String whole = "make_timestamp(((" + nanos + " - fraction(" + name + ")) // 1000)::BIGINT)";
        String fraction = " || '.' || lpad(fraction(" + name + ")::VARCHAR, 9, '0')";
        String millis = "(" + whole + " + to_milliseconds((fraction(" + name + ") // 1000000)::BIGINT))";
        if (parquet && kind.matches("timestamp_l?tz")) {
            throw new Refusal(
                    100_171, "22000", "TIMESTAMP_TZ and LTZ types are not supported for unloading to Parquet");
        }
        return switch (kind) {
            case "timestamp_ntz" -> parquet ? millis : whole + "::VARCHAR" + fraction;
            case "timestamp_tz", "timestamp_ltz" -> whole + "::VARCHAR" + fraction + " || '+00:00'";
            case "time" -> parquet ? millis + "::TIME" : whole + "::TIME::VARCHAR" + fraction;
            case "variant" -> "sf_to_json(" + name + ")";
            case "real" -> parquet ? name : "round(" + name + ", 9)";
            case "binary" ->
                parquet ? name : (format.text("BINARY_FORMAT", "HEX").equals("HEX") ? "hex(" : "base64(") + name + ")";
            // DuckDB would write its widest integers as doubles.
            case "fixed" -> "CAST(" + name + " AS " + Field.of(column).duckType() + ")";
            default -> name;
        };
    }
}
