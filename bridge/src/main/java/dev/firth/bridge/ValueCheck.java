package dev.firth.bridge;

import dev.firth.formats.delta.SchemaNode;
import dev.firth.formats.delta.TableDefinition;
import dev.firth.formats.parquet.ChunkBounds;
import dev.firth.formats.parquet.FileField;
import dev.firth.formats.parquet.ParquetFile;
import dev.firth.storage.Location;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Holds a client's values to what Delta's schema asks and the view cannot say: NOT NULL, and the ranges of bytes and
 * shorts. A column is read only if it has such a rule and the footer does not settle it.
 */
final class ValueCheck {
    private final List<Column> columns;
    private final List<SchemaNode> nodes;

    ValueCheck(Layout layout, TableDefinition definition) {
        this.columns = layout.columns();
        this.nodes = definition.columns();
    }

    /** For a partition value. */
    void requireFit(Location file, Column column, @Nullable Object value) {
        check(file, column, nodes.get(columns.indexOf(column)), null, value);
    }

    /** The file's schema has been found to fit the table's. */
    void requireFit(ParquetFile file) {
        for (int i = 0; i < columns.size(); i++) {
            Column column = columns.get(i);
            SchemaNode node = nodes.get(i);
            int position = file.root().indexOfId(column.id());
            if (position < 0) {
                check(file.location(), column, node, null, null);
                continue;
            }
            FileField field = file.root().children().get(position);
            if (hasRuleBelow(node) || (!node.nullable() && !hasNoNull(file, field))) {
                file.forEachRecord(file.root().with(List.of(field)), row -> {
                    check(file.location(), column, node, field, row[0]);
                    return true;
                });
            }
        }
    }

    /** Parquet itself has no map with a null key. */
    private static boolean hasRuleBelow(SchemaNode node) {
        return bits(node) > 0
                || node.children().stream()
                        .anyMatch(child -> hasRuleBelow(child)
                                || (!child.nullable()
                                        && (node.isStruct() || !child.name().equals("key"))));
    }

    private static boolean hasNoNull(ParquetFile file, FileField field) {
        return field.shape() == FileField.Shape.PRIMITIVE
                && file.rowGroups().stream()
                        .allMatch(group -> ChunkBounds.of(group, field).nulls() == 0);
    }

    private static int bits(SchemaNode node) {
        return node.type().equals("byte") ? Byte.SIZE : node.type().equals("short") ? Short.SIZE : 0;
    }

    private static void check(
            Location file, Column column, SchemaNode node, @Nullable FileField field, @Nullable Object value) {
        if (value == null && !node.nullable()) {
            throw ViewErrors.badValue(file, column.path(), "has a NULL, and is NOT NULL in the Delta table");
        } else if (value instanceof Integer number && bits(node) > 0) {
            if (number >> (bits(node) - 1) != number >> (Integer.SIZE - 1)) {
                throw ViewErrors.badValue(
                        file, column.path(), "has " + number + ", and is a " + node.type() + " in the Delta table");
            }
        } else if (field != null && value instanceof Object[] parts && node.isStruct()) {
            for (int i = 0; i < node.children().size(); i++) {
                int position = field.indexOfId(column.children().get(i).id());
                check(
                        file,
                        column.children().get(i),
                        node.children().get(i),
                        position < 0 ? null : field.children().get(position),
                        position < 0 ? null : parts[position]);
            }
        } else if (field != null && value instanceof List<?> items) {
            for (Object item : items) {
                for (int i = 0; i < node.children().size(); i++) {
                    check(
                            file,
                            column.children().get(i),
                            node.children().get(i),
                            field.children().get(i),
                            column.type().isMapType() ? ((Object[]) item)[i] : item);
                }
            }
        }
    }
}
