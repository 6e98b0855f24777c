package dev.firth.formats.tree;

import dev.firth.formats.parquet.MemoryParquet;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Types;
import org.jspecify.annotations.Nullable;

/**
 * A field of a manifest, with the way to its value in a row.
 *
 * @param <T> the rows, or the values of the struct around it
 */
abstract class Slot<T> {
    abstract Type type();

    /** Writes nothing where the row has no value. */
    abstract void write(T row, int index, RecordConsumer out);

    /** Without the optional fields for which none of the rows has a value; null if that is this one. */
    abstract @Nullable Slot<T> usedBy(List<T> rows);

    static <T> Slot<T> of(PrimitiveType type, Function<T, @Nullable Object> value) {
        return new Primitive<>(type, value);
    }

    static <T> Slot<T> required(int id, String name, PrimitiveTypeName type, Function<T, @Nullable Object> value) {
        return of(Types.required(type).id(id).named(name), value);
    }

    static <T> Slot<T> optional(int id, String name, PrimitiveTypeName type, Function<T, @Nullable Object> value) {
        return of(Types.optional(type).id(id).named(name), value);
    }

    static <T> Slot<T> text(int id, String name, Function<T, @Nullable Object> value) {
        return of(
                Types.required(PrimitiveTypeName.BINARY)
                        .as(LogicalTypeAnnotation.stringType())
                        .id(id)
                        .named(name),
                value);
    }

    static <T, V> Slot<T> struct(
            int id, String name, boolean required, Function<T, @Nullable V> value, List<Slot<V>> fields) {
        return new Struct<>(id, name, required, value, fields);
    }

    /** An optional field that is in the schema and NULL in every row. */
    static <T> Slot<T> blank(Type type) {
        return new Slot<>() {
            @Override
            Type type() {
                return type;
            }

            @Override
            void write(T row, int index, RecordConsumer out) {}

            @Override
            Slot<T> usedBy(List<T> rows) {
                return this;
            }
        };
    }

    /** An empty list is stored as NULL. */
    static <T> Slot<T> longs(int id, String name, int elementId, Function<T, List<Long>> value) {
        return new Longs<>(
                Types.optionalList()
                        .element(Types.required(PrimitiveTypeName.INT64)
                                .id(elementId)
                                .named("element"))
                        .id(id)
                        .named(name),
                value);
    }

    /**
     * A Parquet file of the rows. A column that would be all NULL is left out, since in a small root the footer is most of
     * the file.
     */
    static <T> byte[] encode(List<Slot<T>> slots, List<T> rows, Map<String, String> properties, int groupRows) {
        List<Slot<T>> used = narrow(slots, rows);
        return MemoryParquet.encode(
                new MessageType("table", used.stream().map(Slot::type).toList()),
                properties,
                builder -> builder.withRowGroupRowCountLimit(groupRows)
                        .withStatisticsEnabled(false)
                        .withSizeStatisticsEnabled(false)
                        .withPageWriteChecksumEnabled(true),
                (T row, RecordConsumer out) -> writeAll(used, row, out),
                rows::forEach);
    }

    private static <T> List<Slot<T>> narrow(List<Slot<T>> slots, List<T> rows) {
        List<Slot<T>> used = new ArrayList<>();
        for (Slot<T> slot : slots) {
            Slot<T> narrowed = slot.usedBy(rows);
            if (narrowed != null) {
                used.add(narrowed);
            }
        }
        return used;
    }

    private static <T> void writeAll(List<Slot<T>> slots, T row, RecordConsumer out) {
        for (int i = 0; i < slots.size(); i++) {
            slots.get(i).write(row, i, out);
        }
    }

    private static final class Primitive<T> extends Slot<T> {
        private final PrimitiveType type;
        private final Function<T, @Nullable Object> value;

        Primitive(PrimitiveType type, Function<T, @Nullable Object> value) {
            this.type = type;
            this.value = value;
        }

        @Override
        Type type() {
            return type;
        }

        @Override
        void write(T row, int index, RecordConsumer out) {
            Object found = value.apply(row);
            if (found != null) {
                out.startField(type.getName(), index);
                StoredValues.write(type, found, out);
                out.endField(type.getName(), index);
            }
        }

        @Override
        @Nullable
        Slot<T> usedBy(List<T> rows) {
            return type.isRepetition(Type.Repetition.REQUIRED)
                            || rows.stream().anyMatch(row -> value.apply(row) != null)
                    ? this
                    : null;
        }
    }

    private static final class Struct<T, V> extends Slot<T> {
        private final int id;
        private final String name;
        private final boolean required;
        private final Function<T, @Nullable V> value;
        private final List<Slot<V>> fields;

        Struct(int id, String name, boolean required, Function<T, @Nullable V> value, List<Slot<V>> fields) {
            this.id = id;
            this.name = name;
            this.required = required;
            this.value = value;
            this.fields = fields;
        }

        @Override
        Type type() {
            return Types.buildGroup(required ? Type.Repetition.REQUIRED : Type.Repetition.OPTIONAL)
                    .addFields(fields.stream().map(Slot::type).toArray(Type[]::new))
                    .id(id)
                    .named(name);
        }

        @Override
        void write(T row, int index, RecordConsumer out) {
            V found = value.apply(row);
            if (found != null) {
                out.startField(name, index);
                out.startGroup();
                writeAll(fields, found, out);
                out.endGroup();
                out.endField(name, index);
            }
        }

        @Override
        @Nullable
        Slot<T> usedBy(List<T> rows) {
            List<V> present = new ArrayList<>();
            for (T row : rows) {
                V found = value.apply(row);
                if (found != null) {
                    present.add(found);
                }
            }
            // A partition's NULL is a value, so its fields all stay.
            List<Slot<V>> used = id == Ids.PARTITION ? fields : narrow(fields, present);
            return !required && (present.isEmpty() || used.isEmpty())
                    ? null
                    : new Struct<>(id, name, required, value, used);
        }
    }

    private static final class Longs<T> extends Slot<T> {
        private final Type type;
        private final Function<T, List<Long>> value;

        Longs(Type type, Function<T, List<Long>> value) {
            this.type = type;
            this.value = value;
        }

        @Override
        Type type() {
            return type;
        }

        @Override
        void write(T row, int index, RecordConsumer out) {
            List<Long> items = value.apply(row);
            if (items.isEmpty()) {
                return;
            }
            out.startField(type.getName(), index);
            out.startGroup();
            out.startField("list", 0);
            for (long item : items) {
                out.startGroup();
                out.startField("element", 0);
                out.addLong(item);
                out.endField("element", 0);
                out.endGroup();
            }
            out.endField("list", 0);
            out.endGroup();
            out.endField(type.getName(), index);
        }

        @Override
        @Nullable
        Slot<T> usedBy(List<T> rows) {
            return rows.stream().anyMatch(row -> !value.apply(row).isEmpty()) ? this : null;
        }
    }
}
