package dev.firth.rows.lake;

import dev.firth.formats.Json;
import dev.firth.rows.ColumnType;
import dev.firth.storage.Location;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * A lake table at one pin, as a later run needs to know it. It is stored, inside a cursor that has a version.
 *
 * @param table the table's own ID
 * @param check what tells this pin from the same one of a rewritten history; empty where nothing does
 * @param highestId the highest field ID that the table had given out
 * @param columns what identifies each field in files, by its path
 */
record TablePosition(String table, String pin, String check, long highestId, Map<String, String> columns) {
    /** Files know a field by this. */
    interface Naming extends Function<TableField, String> {}

    static Map<String, String> identities(List<TableField> fields, Naming naming) {
        Map<String, String> identities = new LinkedHashMap<>();
        walk(fields, naming, "", "", (field, path, identity) -> identities.put(path, identity));
        return identities;
    }

    /** Refuses what another kind of source wrote. */
    static TablePosition parse(Location location, String format, String text) {
        try {
            Map<?, ?> json = Json.parseObject(text);
            if (format.equals(json.get("format"))
                    && json.get("table") instanceof String table
                    && json.get("pin") instanceof String pin
                    && pin.matches("none|-?\\d{1,19}")
                    && json.get("check") instanceof String check
                    && json.get("highest_id") instanceof Long highest
                    && json.get("columns") instanceof Map<?, ?> stored) {
                Map<String, String> columns = new LinkedHashMap<>();
                stored.forEach((path, identity) -> columns.put(String.valueOf(path), String.valueOf(identity)));
                return new TablePosition(table, pin, check, highest, columns);
            }
            throw ChangeErrors.otherTable(location);
        } catch (IOException e) {
            throw ChangeErrors.otherTable(location);
        }
    }

    String toJson(String format) {
        return Json.write(Json.object(
                "format",
                format,
                "table",
                table,
                "pin",
                pin,
                "check",
                check,
                "highest_id",
                highestId,
                "columns",
                columns));
    }

    /**
     * Refuses a field for which the files that were there at this position now give other values.
     *
     * @param restored whether an older schema was put back since, whose fields may have no IDs to tell their age by
     */
    void requireSameValues(Location location, List<TableField> wanted, Naming naming, boolean restored) {
        Map<String, String> paths = new HashMap<>();
        columns.forEach((path, identity) -> paths.put(identity, path));
        walk(wanted, naming, "", "", (field, path, identity) -> {
            String before = columns.get(path);
            String problem = null;
            if (before != null) {
                problem = before.equals(identity) ? null : "was replaced by another of the same name";
            } else if (paths.containsKey(identity)) {
                problem = "was renamed from " + paths.get(identity);
            } else if (field.initial() != null) {
                problem = "was added with a default for existing rows";
            } else if (restored || (field.id() != null && field.id() <= highestId)) {
                problem = "was brought back from an older schema";
            }
            if (problem != null) {
                throw ChangeErrors.valuesChanged(location, path, problem);
            }
        });
    }

    private interface Visitor {
        void visit(TableField field, String path, String identity);
    }

    private static void walk(List<TableField> fields, Naming naming, String path, String identity, Visitor visitor) {
        for (TableField field : fields) {
            String own = path + quoted(field.name());
            String stored = identity + quoted(naming.apply(field));
            visitor.visit(field, own, stored);
            walkBelow(field, naming, own + ".", stored + ".", visitor);
        }
    }

    /** An element, a key or a value comes and goes with its parent, and only a struct's fields by themselves. */
    private static void walkBelow(TableField field, Naming naming, String path, String identity, Visitor visitor) {
        if (field.type().kind() == ColumnType.Kind.STRUCT) {
            walk(field.children(), naming, path, identity, visitor);
            return;
        }
        for (TableField item : field.children()) {
            walkBelow(item, naming, path + item.name() + ".", identity + item.name() + ".", visitor);
        }
    }

    private static String quoted(String name) {
        return name.contains(".") || name.contains("`") ? "`" + name.replace("`", "``") + "`" : name;
    }
}
