package dev.firth.rows.lake;

import dev.firth.formats.parquet.FileField;
import dev.firth.formats.parquet.LeafType;
import dev.firth.formats.parquet.ParquetFile;
import dev.firth.rows.ColumnType;
import dev.firth.rows.Variant;
import dev.firth.rows.Vector;
import dev.firth.rows.files.VariantBytes;
import dev.firth.storage.FirthException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.io.api.Binary;
import org.jspecify.annotations.Nullable;

/** Matches a table's fields with those of one file, at any depth, and refuses those whose types contradict. */
final class FieldBinder {
    private final DataFile file;
    private final DataFile.Rules rules;

    FieldBinder(DataFile file, DataFile.Rules rules) {
        this.file = file;
        this.rules = rules;
    }

    /** From a value of {@link ParquetFile#forEachRecord} to a plain one. Null stays null, and is not passed. */
    interface Converter {
        @Nullable
        Object convert(Object stored);

        default @Nullable Object convertOrNull(@Nullable Object stored) {
            return stored == null ? null : convert(stored);
        }
    }

    /** A field's position in a struct of the file, or -1 if the file does not hold it. */
    int locate(TableField field, FileField struct) {
        return field.type().kind() == ColumnType.Kind.NULL ? -1 : rules.finder().find(field, struct);
    }

    private @Nullable Object fallback(TableField field) {
        Vector.Constant constant = file.constant(field);
        return constant == null ? file.absent(field, false) : constant.value();
    }

    static boolean holdsOnlyNulls(FileField stored) {
        return stored.shape() == FileField.Shape.PRIMITIVE
                && LeafType.of(stored).kind() == LeafType.Kind.NULL;
    }

    LeafConversion leaf(TableField field, FileField stored, String path) {
        LeafConversion conversion =
                stored.shape() == FileField.Shape.PRIMITIVE ? Conversions.of(stored, field.type(), rules) : null;
        if (conversion == null) {
            throw wrongType(field, stored, path);
        }
        return conversion;
    }

    Converter converter(TableField field, FileField stored, String path) {
        ColumnType.Kind kind = field.type().kind();
        if (kind == ColumnType.Kind.NULL || holdsOnlyNulls(stored)) {
            return value -> null;
        } else if (kind == ColumnType.Kind.VARIANT) {
            return variant(field, stored, path);
        } else if (!field.type().isNested()) {
            return leaf(field, stored, path)::convert;
        } else if (kind == ColumnType.Kind.STRUCT && stored.shape() == FileField.Shape.STRUCT) {
            return struct(field, stored, path);
        } else if (kind == ColumnType.Kind.LIST && stored.isList()) {
            return each(child(field, stored, 0, path));
        } else if (kind == ColumnType.Kind.MAP && stored.shape() == FileField.Shape.MAP) {
            Converter key = child(field, stored, 0, path);
            Converter value = child(field, stored, 1, path);
            return each(entry -> {
                Object[] pair = (Object[]) entry;
                return new Object[] {key.convertOrNull(pair[0]), value.convertOrNull(pair[1])};
            });
        }
        throw wrongType(field, stored, path);
    }

    private Converter child(TableField field, FileField stored, int position, String path) {
        TableField child = field.children().get(position);
        return converter(child, stored.children().get(position), path + "." + child.name());
    }

    private static Converter each(Converter element) {
        return stored -> {
            List<?> items = (List<?>) stored;
            List<@Nullable Object> converted = new ArrayList<>(items.size());
            for (Object item : items) {
                converted.add(element.convertOrNull(item));
            }
            return converted;
        };
    }

    private Converter struct(TableField field, FileField stored, String path) {
        int count = field.children().size();
        int[] positions = new int[count];
        Converter[] converters = new Converter[count];
        @Nullable Object[] fallbacks = new Object[count];
        for (int i = 0; i < count; i++) {
            TableField child = field.children().get(i);
            positions[i] = locate(child, stored);
            if (positions[i] < 0) {
                fallbacks[i] = fallback(child);
            } else {
                converters[i] = converter(child, stored.children().get(positions[i]), path + "." + child.name());
            }
        }
        return record -> {
            @Nullable Object[] values = fallbacks.clone();
            for (int i = 0; i < count; i++) {
                if (positions[i] >= 0) {
                    values[i] = converters[i].convertOrNull(((Object[]) record)[positions[i]]);
                }
            }
            return values;
        };
    }

    private Converter variant(TableField field, FileField stored, String path) {
        boolean annotated = stored.shape() == FileField.Shape.VARIANT;
        int metadata = annotated ? 0 : stored.indexOf("metadata");
        int value = annotated ? 1 : stored.indexOf("value");
        if (metadata < 0 || value < 0) {
            throw wrongType(field, stored, path);
        }
        boolean encoded = field.type().equals(IcebergTypes.ENCODED_VARIANT);
        return record -> {
            Object[] parts = (Object[]) record;
            if (parts[value] == null) {
                return new Variant(null);
            }
            byte[] keys = ((Binary) parts[metadata]).getBytes();
            byte[] content = ((Binary) parts[value]).getBytes();
            return encoded
                    ? VariantBytes.pack(keys, content)
                    : VariantReader.read(ByteBuffer.wrap(keys), ByteBuffer.wrap(content));
        };
    }

    private FirthException wrongType(TableField field, FileField stored, String path) {
        return LakeErrors.wrongType(file.location(), path, StoredTypes.of(stored), field.type(), rules.strict());
    }
}
