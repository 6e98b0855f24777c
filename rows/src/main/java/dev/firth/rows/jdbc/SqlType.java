package dev.firth.rows.jdbc;

import dev.firth.rows.ColumnType;
import dev.firth.rows.ColumnType.Kind;
import java.util.List;

/**
 * A type as both Firth and an engine see it.
 *
 * @param name the engine's name for it, with no parameters but those that its dialect needs
 * @param children one for each child of the type
 */
public record SqlType(ColumnType type, String name, List<SqlType> children) {
    static SqlType of(ColumnType type, String name) {
        return new SqlType(type, name, List.of());
    }

    static SqlType other(String name) {
        return of(ColumnType.other(name), name);
    }

    static SqlType list(SqlType element) {
        return nested(ColumnType.list(element.type), "array", List.of(element));
    }

    static SqlType map(SqlType key, SqlType value) {
        return nested(ColumnType.map(key.type, value.type), "map", List.of(key, value));
    }

    static SqlType struct(List<SqlColumn> fields) {
        return nested(
                ColumnType.struct(fields.stream().map(SqlColumn::column).toList()),
                "row",
                fields.stream().map(SqlColumn::type).toList());
    }

    /** What holds an unreadable value is unreadable as a whole. */
    private static SqlType nested(ColumnType type, String name, List<SqlType> children) {
        return children.stream().anyMatch(child -> child.kind() == Kind.OTHER)
                ? other(type.toString())
                : new SqlType(type, name, children);
    }

    public Kind kind() {
        return type.kind();
    }

    public SqlType child(int position) {
        return children.get(position);
    }
}
