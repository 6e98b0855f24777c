package dev.firth.rows.servers.snowflake;

import dev.firth.formats.Json;
import java.math.BigDecimal;
import java.math.MathContext;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A result as Snowflake's JSON format has it: a description of each column, and rows of text. */
record Answer(List<Map<String, Object>> columns, List<List<String>> rows) {
    private static final Pattern STRUCT = Pattern.compile("STRUCT\\((?:n HUGEINT, )?\"?(\\w+)\"? \\w+\\)");

    static final Answer DONE = ofTexts(List.of("status"), List.of(List.of("Statement executed successfully.")));

    /** The rows that a statement wrote, by its verbs. */
    static Answer ofCounts(Map<String, Long> counts) {
        return new Answer(
                counts.keySet().stream()
                        .map(verb -> "number of rows "
                                + verb.toLowerCase(Locale.ROOT).replaceAll("e$", "") + "ed")
                        .map(name -> column(name, "fixed", 19, 0))
                        .toList(),
                List.of(counts.values().stream().map(Object::toString).toList()));
    }

    /** By this the driver tells a count from a result. */
    int statementType() {
        return columns.get(0).get("name").toString().startsWith("number of rows ") ? 0x3400 : 0x1000;
    }

    static Answer ofTexts(List<String> names, List<List<String>> rows) {
        return new Answer(names.stream().map(name -> column(name, "text", 0, 0)).toList(), rows);
    }

    static Answer of(ResultSet result) throws SQLException {
        ResultSetMetaData meta = result.getMetaData();
        List<Map<String, Object>> columns = new ArrayList<>();
        for (int i = 1; i <= meta.getColumnCount(); i++) {
            columns.add(column(meta, i));
        }
        List<List<String>> rows = new ArrayList<>();
        while (result.next()) {
            List<String> row = new ArrayList<>();
            for (int i = 1; i <= columns.size(); i++) {
                row.add(
                        result.getObject(i) == null
                                ? null
                                : text(result, i, columns.get(i - 1).get("type")));
            }
            rows.add(row);
        }
        return new Answer(columns, rows);
    }

    private static Map<String, Object> column(ResultSetMetaData meta, int i) throws SQLException {
        String name = meta.getColumnLabel(i);
        String type = meta.getColumnTypeName(i);
        Matcher struct = STRUCT.matcher(type);
        if (struct.matches()) {
            return column(name, struct.group(1), 0, 9);
        } else if (type.startsWith("DECIMAL")) {
            return column(name, "fixed", meta.getPrecision(i), meta.getScale(i));
        }
        return switch (type) {
            case "INTEGER" -> column(name, "fixed", 10, 0);
            case "BIGINT", "UBIGINT", "HUGEINT" -> column(name, "fixed", 38, 0);
            case "DOUBLE" -> column(name, "real", 0, 0);
            case "VARCHAR" -> column(name, "text", 0, 0);
            case "BLOB" -> column(name, "binary", 0, 0);
            case "BOOLEAN", "DATE" -> column(name, type.toLowerCase(Locale.ROOT), 0, 0);
            default -> throw new SQLException("The stand-in has no type for " + type);
        };
    }

    private static Map<String, Object> column(String name, String type, int precision, int scale) {
        Map<String, Object> column =
                Json.object("name", name, "type", type, "precision", precision, "scale", scale, "nullable", true);
        if (type.equals("geography")) {
            column.putAll(Map.of("type", "object", "extTypeName", "GEOGRAPHY"));
        }
        return column;
    }

    private static String text(ResultSet row, int i, Object type) throws SQLException {
        return switch (type.toString()) {
            case "text" -> row.getString(i);
            case "fixed" -> new BigDecimal(row.getObject(i).toString()).toPlainString();
            case "boolean" -> row.getBoolean(i) ? "1" : "0";
            case "binary" -> HexFormat.of().withUpperCase().formatHex(row.getBytes(i));
            // The service cuts floats short in this format, as its driver's users have reported.
            case "real" -> new BigDecimal(row.getDouble(i), new MathContext(10)).toString();
            default -> throw new SQLException("The stand-in cannot send a value of type " + type);
        };
    }
}
