package dev.firth.formats.parquet;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.Converter;
import org.apache.parquet.io.api.GroupConverter;
import org.apache.parquet.io.api.PrimitiveConverter;
import org.apache.parquet.io.api.RecordMaterializer;

/** Assembles records in the plain form that {@link ParquetFile#forEachRecord} describes. */
final class RecordBuilder extends RecordMaterializer<Object[]> {
    private final Struct root;

    RecordBuilder(FileField projection) {
        this.root = new Struct(projection.children(), value -> {});
    }

    @Override
    public Object[] getCurrentRecord() {
        return root.values;
    }

    @Override
    public GroupConverter getRootConverter() {
        return root;
    }

    static PrimitiveConverter leaf(Consumer<Object> receiver) {
        return new Leaf(receiver);
    }

    private static Converter converter(FileField field, Consumer<Object> parent) {
        return switch (field.shape()) {
            case PRIMITIVE -> new Leaf(parent);
            case STRUCT -> new Struct(field.children(), parent);
            case LIST, TWO_LEVEL_LIST, MAP -> new Items(field, parent);
            case BARE_LIST -> converter(field.children().get(0), parent);
            case VARIANT ->
                field.child("typed_value") == null ? plainVariant(field, parent) : new ShreddedVariant(field, parent);
        };
    }

    private static Converter plainVariant(FileField field, Consumer<Object> parent) {
        int metadata = field.indexOf("metadata");
        int value = field.indexOf("value");
        return new Struct(field.children(), parts -> {
            Object[] stored = (Object[]) parts;
            parent.accept(new Object[] {stored[metadata], stored[value]});
        });
    }

    private static final class Leaf extends PrimitiveConverter {
        private final Consumer<Object> parent;

        Leaf(Consumer<Object> parent) {
            this.parent = parent;
        }

        @Override
        public void addBinary(Binary value) {
            parent.accept(value);
        }

        @Override
        public void addBoolean(boolean value) {
            parent.accept(value);
        }

        @Override
        public void addDouble(double value) {
            parent.accept(value);
        }

        @Override
        public void addFloat(float value) {
            parent.accept(value);
        }

        @Override
        public void addInt(int value) {
            parent.accept(value);
        }

        @Override
        public void addLong(long value) {
            parent.accept(value);
        }
    }

    private static final class Struct extends GroupConverter {
        private final Converter[] converters;
        private final List<Integer> bareLists = new ArrayList<>();
        private final Consumer<Object> parent;
        private Object[] values = {};

        Struct(List<FileField> fields, Consumer<Object> parent) {
            this.parent = parent;
            this.converters = new Converter[fields.size()];
            for (int i = 0; i < converters.length; i++) {
                int index = i;
                if (fields.get(i).shape() == FileField.Shape.BARE_LIST) {
                    bareLists.add(index);
                    converters[i] =
                            converter(fields.get(i), value -> items(index).add(value));
                } else {
                    converters[i] = converter(fields.get(i), value -> values[index] = value);
                }
            }
        }

        @SuppressWarnings("unchecked")
        private List<Object> items(int index) {
            return (List<Object>) values[index];
        }

        @Override
        public Converter getConverter(int index) {
            return converters[index];
        }

        @Override
        public void start() {
            values = new Object[converters.length];
            for (int i = 0; i < bareLists.size(); i++) {
                values[bareLists.get(i)] = new ArrayList<>();
            }
        }

        @Override
        public void end() {
            parent.accept(values);
        }
    }

    private static final class Items extends GroupConverter {
        private final Converter repeated;
        private final Consumer<Object> parent;
        private List<Object> items = new ArrayList<>();

        Items(FileField field, Consumer<Object> parent) {
            this.parent = parent;
            this.repeated = switch (field.shape()) {
                case LIST -> new Struct(field.children(), wrapper -> items.add(((Object[]) wrapper)[0]));
                case MAP -> new Struct(field.children(), entry -> items.add(entry));
                default -> converter(field.children().get(0), element -> items.add(element));
            };
        }

        @Override
        public Converter getConverter(int index) {
            return repeated;
        }

        @Override
        public void start() {
            items = new ArrayList<>(2);
        }

        @Override
        public void end() {
            parent.accept(items);
        }
    }
}
