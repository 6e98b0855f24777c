package dev.firth.rows.jdbc;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Files for {@code COPY INTO} a table.
 *
 * @param names below their folder
 * @param rows how many they hold
 * @param values for each column, what gives it from a file's row
 * @param format Firth's options of the file format, with its {@code TYPE}
 */
public record SnowflakeFiles(List<String> names, long rows, List<String> values, Map<String, String> format) {
    /** The defaults would misread timestamps, take binary values for text, and turn the text \N into NULL. */
    public static final Map<String, String> PARQUET = Map.of(
            "TYPE", "PARQUET",
            "USE_VECTORIZED_SCANNER", "TRUE",
            "USE_LOGICAL_TYPE", "TRUE",
            "BINARY_AS_TEXT", "FALSE",
            "NULL_IF", "()");

    private static final int MOST_FILES = 1000;

    /**
     * Loads them, and returns how many rows arrived. That is all of them, unless an option says otherwise.
     *
     * @param from their folder in a stage
     */
    long load(
            SnowflakeRunner runner,
            String table,
            List<String> columns,
            String from,
            SnowflakeOptions options,
            List<String> warnings) {
        Map<String, String> copy = new TreeMap<>(options.copy());
        // Firth matches the names itself, and purges only once the rows are committed.
        copy.keySet().removeAll(List.of("MATCH_BY_COLUMN_NAME", "PURGE"));
        List<Map<String, String>> answer = new ArrayList<>();
        for (int first = 0; first < names.size(); first += MOST_FILES) {
            // A file that is not named may be missing without a word, and without FORCE one that was loaded is skipped.
            String sql = "COPY INTO " + table + " (" + String.join(", ", columns) + ") FROM (SELECT "
                    + String.join(", ", values) + " FROM " + from + ") FILES = ("
                    + names.subList(first, Math.min(names.size(), first + MOST_FILES)).stream()
                            .map(SnowflakeOptions::literal)
                            .collect(Collectors.joining(", "))
                    + ") FILE_FORMAT = (" + SnowflakeOptions.clause(format, options.format()) + ") "
                    + SnowflakeOptions.clause(Map.of("FORCE", "TRUE", "ON_ERROR", "ABORT_STATEMENT"), copy);
            answer.addAll(runner.ask(sql, "rows_loaded", "first_error"));
        }
        long loaded = SnowflakeRunner.sum(answer, "rows_loaded");
        if (runner.isDry() || loaded == rows) {
            return loaded;
        } else if (loaded > rows || !options.losesRows()) {
            throw SnowflakeErrors.miscounted("Snowflake loaded " + loaded + " rows from files that hold " + rows);
        }
        warnings.add("Snowflake left out " + (rows - loaded) + " of " + rows + " rows, as the copy options allow"
                + answer.stream()
                        .map(file -> file.getOrDefault("first_error", ""))
                        .filter(error -> !error.isEmpty())
                        .findFirst()
                        .map(error -> ". The first error: " + error)
                        .orElse(""));
        return loaded;
    }
}
