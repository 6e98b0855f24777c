package dev.firth.copy;

import dev.firth.rows.Column;
import dev.firth.rows.ColumnNames;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Applies the options that add, choose and rename columns. */
final class Selection {
    private Selection() {}

    /** What is written, by the name that it is given. */
    static Map<String, Supply> of(List<Column> source, CopyOptions options, Consumer<String> warnings) {
        Map<String, Supply> available = new LinkedHashMap<>();
        ColumnNames.index(source).keySet().forEach(name -> available.put(name, Supply.column(name)));
        for (Mapping added : options.added) {
            Supply supply = added.kind() == Mapping.Kind.COLUMN
                    ? require("--add", added.from(), available)
                    : new Supply(added.kind(), added.from(), List.of());
            put(available, added.to(), supply);
        }
        Map<String, Supply> chosen = new LinkedHashMap<>();
        for (Mapping selected : options.selected) {
            Supply supply = require("--columns", selected.from(), available);
            String own = selected.from().equals(selected.to())
                    ? Supply.named(selected.from(), List.copyOf(available.keySet()))
                    : null;
            put(chosen, own == null ? selected.to() : own, supply);
        }
        if (chosen.isEmpty()) {
            chosen.putAll(available);
        }
        for (Mapping added : options.added) {
            if (added.kind() != Mapping.Kind.COLUMN && !chosen.containsValue(available.get(added.to()))) {
                warnings.accept("The added column " + added.to() + " is not copied, since --columns does not name it");
            }
        }
        List<String> names = List.copyOf(chosen.keySet());
        options.excluded.forEach(name -> chosen.remove(name("--exclude", name, names)));
        Map<String, String> renames = new HashMap<>();
        options.renames.forEach((from, to) -> GivenSettings.putOnce("--map", renames, name("--map", from, names), to));
        Map<String, Supply> written = new LinkedHashMap<>();
        chosen.forEach((name, supply) -> put(written, renames.getOrDefault(name, name), supply));
        if (written.isEmpty()) {
            throw CopyErrors.usage("No column is left to copy", "Exclude fewer");
        }
        return written;
    }

    /** One of the names, or a refusal that lists them. */
    static String name(String flag, String reference, List<String> names) {
        String name = Supply.named(reference, names);
        if (name == null) {
            throw CopyErrors.noColumn(flag, reference, names);
        }
        return name;
    }

    private static Supply require(String flag, String reference, Map<String, Supply> columns) {
        Supply supply = Supply.find(reference, columns);
        if (supply == null) {
            throw CopyErrors.noColumn(flag, reference, columns.keySet());
        }
        return supply;
    }

    private static void put(Map<String, Supply> columns, String name, Supply supply) {
        if (columns.put(name, supply) != null) {
            throw CopyErrors.usage("Two columns would be named " + name, "Give one another name with --map");
        }
    }
}
