package dev.firth.rows.sink;

import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Type.Repetition;
import org.apache.parquet.schema.Types;
import org.jspecify.annotations.Nullable;

/**
 * A column at any depth: its Parquet type, and how a value of it that is not null is written. Lists and maps have the
 * standard three levels, and all is optional but a map's key.
 */
record ParquetField(Type type, BiConsumer<RecordConsumer, Object> writer) {
    /** The fields of a row or a struct. {@code parent} comes before their names in a message. */
    static List<ParquetField> of(String parent, List<Column> columns) {
        List<ParquetField> fields = new ArrayList<>();
        Set<String> names = new HashSet<>();
        for (Column column : columns) {
            if (!names.add(column.name())) {
                throw SinkErrors.unwritable(parent + column.name(), "is there twice, which Parquet does not allow");
            }
            fields.add(of(parent + column.name(), column, Repetition.OPTIONAL));
        }
        return fields;
    }

    static List<Type> types(List<ParquetField> fields) {
        return fields.stream().map(ParquetField::type).toList();
    }

    static void writeAll(RecordConsumer out, List<ParquetField> fields, @Nullable Object[] values) {
        for (int i = 0; i < fields.size(); i++) {
            Object value = values[i];
            if (value != null) {
                ParquetField field = fields.get(i);
                out.startField(field.type.getName(), i);
                field.writer.accept(out, value);
                out.endField(field.type.getName(), i);
            }
        }
    }

    private static ParquetField of(String path, Column column, Repetition repetition) {
        ColumnType type = column.type();
        if (!type.isNested()) {
            return new ParquetLeaf(path, column, repetition).field();
        } else if (type.kind() == ColumnType.Kind.STRUCT) {
            if (type.children().isEmpty()) {
                throw SinkErrors.unwritable(path, "is a struct with no fields, which Parquet does not allow");
            }
            return group(column.name(), repetition, of(path + '.', type.children()));
        }
        boolean list = type.kind() == ColumnType.Kind.LIST;
        ParquetField item = list ? element(path, type) : entry(path, type);
        Type outer = Types.buildGroup(repetition)
                .as(list ? LogicalTypeAnnotation.listType() : LogicalTypeAnnotation.mapType())
                .addField(item.type)
                .named(column.name());
        return new ParquetField(outer, (out, value) -> item.repeat(out, (List<?>) value, list));
    }

    private static ParquetField element(String path, ColumnType list) {
        return group("list", Repetition.REPEATED, of(path + '.', List.of(new Column("element", list.child(0)))));
    }

    private static ParquetField entry(String path, ColumnType map) {
        ParquetField pair = group(
                "key_value",
                Repetition.REPEATED,
                List.of(
                        of(path + ".key", new Column("key", map.child(0)), Repetition.REQUIRED),
                        of(path + ".value", new Column("value", map.child(1)), Repetition.OPTIONAL)));
        return new ParquetField(pair.type, (out, value) -> {
            if (((Object[]) value)[0] == null) {
                throw SinkErrors.misfit(path, map, "a NULL key");
            }
            pair.writer.accept(out, value);
        });
    }

    private static ParquetField group(String name, Repetition repetition, List<ParquetField> fields) {
        Type type = Types.buildGroup(repetition)
                .addFields(types(fields).toArray(Type[]::new))
                .named(name);
        return new ParquetField(type, (out, value) -> {
            out.startGroup();
            writeAll(out, fields, (Object[]) value);
            out.endGroup();
        });
    }

    /** Writes a list or a map, of which this is the repeated group. */
    private void repeat(RecordConsumer out, List<?> items, boolean wrap) {
        out.startGroup();
        if (!items.isEmpty()) {
            out.startField(type.getName(), 0);
            for (Object item : items) {
                writer.accept(out, wrap ? new Object[] {item} : item);
            }
            out.endField(type.getName(), 0);
        }
        out.endGroup();
    }
}
