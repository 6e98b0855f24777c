package dev.firth.rows.servers.snowflake;

import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A column as it was declared.
 *
 * @param type as DESCRIBE spells it
 */
record Field(String name, String type, boolean required, String fallback) {
    private static final Pattern DECLARATION = Pattern.compile("(?is)(" + Translator.NAME
            + ")\\s+(\\w+)(?: PRECISION)?(\\([\\d, ]+\\))?( COLLATE '[^']*')?( NOT NULL)?(?: DEFAULT (.*))?");

    static Field parse(String text) {
        Matcher parts = DECLARATION.matcher(text.strip());
        if (!parts.matches()) {
            throw Refusal.syntax(text);
        }
        String base = parts.group(2).toUpperCase(Locale.ROOT);
        base = switch (base) {
            case "INT", "INTEGER", "BIGINT", "DECIMAL" -> "NUMBER";
            case "DOUBLE", "REAL" -> "FLOAT";
            case "TEXT", "STRING" -> "VARCHAR";
            case "TIMESTAMP" -> "TIMESTAMP_NTZ";
            default -> base;
        };
        String usual = switch (base) {
            case "NUMBER" -> "(38,0)";
            case "VARCHAR" -> "(16777216)";
            case "BINARY" -> "(8388608)";
            default -> base.startsWith("TIME") ? "(9)" : "";
        };
        return new Field(
                Translator.name(parts.group(1)).get(0),
                base + Objects.toString(parts.group(3), usual).replace(" ", "") + Objects.toString(parts.group(4), ""),
                parts.group(5) != null,
                parts.group(6));
    }

    /** A column of a query's result. */
    static Field of(Map<String, Object> column) {
        String type = switch (column.get("type").toString()) {
            case "fixed" -> "NUMBER(" + column.get("precision") + "," + column.get("scale") + ")";
            default -> column.get("type").toString();
        };
        return parse(Duck.name(column.get("name").toString()) + " " + type);
    }

    String base() {
        return type.split("[( ]")[0];
    }

    /** The length, the precision or the digits of a second. */
    int size() {
        return Integer.parseInt(type.split("[(,)]")[1]);
    }

    String duckType() {
        return Translator.translate(
                type.replaceAll("(VARCHAR|BINARY)\\(\\d+\\)", "$1").replaceAll("OBJECT|ARRAY", "VARIANT"), null);
    }

    String duckDeclaration() {
        return Duck.name(name) + " " + duckType() + (required ? " NOT NULL" : "")
                + (fallback == null ? "" : " DEFAULT " + Translator.translate(fallback, null));
    }

    /** What a load stores for a value. As in Snowflake, digits that the column lacks go without a word. */
    String stored(String value, boolean truncate) {
        if (base().startsWith("TIME")) {
            String unit = "1" + "0".repeat(9 - size());
            String nanos = "struct_extract(" + value + ", 'n')";
            return "stamp_" + base() + "(" + nanos + " - (" + nanos + " % " + unit + " + " + unit + ") % " + unit + ")";
        } else if (base().equals("VARCHAR") && truncate) {
            return "left(" + value + ", " + size() + ")";
        } else if (base().matches("VARCHAR|BINARY")) {
            return "CASE WHEN sf_length(" + value + ") > " + size() + " THEN error('too long') ELSE " + value + " END";
        }
        return "CAST(" + value + " AS " + duckType() + ")";
    }
}
