package dev.firth.rows.jdbc;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * One {@code COPY INTO} a stage.
 *
 * @param format Firth's options of the file format, with its {@code TYPE}
 * @param copy Firth's copy options
 */
public record SnowflakeUnload(String query, Map<String, String> format, Map<String, String> copy) {
    /** A file that was written, by its name in the run's folder of the stage. */
    record File(String name, long rows) {}

    /** Only the files that the answer names count, since one of Snowflake's own retries can leave others. */
    List<File> run(SnowflakeRunner runner, SnowflakeStage stage, String folder, SnowflakeOptions options) {
        Map<String, String> own = new TreeMap<>(copy);
        own.put("DETAILED_OUTPUT", "TRUE");
        if (!options.says("OVERWRITE", true) && !options.says("SINGLE", true) && !copy.containsKey("SINGLE")) {
            own.put("INCLUDE_QUERY_ID", "TRUE");
        }
        String sql = "COPY INTO " + stage.at(folder) + " FROM (" + query + ") FILE_FORMAT = ("
                + SnowflakeOptions.clause(format, options.format()) + ") "
                + SnowflakeOptions.clause(own, options.copy());
        List<File> files = new ArrayList<>();
        for (Map<String, String> row : runner.ask(sql, "file_name", "row_count", "rows_unloaded")) {
            String name = row.get("file_name");
            if (name != null && row.containsKey("row_count")) {
                files.add(new File(
                        folder + name.substring(name.lastIndexOf('/') + 1),
                        SnowflakeRunner.sum(List.of(row), "row_count")));
            } else if (!"0".equals(row.get("rows_unloaded"))) {
                throw SnowflakeErrors.miscounted("Snowflake did not say which files it has unloaded");
            }
        }
        return files;
    }
}
