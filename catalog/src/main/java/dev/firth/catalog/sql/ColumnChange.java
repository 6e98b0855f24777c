package dev.firth.catalog.sql;

import dev.firth.query.Name;
import dev.firth.query.syntax.Token;
import java.util.List;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** What {@code ALTER TABLE} does to one column. */
public sealed interface ColumnChange {
    Column column();

    /** A column, or with a path of several names a field inside one. */
    record Column(List<Name> path, Token at) {}

    record Add(Column column, boolean ifAbsent, Types.NestedField field) implements ColumnChange {}

    record Drop(Column column, boolean ifExists) implements ColumnChange {}

    record Rename(Column column, String to) implements ColumnChange {}

    record Retype(Column column, Type type) implements ColumnChange {}

    record Require(Column column, boolean required) implements ColumnChange {}

    record Comment(Column column, @Nullable String text) implements ColumnChange {}
}
