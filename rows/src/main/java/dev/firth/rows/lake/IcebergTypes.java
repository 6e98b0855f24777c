package dev.firth.rows.lake;

import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.ColumnType.Kind;
import dev.firth.rows.Values;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.UUID;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.mapping.MappedField;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Iceberg's types and values as Firth's. */
public final class IcebergTypes {
    /** The label of a string that files hold as 16 bytes. */
    public static final String UUID_LABEL = "uuid";

    /** A variant whose values are its stored bytes. */
    static final ColumnType ENCODED_VARIANT = new ColumnType(Kind.VARIANT, 0, 0, List.of(), null, "encoded variant");

    private IcebergTypes() {}

    static List<TableField> fields(List<Types.NestedField> fields, @Nullable NameMapping names) {
        List<TableField> converted = new ArrayList<>();
        for (Types.NestedField field : fields) {
            Type type = field.type();
            MappedField mapped = names == null ? null : names.find(field.fieldId());
            converted.add(new TableField(
                    field.name(),
                    mapped == null ? List.of() : List.copyOf(new TreeSet<>(mapped.names())),
                    field.fieldId(),
                    of(type),
                    type.isNestedType() ? fields(type.asNestedType().fields(), names) : List.of(),
                    value(type, field.initialDefault())));
        }
        return converted;
    }

    public static ColumnType of(Type type) {
        return switch (type.typeId()) {
            case BOOLEAN -> ColumnType.BOOLEAN;
            case INTEGER -> ColumnType.INT;
            case LONG -> ColumnType.LONG;
            case FLOAT -> ColumnType.FLOAT;
            case DOUBLE -> ColumnType.DOUBLE;
            case DECIMAL ->
                ColumnType.decimal(((Types.DecimalType) type).precision(), ((Types.DecimalType) type).scale());
            case DATE -> ColumnType.DATE;
            case TIME -> ColumnType.TIME;
            case TIMESTAMP ->
                ((Types.TimestampType) type).shouldAdjustToUTC() ? ColumnType.INSTANT : ColumnType.TIMESTAMP;
            case TIMESTAMP_NANO ->
                ColumnType.of(((Types.TimestampNanoType) type).shouldAdjustToUTC() ? Kind.INSTANT : Kind.TIMESTAMP, 9);
            case STRING -> ColumnType.STRING;
            case UUID -> new ColumnType(Kind.STRING, 0, 0, List.of(), null, UUID_LABEL);
            case FIXED, BINARY, GEOMETRY, GEOGRAPHY -> ColumnType.BINARY;
            case VARIANT -> ColumnType.VARIANT;
            case UNKNOWN -> ColumnType.NULL;
            case LIST -> ColumnType.list(of(type.asListType().elementType()));
            case MAP ->
                ColumnType.map(
                        of(type.asMapType().keyType()), of(type.asMapType().valueType()));
            case STRUCT -> {
                List<Column> fields = new ArrayList<>();
                for (Types.NestedField field : type.asStructType().fields()) {
                    fields.add(new Column(field.name(), of(field.type())));
                }
                yield ColumnType.struct(fields);
            }
        };
    }

    /** From the internal form of partition values and defaults, or from that of generic records. */
    public static @Nullable Object value(Type type, @Nullable Object value) {
        if (value instanceof Number number && type.typeId() != Type.TypeID.DECIMAL) {
            return switch (type.typeId()) {
                case INTEGER, LONG -> (Object) number.longValue();
                case FLOAT -> (Object) number.floatValue();
                case DOUBLE -> (Object) number.doubleValue();
                case TIMESTAMP_NANO -> Values.ofNanos(of(type), number.longValue());
                default -> Values.ofLong(of(type), number.longValue());
            };
        } else if (value instanceof CharSequence || value instanceof UUID) {
            return value.toString();
        } else if (value instanceof ByteBuffer buffer) {
            return bytes(buffer);
        } else if (value instanceof OffsetDateTime time) {
            return time.toInstant();
        } else if (value instanceof org.apache.iceberg.variants.Variant variant) {
            ByteBuffer metadata =
                    ByteBuffer.allocate(variant.metadata().sizeInBytes()).order(ByteOrder.LITTLE_ENDIAN);
            ByteBuffer content =
                    ByteBuffer.allocate(variant.value().sizeInBytes()).order(ByteOrder.LITTLE_ENDIAN);
            variant.metadata().writeTo(metadata, 0);
            variant.value().writeTo(content, 0);
            return VariantReader.read(metadata, content);
        }
        return value != null && type.isNestedType() ? nested(type, value) : value;
    }

    static byte[] bytes(ByteBuffer buffer) {
        byte[] bytes = new byte[buffer.remaining()];
        buffer.duplicate().get(bytes);
        return bytes;
    }

    private static Object nested(Type type, Object value) {
        List<Types.NestedField> fields = type.asNestedType().fields();
        List<@Nullable Object> items = new ArrayList<>();
        if (value instanceof StructLike struct) {
            for (int i = 0; i < fields.size(); i++) {
                items.add(value(fields.get(i).type(), struct.get(i, Object.class)));
            }
            return items.toArray();
        } else if (value instanceof Map<?, ?> entries) {
            entries.forEach((key, item) -> items.add(new Object[] {
                value(fields.get(0).type(), key), value(fields.get(1).type(), item)
            }));
        } else {
            ((Collection<?>) value)
                    .forEach(item -> items.add(value(fields.get(0).type(), item)));
        }
        return items;
    }
}
