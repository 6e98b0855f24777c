package dev.firth.bridge;

import dev.firth.formats.delta.TableState;
import dev.firth.formats.iceberg.IdentitySpec;
import dev.firth.formats.iceberg.Partition;
import dev.firth.formats.parquet.FileField;
import dev.firth.formats.parquet.LeafType;
import dev.firth.formats.parquet.ParquetFile;
import dev.firth.formats.parquet.WriterCalendar;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.StoreFileIO;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.parquet.InternalWriter;
import org.apache.iceberg.io.FileAppender;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.variants.Variant;
import org.apache.iceberg.variants.VariantMetadata;
import org.apache.iceberg.variants.VariantValue;
import org.apache.parquet.io.api.Binary;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites one file as Iceberg's own writer would have written the rows that Delta reads from it: the table's types,
 * an ID on every field, and the partition columns. Every row stays in its position, so deletion vectors still apply.
 */
final class Mender {
    private static final int ROW_GROUP_BYTES = 32 << 20;

    private final Layout layout;
    private final TableState.Mapping mapping;
    private final ParquetFile source;
    private final WriterCalendar calendar;

    /** Gives one field's value from the stored values of the struct around it. */
    private interface Getter {
        @Nullable
        Object from(Object[] struct);
    }

    Mender(Layout layout, ParquetFile source, WriterCalendar calendar) {
        this.layout = layout;
        this.mapping = layout.state().mapping();
        this.source = source;
        this.calendar = calendar;
    }

