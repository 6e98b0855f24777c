package dev.firth.rows.delta;

import dev.firth.formats.Json;
import dev.firth.formats.delta.SchemaNode;
import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.ColumnType.Kind;
import dev.firth.storage.FirthException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Column types as Delta holds them, and the changes between them that need no file rewritten. */
final class DeltaTypes {
    private static final int MAX_DIGITS = 38;
    private static final String TYPE_CHANGES = "delta.typeChanges";

    private DeltaTypes() {}

    /** The type that a new column gets. */
    static ColumnType held(String column, ColumnType type) {
        return held(column, column, type);
    }

    private static ColumnType held(String column, String path, ColumnType type) {
        return switch (type.kind()) {
            case BOOLEAN, FLOAT, DOUBLE, STRING, BINARY, DATE, VARIANT -> ColumnType.of(type.kind());
            case TIMESTAMP, INSTANT -> ColumnType.of(type.kind(), 6);
            case INTEGER -> {
                int bits = type.precision();
                yield ColumnType.of(Kind.INTEGER, bits == 0 || bits > 32 ? 64 : bits > 16 ? 32 : bits > 8 ? 16 : 8);
            }
            case DECIMAL -> {
                int scale = Math.max(type.scale(), 0);
                int digits = Math.max(type.precision() - type.scale(), 0) + scale;
                if (type.precision() == 0 || digits > MAX_DIGITS) {
                    throw lacking(column, path, type, "has decimals of at most 38 digits", "decimal(38,9)");
                }
                yield ColumnType.decimal(digits, scale);
            }
            case LIST -> ColumnType.list(held(column, path + ".element", type.child(0)));
            case MAP ->
                ColumnType.map(
                        held(column, path + ".key", type.child(0)), held(column, path + ".value", type.child(1)));
            case STRUCT -> {
                if (type.children().isEmpty()) {
                    throw lacking(column, path, type, "has no struct without fields", "variant");
                }
                requireDistinct(path + ".", type.children());
                yield ColumnType.struct(type.children().stream()
                        .map(field -> new Column(field.name(), held(column, path + "." + field.name(), field.type())))
                        .toList());
            }
            case TIME, NULL, OTHER -> throw lacking(column, path, type, "has no such type", "string");
        };
    }

    static void requireDistinct(String parent, List<Column> columns) {
        Set<String> names = new HashSet<>();
        for (Column column : columns) {
            if (column.name().isEmpty() || !names.add(column.name().toLowerCase(Locale.ROOT))) {
                throw DeltaSinkErrors.column(
                        parent + column.name(),
                        column.name().isEmpty()
                                ? "has no name"
                                : "has the name of another, since Delta ignores the case of names",
                        "Give it another name, or leave it out");
            }
        }
    }

    /** A new field, of a type that {@link #held} gave. */
    static SchemaNode node(Column column, boolean nullable) {
        List<SchemaNode> children = new ArrayList<>();
        for (Column child : column.type().children()) {
            children.add(node(child, column.type().kind() != Kind.MAP || !children.isEmpty()));
        }
        return SchemaNode.of(column.name(), name(column.type()), nullable, children);
    }

    /**
     * A field of the type {@code from} as one of the type {@code to}, or null if Delta does not allow that.
     *
     * @param retypes whether primitive types may change, besides structs gaining fields
     */
    static @Nullable SchemaNode widen(SchemaNode field, ColumnType from, ColumnType to, boolean retypes) {
        List<Object> changes = new ArrayList<>();
        SchemaNode wide = widen(field, from, to, "", changes);
        if (wide == null || (!retypes && changesPrimitives(from, to))) {
            return null;
        } else if (changes.isEmpty()) {
            return wide;
        } else if (field.metadata().get(TYPE_CHANGES) instanceof List<?> earlier) {
            changes.addAll(0, earlier);
        }
        return wide.with(TYPE_CHANGES, changes);
    }

    private static boolean changesPrimitives(ColumnType from, ColumnType to) {
        return !name(from).equals(name(to))
                || from.children().stream()
                        .anyMatch(child -> to.children().stream()
                                .anyMatch(other -> other.name().equals(child.name())
                                        && changesPrimitives(child.type(), other.type())));
    }

    private static @Nullable SchemaNode widen(
            SchemaNode node, ColumnType from, ColumnType to, String path, List<Object> changes) {
        if (from.equals(to) || (!from.isNested() && name(from).equals(name(to)))) {
            return node;
        } else if (node.userType() != null || (from.isNested() ? from.kind() != to.kind() : !isWider(from, to))) {
            return null;
        } else if (!from.isNested()) {
            Map<String, @Nullable Object> change = Json.object("fromType", name(from), "toType", name(to));
            if (!path.isEmpty()) {
                change.put("fieldPath", path);
            }
            changes.add(change);
            return node.withType(name(to), List.of());
        }
        List<String> names = from.children().stream().map(Column::name).toList();
        List<SchemaNode> children = new ArrayList<>();
        int kept = 0;
        for (Column child : to.children()) {
            int at = names.indexOf(child.name());
            SchemaNode wide;
            if (at < 0) {
                wide = node(child, true);
            } else if (node.isStruct()) {
                wide = widen(node.children().get(at), from.child(at), child.type(), true);
            } else {
                String below = path.isEmpty() ? child.name() : path + "." + child.name();
                wide = widen(node.children().get(at), from.child(at), child.type(), below, changes);
            }
            if (wide == null) {
                return null;
            }
            kept += at < 0 ? 0 : 1;
            children.add(wide);
        }
        return kept == names.size() ? node.withType(node.type(), children) : null;
    }

    private static boolean isWider(ColumnType from, ColumnType to) {
        int wholeDigits = to.precision() - to.scale();
        return switch (from.kind()) {
            case INTEGER ->
                (to.kind() == Kind.INTEGER && to.precision() > from.precision())
                        || (to.kind() == Kind.DOUBLE && from.precision() <= 32)
                        || (to.kind() == Kind.DECIMAL && wholeDigits >= (from.precision() <= 32 ? 10 : 20));
            case DECIMAL ->
                to.kind() == Kind.DECIMAL
                        && to.scale() >= from.scale()
                        && wholeDigits >= from.precision() - from.scale();
            case FLOAT -> to.kind() == Kind.DOUBLE;
            case DATE -> to.kind() == Kind.TIMESTAMP;
            default -> false;
        };
    }

    private static String name(ColumnType type) {
        return switch (type.kind()) {
            case INTEGER ->
                type.precision() > 32
                        ? "long"
                        : type.precision() > 16 ? "integer" : type.precision() > 8 ? "short" : "byte";
            case TIMESTAMP -> "timestamp_ntz";
            case INSTANT -> "timestamp";
            case LIST -> "array";
            case MAP, STRUCT, VARIANT -> type.kind().name().toLowerCase(Locale.ROOT);
            default -> type.toString();
        };
    }

    private static FirthException lacking(String column, String path, ColumnType type, String lack, String cast) {
        return DeltaSinkErrors.column(
                path,
                "is " + type + ", and Delta " + lack,
                "Give it a type that Delta has, as with --cast '" + column + "="
                        + (path.equals(column) ? cast : "variant") + "', or leave it out");
    }
}
