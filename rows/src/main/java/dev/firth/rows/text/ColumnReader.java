package dev.firth.rows.text;

import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.ColumnType.Kind;
import dev.firth.rows.JsonValues;
import dev.firth.rows.Variant;
import dev.firth.rows.text.Conventions.Choice;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads one file's column as the type that is wanted. For one thread. */
final class ColumnReader {
    /** A string inside a nested value is written by a program, whose decimal mark is the point. */
    private static final Conventions NESTED = new Conventions(Choice.NO, Choice.OPEN, false);

    private final CellContext context;
    private final ColumnType type;
    private final @Nullable Kind loose;
    private final Habits habits;
    private final Spelling spelling;
    private final ScalarReader outer;
    private final ScalarReader inner;

    /** How a whole file writes its cells. */
    enum Habits {
        JSON,
        /** CSV in which quotes tell the empty string from NULL, or an option does. */
        CSV,
        /** CSV with every field in quotes, and "" among its numbers or dates, where it can only be NULL. */
        QUOTED_NULLS,
        /** CSV with every field in quotes, and no sign of what "" means. */
        QUOTED
    }

    ColumnReader(CellContext context, ColumnType type, Conventions conventions, Habits habits) {
        this.context = context;
        this.type = type;
        this.loose = CommonTypes.looseKind(type);
        this.habits = habits;
        this.spelling = new Spelling(context.options(), context.column());
        this.outer = new ScalarReader(context, spelling, conventions);
        this.inner = new ScalarReader(context, spelling, NESTED);
    }

    @Nullable
    Object read(@Nullable Object cell) {
        if (cell == null || (cell instanceof String text && isNull(text))) {
            return null;
        } else if (loose != null) {
            return cell instanceof JsonTrees.Null ? null : new Variant(loosely(cell, loose));
        } else if (type.kind() == Kind.VARIANT && habits != Habits.JSON) {
            Object tree = JsonTrees.parse((String) cell);
            if (tree == null) {
                throw outer.misfit(cell, type);
            }
            return new Variant(JsonTrees.plain(tree));
        } else if (habits == Habits.JSON) {
            noteKind(cell, type.kind());
        }
        return convert(cell, type, outer);
    }

    private boolean isNull(String cell) {
        Kind kind = type.kind();
        if (kind == Kind.STRING || kind == Kind.BINARY || loose == Kind.VARIANT) {
            return habits != Habits.JSON && isNullAmongText(cell);
        } else if (habits == Habits.JSON && kind == Kind.VARIANT) {
            return loose != null && spelling.isNullMarker(cell);
        }
        String text = Spelling.strip(cell);
        if (spelling.isNullMarker(text) || (text.isEmpty() && habits != Habits.JSON)) {
            return true;
        } else if (kind == Kind.VARIANT && loose == null && text.equals("null")) {
            return false;
        } else if (text.isEmpty() || Spelling.isNullWord(text)) {
            context.note("null", text, () -> "is read as NULL");
            return true;
        }
        return false;
    }

    private boolean isNullAmongText(String cell) {
        TextOptions options = context.options();
        if (habits != Habits.CSV && spelling.isNullMarker(cell)) {
            return true;
        } else if (cell.isEmpty() && habits != Habits.CSV && !options.has(Option.EMPTY) && !options.has(Option.NULL)) {
            if (habits == Habits.QUOTED) {
                throw context.ambiguous(
                        cell,
                        "may be NULL or the empty string, since the file quotes every field",
                        Option.EMPTY,
                        "null",
                        "text");
            }
            context.note(
                    "empty",
                    cell,
                    () -> "is read as NULL, which the file writes so in other columns. For the empty string, give "
                            + options.hint(Option.EMPTY, "text"));
            return true;
        } else if (Spelling.isNullWord(cell) && !options.has(Option.NULL)) {
            context.note(
                    "null",
                    cell,
                    () -> "is read as text. If it stands for NULL, give " + options.hint(Option.NULL, cell));
        }
        return false;
    }

    private @Nullable Object loosely(Object cell, Kind kind) {
        if (kind == Kind.VARIANT && habits != Habits.JSON) {
            Object tree = JsonTrees.parse((String) cell);
            return tree == null || tree instanceof JsonTrees.Null ? cell : JsonTrees.plain(tree);
        }
        if (!(cell instanceof String written)) {
            return JsonTrees.plain(cell);
        }
        String text = Spelling.strip(written);
        boolean fits = kind == Kind.DECIMAL
                ? !NumberText.isCode(text)
                : kind != Kind.BOOLEAN || text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false");
        Object value = fits ? outer.read(cell, kind) : null;
        if (value != null) {
            return JsonValues.scalar(value);
        } else if (kind != Kind.NULL && kind != Kind.VARIANT) {
            context.note(
                    "stray",
                    cell,
                    () -> "is no " + CommonTypes.strict(kind).toString().replaceAll("[_(].*", "")
                            + " as most values there are, so it equals only the same text");
        }
        return spelling.text(written);
    }