    /** Returns the copy's size. */
    long rewrite(ObjectStore store, Location copy, Partition partition) {
        List<Column> columns = storable(layout.columns());
        List<Types.NestedField> fields = SchemaTranslator.toFields(columns);
        List<Getter> getters = new ArrayList<>();
        for (Column column : columns) {
            int inTuple = layout.partitionPosition(column);
            getters.add(inTuple < 0 ? getter(column, source.root()) : row -> partition.get(inTuple));
        }
        if (layout.hasLineage()) {
            carry(layout.state().rowIdColumn(), MetadataColumns.ROW_ID, fields, getters);
            carry(layout.state().rowVersionColumn(), MetadataColumns.LAST_UPDATED_SEQUENCE_NUMBER, fields, getters);
        }
        try (StoreFileIO io = new StoreFileIO(store)) {
            FileAppender<StructLike> writer = Parquet.write(io.newOutputFile(copy.toString()))
                    .schema(new Schema(fields))
                    .createWriterFunc((schema, type) -> InternalWriter.createWriter(schema, type))
                    .set(TableProperties.PARQUET_COMPRESSION, "zstd")
                    .set(TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES, Integer.toString(ROW_GROUP_BYTES))
                    .overwrite()
                    .build();
            try (writer) {
                source.forEachRecord(source.root(), record -> {
                    writer.add(row(getters, record));
                    return true;
                });
            }
            return writer.length();
        } catch (ArithmeticException e) {
            throw new FirthException(
                    ErrorCode.CORRUPT_FILE,
                    source.location() + " holds a value that does not fit its column's type",
                    "Rewrite the file, or remove it from the table",
                    e);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The columns without what Parquet cannot hold: voids, and whatever has nothing else inside. */
    private static List<Column> storable(List<Column> columns) {
        List<Column> kept = new ArrayList<>();
        Set<String> taken = new HashSet<>();
        for (Column column : columns) {
            Type type = column.type();
            List<Column> children = storable(column.children());
            boolean whole = type.isStructType()
                    ? !children.isEmpty()
                    : children.size() == column.children().size();
            if (whole && type.typeId() != Type.TypeID.UNKNOWN) {
                // The writer makes names safe for Avro, and fails if two then collide.
                String name = column.delta().name();
                while (!taken.add(IdentitySpec.avroName(name))) {
                    name += "_" + column.id();
                }
                kept.add(new Column(
                        column.id(),
                        column.path(),
                        column.delta().renamed(name),
                        SchemaTranslator.filled(type, children),
                        children));
            }
        }
        return kept;
    }

    private void carry(
            @Nullable String name, Types.NestedField field, List<Types.NestedField> fields, List<Getter> getters) {
        int position = name == null ? -1 : source.root().indexOf(name);
        if (position >= 0) {
            fields.add(field);
            getters.add(row -> row[position]);
        }
    }

    private Getter getter(Column column, FileField struct) {
        int position = column.positionIn(struct, mapping);
        if (position < 0) {
            return values -> null;
        }
        UnaryOperator<Object> converter = converter(column, struct.children().get(position));
        return values -> apply(converter, values[position]);
    }

    private UnaryOperator<Object> converter(Column column, FileField field) {
        if (field.shape() == FileField.Shape.PRIMITIVE) {
            return Objects.requireNonNull(LeafConversions.converter(LeafType.of(field), column.type(), calendar));
        } else if (column.type().isVariantType()) {
            boolean whole = field.shape() == FileField.Shape.VARIANT;
            int metadata = whole ? 0 : field.indexOf("metadata");
            int value = whole ? 1 : field.indexOf("value");
            return stored -> variant(((Object[]) stored)[metadata], ((Object[]) stored)[value]);
        } else if (column.type().isStructType()) {
            List<Getter> getters = new ArrayList<>();
            for (Column child : column.children()) {
                getters.add(getter(child, field));
            }
            return stored -> row(getters, (Object[]) stored);
        }
        UnaryOperator<Object> first =
                converter(column.children().get(0), field.children().get(0));
        if (column.type().isListType()) {
            return stored -> {
                List<@Nullable Object> items = new ArrayList<>();
                for (Object item : (List<?>) stored) {
                    items.add(apply(first, item));
                }
                return items;
            };
        }
        UnaryOperator<Object> second =
                converter(column.children().get(1), field.children().get(1));
        return stored -> {
            Entries entries = new Entries();
            for (Object item : (List<?>) stored) {
                Object[] pair = (Object[]) item;
                entries.add(apply(first, pair[0]), apply(second, pair[1]));
            }
            return entries;
        };
    }

    private static @Nullable Object apply(UnaryOperator<Object> converter, @Nullable Object stored) {
        return stored == null ? null : converter.apply(stored);
    }

    private static Variant variant(Object metadata, @Nullable Object value) {
        VariantMetadata names = VariantMetadata.from(littleEndian(((Binary) metadata).getBytes()));
        // A missing value is the variant null, whose encoding is one zero byte.
        return Variant.of(
                names,
                VariantValue.from(names, littleEndian(value == null ? new byte[1] : ((Binary) value).getBytes())));
    }

    private static ByteBuffer littleEndian(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    private static StructLike row(List<Getter> getters, Object[] stored) {
        @Nullable Object[] values = new Object[getters.size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = getters.get(i).from(stored);
        }
        return new Row(values);
    }

    private static final class Row implements StructLike {
        private final @Nullable Object[] values;

        Row(@Nullable Object[] values) {
            this.values = values;
        }

        @Override
        public int size() {
            return values.length;
        }

        @Override
        public <T> @Nullable T get(int position, Class<T> type) {
            return type.cast(values[position]);
        }

        @Override
        public <T> void set(int position, T value) {
            values[position] = value;
        }
    }

    /** A map's entries as the file has them: in order, and with any repeated key kept. */
    private static final class Entries extends AbstractMap<@Nullable Object, @Nullable Object> {
        private final List<Map.Entry<@Nullable Object, @Nullable Object>> entries = new ArrayList<>();

        void add(@Nullable Object key, @Nullable Object value) {
            entries.add(new SimpleEntry<>(key, value));
        }

        @Override
        public Set<Map.Entry<@Nullable Object, @Nullable Object>> entrySet() {
            return new AbstractSet<>() {
                @Override
                public Iterator<Map.Entry<@Nullable Object, @Nullable Object>> iterator() {
                    return entries.iterator();
                }

                @Override
                public int size() {
                    return entries.size();
                }
            };
        }
    }
}
