package dev.firth.catalog;

import dev.firth.catalog.sql.ColumnChange;
import dev.firth.catalog.sql.Statement;
import dev.firth.query.Name;
import dev.firth.query.syntax.Token;
import dev.firth.storage.ErrorCode;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.UpdateSchema;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * Changes a table's columns by Iceberg's rules, so that no file is rewritten.
 *
 * @param hasRow whether some row of {@code table} meets a condition in SQL
 */
record ColumnChanges(TableMetadata table, WrittenTable destination, Predicate<String> hasRow) {
    void apply(Statement.AlterColumns statement) {
        TableMetadata[] changed = {table};
        // The rows are checked here, which Iceberg leaves to the caller.
        UpdateSchema update = new BaseTable(
                        new StaticTableOperations(table, null) {
                            @Override
                            public void commit(TableMetadata base, TableMetadata next) {
                                changed[0] = next;
                            }
                        },
                        "table")
                .updateSchema()
                .allowIncompatibleChanges();
        try {
            statement.changes().forEach(change -> apply(change, update));
            requireUsable(update.apply().asStruct(), statement.target());
            update.commit();
        } catch (IllegalArgumentException | IllegalStateException | ValidationException e) {
            throw SqlErrors.refused(
                    statement.target(),
                    "cannot be changed so. " + e.getMessage(),
                    "For a change that Iceberg lacks, use CREATE OR REPLACE TABLE … AS SELECT");
        }
        if (!changed[0].schema().sameSchema(table.schema())) {
            destination.commit(table, changed[0]);
        }
    }

    /** The field's full name as Iceberg spells it, or null if there is none. */
    static @Nullable String find(Schema schema, List<Name> path) {
        Type type = schema.asStruct();
        Types.NestedField field = null;
        for (Name part : path) {
            field = type.isNestedType() ? part.among(type.asNestedType().fields(), Types.NestedField::name) : null;
            if (field == null) {
                return null;
            }
            type = field.type();
        }
        return field == null ? null : schema.findColumnName(field.fieldId());
    }

    static String require(Schema schema, List<Name> path, Token at) {
        String name = find(schema, path);
        if (name == null) {
            throw at.error(ErrorCode.NO_SUCH_OBJECT, "the table has no column " + Name.join(path), "Check the name");
        }
        return name;
    }

    private void apply(ColumnChange change, UpdateSchema update) {
        ColumnChange.Column column = change.column();
        boolean exists = find(table.schema(), column.path()) != null;
        if (change instanceof ColumnChange.Add add) {
            if (!exists) {
                add(add, update);
            } else if (!add.ifAbsent()) {
                throw column.at()
                        .error(ErrorCode.ALREADY_EXISTS, "the table has this column already", "Choose another name");
            }
            return;
        } else if (change instanceof ColumnChange.Drop drop && drop.ifExists() && !exists) {
            return;
        }
        String name = require(table.schema(), column.path(), column.at());
        if (change instanceof ColumnChange.Rename rename) {
            update.renameColumn(name, rename.to());
        } else if (change instanceof ColumnChange.Comment comment) {
            update.updateColumnDoc(name, comment.text());
        } else if (change instanceof ColumnChange.Retype retype) {
            if (!retype.type().isPrimitiveType()) {
                throw new IllegalArgumentException("Only a number can become a wider one");
            }
            update.updateColumn(name, retype.type().asPrimitiveType());
        } else if (change instanceof ColumnChange.Require require && require.required()) {
            requireNoRow(column, new Name(name, true) + " IS NULL");
            update.requireColumn(name);
        } else if (change instanceof ColumnChange.Require) {
            update.makeColumnOptional(name);
        } else {
            requireUnpartitioned(name, column);
            update.deleteColumn(name);
        }
    }

    private void add(ColumnChange.Add add, UpdateSchema update) {
        List<Name> above = add.column().path().subList(0, add.column().path().size() - 1);
        String parent = above.isEmpty()
                ? null
                : require(table.schema(), above, add.column().at());
        Types.NestedField field = add.field();
        if (field.isRequired()) {
            requireNoRow(add.column(), "TRUE");
            update.addRequiredColumn(parent, field.name(), field.type(), field.doc());
        } else {
            update.addColumn(parent, field.name(), field.type(), field.doc());
        }
    }

    private void requireNoRow(ColumnChange.Column column, String condition) {
        if (column.path().size() > 1) {
            throw column.at()
                    .error(
                            ErrorCode.UNSUPPORTED_FEATURE,
                            "a field inside a column cannot become NOT NULL",
                            "Leave it out");
        } else if (hasRow.test(condition)) {
            throw column.at()
                    .error(
                            ErrorCode.QUERY_REFUSED,
                            "some rows are NULL in " + Name.join(column.path()),
                            "Give each a value first, then SET NOT NULL");
        }
    }

    /** Files of an earlier partitioning keep it, and many engines cannot plan them without its column. */
    private void requireUnpartitioned(String name, ColumnChange.Column column) {
        Set<Integer> ids = TypeUtil.indexById(Types.StructType.of(table.schema().findField(name)))
                .keySet();
        if (table.spec().fields().stream().anyMatch(field -> ids.contains(field.sourceId()))) {
            throw column.at().error(ErrorCode.IN_USE, "the table is partitioned by " + name, "Keep the column");
        }
    }

    private static void requireUsable(Type type, Statement.Target target) {
        List<Types.NestedField> fields =
                type.isNestedType() ? type.asNestedType().fields() : List.of();
        Set<String> names = new HashSet<>();
        for (Types.NestedField field : fields) {
            if (field.name().isEmpty()
                    || field.name().indexOf(0) >= 0
                    || !names.add(field.name().toLowerCase(Locale.ROOT))) {
                throw SqlErrors.refused(
                        target,
                        "would have a column without a name of its own: " + field.name(),
                        "Choose another name");
            }
            requireUsable(field.type(), target);
        }
        if (type.isStructType() && fields.isEmpty()) {
            throw SqlErrors.refused(target, "would have no column left, or a struct no field", "Keep one");
        }
    }
}