    private void noteKind(Object cell, Kind kind) {
        if (cell instanceof JsonTrees.Null) {
            return;
        } else if (kind == Kind.STRING && !(cell instanceof String)) {
            context.note("kind", cell, () -> "is not a JSON string, and is compared by its text");
        } else if (cell instanceof String text
                && (kind == Kind.BOOLEAN
                        || kind == Kind.INTEGER
                        || kind == Kind.DECIMAL
                        || kind == Kind.FLOAT
                        || kind == Kind.DOUBLE)
                && NumberText.special(text) == null) {
            context.note("kind", cell, () -> "is a JSON string, and is read as " + type);
        }
    }

    private @Nullable Object convert(Object cell, ColumnType wanted, ScalarReader scalars) {
        if (wanted.kind() == Kind.VARIANT) {
            return variant(cell);
        } else if (cell instanceof JsonTrees.Null) {
            return null;
        }
        Object value = wanted.isNested()
                ? nested(cell instanceof String text ? JsonTrees.parse(text) : cell, wanted)
                : scalars.read(cell, wanted.kind());
        if (value == null) {
            throw scalars.misfit(cell, wanted);
        }
        return value;
    }

    private @Nullable Variant variant(Object cell) {
        TextOptions options = context.options();
        if (cell instanceof JsonTrees.Null && !options.is(Option.JSON_NULL, "variant")) {
            if (!options.has(Option.JSON_NULL)) {
                context.note(
                        "json-null",
                        cell,
                        () -> "is read as NULL. For a variant that holds JSON's null, give "
                                + options.hint(Option.JSON_NULL, "variant"));
            }
            return null;
        }
        return new Variant(JsonTrees.plain(cell));
    }

    private @Nullable Object nested(@Nullable Object tree, ColumnType wanted) {
        if (wanted.kind() == Kind.STRUCT) {
            return tree instanceof Map<?, ?> object ? struct(object, wanted) : null;
        }
        List<@Nullable Object> values = new ArrayList<>();
        if (wanted.kind() == Kind.MAP && tree instanceof Map<?, ?> object) {
            object.forEach((key, value) -> values.add(entry(key, value, wanted)));
        } else if (tree instanceof List<?> items) {
            for (Object item : items) {
                values.add(wanted.kind() == Kind.LIST ? convert(item, wanted.child(0), inner) : entry(item, wanted));
            }
        } else {
            return null;
        }
        return values;
    }

    /** Writers whose keys are not all strings give a map as a list of pairs. */
    private @Nullable Object[] entry(Object item, ColumnType map) {
        if (item instanceof List<?> pair && pair.size() == 2) {
            return entry(pair.get(0), pair.get(1), map);
        } else if (item instanceof Map<?, ?> object) {
            return struct(object, map);
        }
        throw context.malformed(item, "is not an entry of a map", "Write a map as an object, or as a list of pairs");
    }

    private @Nullable Object[] entry(Object key, Object value, ColumnType map) {
        return new Object[] {convert(key, map.child(0), inner), convert(value, map.child(1), inner)};
    }

    private @Nullable Object[] struct(Map<?, ?> object, ColumnType wanted) {
        List<Column> fields = wanted.children();
        @Nullable Object[] values = new Object[fields.size()];
        boolean[] given = new boolean[fields.size()];
        for (Map.Entry<?, ?> field : object.entrySet()) {
            int position = position(fields, (String) field.getKey());
            if (position < 0 || given[position]) {
                throw context.malformed(
                        object,
                        "has the field " + TextErrors.show((String) field.getKey()) + ", which " + wanted + " lacks",
                        "Remove the field, or leave the column out");
            }
            given[position] = true;
            values[position] = convert(field.getValue(), wanted.child(position), inner);
        }
        return values;
    }

    private static int position(List<Column> fields, String name) {
        int found = -1;
        for (int i = 0; i < fields.size(); i++) {
            if (fields.get(i).name().equals(name)) {
                return i;
            } else if (fields.get(i).name().equalsIgnoreCase(name)) {
                found = i;
            }
        }
        return found;
    }
}
