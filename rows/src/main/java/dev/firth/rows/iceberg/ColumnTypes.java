package dev.firth.rows.iceberg;

import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.lake.IcebergTypes;
import dev.firth.storage.FirthException;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.iceberg.UpdateSchema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;

/** Firth's types as Iceberg's, and the changes of type that Iceberg allows. */
final class ColumnTypes {
    private static final int MOST_DIGITS = 38;

    private int lastId;

    /** An optional field whose IDs are unique among those that this object made. */
    Types.NestedField field(Column column) {
        return field(column, column);
    }

    static boolean needsVersion3(Type type) {
        return TypeUtil.find(type, part -> part.isVariantType() || part.typeId() == Type.TypeID.TIMESTAMP_NANO) != null;
    }

    /** A struct may gain fields, but only after those that it has. */
    static boolean widens(ColumnType type, ColumnType wider) {
        if (type.equals(wider)) {
            return true;
        } else if (type.kind() != wider.kind()) {
            return type.kind() == ColumnType.Kind.FLOAT && wider.kind() == ColumnType.Kind.DOUBLE;
        }
        return switch (type.kind()) {
            case INTEGER, DECIMAL -> type.scale() == wider.scale() && type.precision() < wider.precision();
            case LIST -> widens(type.child(0), wider.child(0));
            case MAP -> type.child(0).equals(wider.child(0)) && widens(type.child(1), wider.child(1));
            case STRUCT ->
                type.children().size() <= wider.children().size()
                        && IntStream.range(0, type.children().size())
                                .allMatch(i -> type.children()
                                                .get(i)
                                                .name()
                                                .equals(wider.children().get(i).name())
                                        && widens(type.child(i), wider.child(i)));
            default -> false;
        };
    }

    /** For a type that the field {@link #widens} to. {@code path} is the field's full name. */
    void widen(UpdateSchema update, String path, Type type, Column wider) {
        if (IcebergTypes.of(type).equals(wider.type())) {
            return;
        } else if (!type.isNestedType()) {
            update.updateColumn(path, field(wider).type().asPrimitiveType());
            return;
        }
        List<Types.NestedField> present = type.asNestedType().fields();
        List<Column> children = wider.type().children();
        for (int i = 0; i < children.size(); i++) {
            Column child = children.get(i);
            if (i < present.size()) {
                widen(update, path + "." + present.get(i).name(), present.get(i).type(), child);
            } else {
                update.addColumn(path, child.name(), field(child).type());
            }
        }
    }

    private Types.NestedField field(Column part, Column column) {
        return Types.NestedField.optional(++lastId, part.name(), type(part.type(), column));
    }

    private Type type(ColumnType type, Column column) {
        boolean nanos = type.precision() > 6;
        return switch (type.kind()) {
            case BOOLEAN -> Types.BooleanType.get();
            case INTEGER -> type.precision() > 32 ? Types.LongType.get() : Types.IntegerType.get();
            case DECIMAL -> decimal(type, column);
            case FLOAT -> Types.FloatType.get();
            case DOUBLE -> Types.DoubleType.get();
            // Inside a column, a field that is always NULL fits any type.
            case STRING, NULL ->
                type.label().equals(IcebergTypes.UUID_LABEL) ? Types.UUIDType.get() : Types.StringType.get();
            case BINARY -> Types.BinaryType.get();
            case DATE -> Types.DateType.get();
            case TIME -> {
                if (nanos) {
                    throw refusal(column, "time");
                }
                yield Types.TimeType.get();
            }
            case TIMESTAMP -> nanos ? Types.TimestampNanoType.withoutZone() : Types.TimestampType.withoutZone();
            case INSTANT -> nanos ? Types.TimestampNanoType.withZone() : Types.TimestampType.withZone();
            case VARIANT -> Types.VariantType.get();
            case LIST -> Types.ListType.ofOptional(++lastId, type(type.child(0), column));
            case MAP -> {
                int keyId = ++lastId;
                yield Types.MapType.ofOptional(
                        keyId, ++lastId, type(type.child(0), column), type(type.child(1), column));
            }
            case STRUCT -> {
                if (type.children().isEmpty()) {
                    throw refusal(column, "variant");
                }
                yield Types.StructType.of(type.children().stream()
                        .map(child -> field(child, column))
                        .toList());
            }
            case OTHER -> throw refusal(column, "string");
        };
    }

    private static Type decimal(ColumnType type, Column column) {
        int scale = Math.max(type.scale(), 0);
        int precision = Math.max(type.precision() - type.scale(), 0) + scale;
        if (type.precision() == 0 || precision > MOST_DIGITS) {
            throw refusal(column, "decimal(38," + (type.precision() == 0 ? 9 : Math.min(scale, 18)) + ")");
        }
        return Types.DecimalType.of(precision, scale);
    }

    private static FirthException refusal(Column column, String cast) {
        return LoadErrors.noType(column.name(), column.type(), column.type().isNested() ? "variant" : cast);
    }
}
