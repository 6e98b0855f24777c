package dev.firth.copy;

import dev.firth.rows.Batch;
import dev.firth.rows.Column;
import dev.firth.rows.ColumnNames;
import dev.firth.rows.ColumnType;
import dev.firth.rows.ColumnType.Kind;
import dev.firth.rows.Variant;
import dev.firth.rows.Vector;
import dev.firth.rows.filter.Literals;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where the values of one written column come from.
 *
 * @param text the source's column, or the constant
 * @param steps into that column's values: names and positions
 */
record Supply(Mapping.Kind kind, String text, List<Object> steps) {
    private static final Pattern STEP = Pattern.compile("\\.([^.\\[]+)|\\[(\\d{1,9})]|\\['([^']*)']");

    static Supply column(String name) {
        return new Supply(Mapping.Kind.COLUMN, name, List.of());
    }

    /** A column by its name or {@code #N}, or a path into one, such as {@code a.b[0]} or {@code $['a b'].c}. */
    static @Nullable Supply find(String reference, Map<String, Supply> columns) {
        String name = named(reference, List.copyOf(columns.keySet()));
        if (name != null) {
            return columns.get(name);
        }
        String path = reference.replaceFirst("^\\$(?=[.\\[])", "");
        path = path.startsWith(".") || path.startsWith("[") ? path : "." + path;
        List<Object> steps = new ArrayList<>();
        Matcher step = STEP.matcher(path);
        for (int at = 0; at < path.length(); at = step.end()) {
            if (!step.region(at, path.length()).lookingAt()) {
                return null;
            }
            steps.add(
                    step.group(2) != null
                            ? (Object) Integer.valueOf(step.group(2))
                            : step.group(step.group(1) == null ? 3 : 1));
        }
        Supply root = columns.get(ColumnNames.find(steps.get(0).toString(), columns.keySet()));
        return root == null || root.kind != Mapping.Kind.COLUMN
                ? null
                : new Supply(
                        root.kind,
                        root.text,
                        Stream.concat(root.steps.stream(), steps.stream().skip(1))
                                .toList());
    }

    /** One of the names, by itself or as {@code #N}. */
    static @Nullable String named(String reference, List<String> names) {
        String name = ColumnNames.find(reference, names);
        int number = name == null && reference.matches("#[1-9]\\d{0,5}") ? Integer.parseInt(reference.substring(1)) : 0;
        return number > 0 && number <= names.size() ? names.get(number - 1) : name;
    }

    /** The type at the end of the steps. */
    ColumnType type(ColumnType root) {
        ColumnType type = root;
        for (Object step : steps) {
            int child = child(type, step);
            if (child < 0 && type.kind() != Kind.VARIANT && type.kind() != Kind.NULL) {
                throw CopyErrors.usage(
                        "The column " + text + " is " + root + ", and has no part " + step, "Correct the path");
            }
            type = child < 0 ? type : type.child(child);
        }
        return type;
    }

    /** NULL where a value has no such part. */
    Vector follow(ColumnType root, Vector given, Batch batch) {
        if (steps.isEmpty()) {
            return given;
        }
        @Nullable Object[] values = new Object[batch.size()];
        for (int row = 0; row < values.length; row++) {
            values[row] = batch.shows(row) ? given.get(row) : null;
        }
        ColumnType type = root;
        for (Object step : steps) {
            int child = child(type, step);
            for (int row = 0; row < values.length; row++) {
                values[row] = part(values[row], type, step, child);
            }
            type = child < 0 ? type : type.child(child);
        }
        return new Vector.Plain(values);
    }

    private static @Nullable Object part(@Nullable Object value, ColumnType type, Object step, int child) {
        Object whole = value instanceof Variant variant ? variant.json() : value;
        Object part = null;
        if (whole instanceof Object[] fields) {
            part = fields[child];
        } else if (whole instanceof Map<?, ?> object) {
            part = object.get(step);
        } else if (whole instanceof List<?> pairs && type.kind() == Kind.MAP) {
            for (Object pair : pairs) {
                Object[] entry = (Object[]) pair;
                part = Literals.spell(entry[0]).equals(step.toString()) ? entry[1] : part;
            }
        } else if (whole instanceof List<?> items && step instanceof Integer position && position < items.size()) {
            part = items.get(position);
        }
        return value instanceof Variant && part != null ? new Variant(part) : part;
    }

    private static int child(ColumnType type, Object step) {
        if (type.kind() == Kind.STRUCT) {
            List<String> names = type.children().stream().map(Column::name).toList();
            String name = ColumnNames.find(step.toString(), names);
            return name == null ? -1 : names.indexOf(name);
        }
        return type.kind() == Kind.MAP ? 1 : type.kind() == Kind.LIST && step instanceof Integer ? 0 : -1;
    }
}
