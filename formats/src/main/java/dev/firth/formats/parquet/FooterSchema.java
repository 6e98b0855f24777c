package dev.firth.formats.parquet;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Types;
import org.jspecify.annotations.Nullable;

/** Turns a footer's flat list of schema elements into parquet-java's tree. */
final class FooterSchema {
    private FooterSchema() {}

    static MessageType parse(List<SchemaElement> elements) {
        Iterator<SchemaElement> rest = elements.iterator();
        SchemaElement root = rest.next();
        return new MessageType(root.name, children(root, rest));
    }

    private static List<Type> children(SchemaElement parent, Iterator<SchemaElement> rest) {
        List<Type> children = new ArrayList<>();
        for (int i = 0; i < parent.num_children; i++) {
            SchemaElement element = rest.next();
            Type.Repetition repetition = Type.Repetition.valueOf(element.repetition_type.name());
            Types.Builder<?, ? extends Type> builder = element.type == null
                    ? Types.buildGroup(repetition)
                            .addFields(children(element, rest).toArray(new Type[0]))
                    : Types.primitive(physical(element), repetition).length(element.type_length);
            LogicalTypeAnnotation annotation = element.isSetLogicalType() ? logical(element.logicalType) : null;
            if (annotation == null && element.isSetConverted_type()) {
                annotation = converted(element);
            }
            if (annotation != null) {
                builder.as(annotation);
            }
            if (element.isSetField_id()) {
                builder.id(element.field_id);
            }
            children.add(builder.named(element.name));
        }
        // A shredded variant's metadata is needed to read its other parts. Columns are found by path, so order is free.
        if (children.size() <= 3
                && children.stream().anyMatch(child -> child.getName().equals("typed_value"))) {
            children.sort(Comparator.comparing(child -> !child.getName().equals("metadata")));
        }
        return children;
    }

    private static PrimitiveTypeName physical(SchemaElement element) {
        return element.type == org.apache.parquet.format.Type.BYTE_ARRAY
                ? PrimitiveTypeName.BINARY
                : PrimitiveTypeName.valueOf(element.type.name());
    }

    private static @Nullable LogicalTypeAnnotation logical(LogicalType type) {
        if (type.getSetField() == null) {
            return null;
        }
        return switch (type.getSetField()) {
            case STRING -> LogicalTypeAnnotation.stringType();
            case ENUM -> LogicalTypeAnnotation.enumType();
            case JSON -> LogicalTypeAnnotation.jsonType();
            case BSON -> LogicalTypeAnnotation.bsonType();
            case UUID -> LogicalTypeAnnotation.uuidType();
            case FLOAT16 -> LogicalTypeAnnotation.float16Type();
            case UNKNOWN -> LogicalTypeAnnotation.unknownType();
            case LIST -> LogicalTypeAnnotation.listType();
            case MAP -> LogicalTypeAnnotation.mapType();
            case VARIANT -> LogicalTypeAnnotation.variantType((byte) 1);
            case DATE -> LogicalTypeAnnotation.dateType();
            case DECIMAL -> LogicalTypeAnnotation.decimalType(type.getDECIMAL().scale, type.getDECIMAL().precision);
            case INTEGER -> LogicalTypeAnnotation.intType(type.getINTEGER().bitWidth, type.getINTEGER().isSigned);
            case TIME -> LogicalTypeAnnotation.timeType(type.getTIME().isAdjustedToUTC, unit(type.getTIME().unit));
            case TIMESTAMP ->
                LogicalTypeAnnotation.timestampType(
                        type.getTIMESTAMP().isAdjustedToUTC, unit(type.getTIMESTAMP().unit));
            default -> null;
        };
    }

    private static TimeUnit unit(org.apache.parquet.format.TimeUnit unit) {
        return unit.isSetMILLIS() ? TimeUnit.MILLIS : unit.isSetMICROS() ? TimeUnit.MICROS : TimeUnit.NANOS;
    }

    private static LogicalTypeAnnotation converted(SchemaElement element) {
        return switch (element.converted_type) {
            case UTF8 -> LogicalTypeAnnotation.stringType();
            case ENUM -> LogicalTypeAnnotation.enumType();
            case JSON -> LogicalTypeAnnotation.jsonType();
            case BSON -> LogicalTypeAnnotation.bsonType();
            case LIST -> LogicalTypeAnnotation.listType();
            case MAP -> LogicalTypeAnnotation.mapType();
            case MAP_KEY_VALUE -> LogicalTypeAnnotation.MapKeyValueTypeAnnotation.getInstance();
            case DATE -> LogicalTypeAnnotation.dateType();
            case DECIMAL -> LogicalTypeAnnotation.decimalType(element.scale, element.precision);
            case TIME_MILLIS -> LogicalTypeAnnotation.timeType(true, TimeUnit.MILLIS);
            case TIME_MICROS -> LogicalTypeAnnotation.timeType(true, TimeUnit.MICROS);
            case TIMESTAMP_MILLIS -> LogicalTypeAnnotation.timestampType(true, TimeUnit.MILLIS);
            case TIMESTAMP_MICROS -> LogicalTypeAnnotation.timestampType(true, TimeUnit.MICROS);
            case INTERVAL -> LogicalTypeAnnotation.intervalType();
            case INT_8 -> LogicalTypeAnnotation.intType(8, true);
            case INT_16 -> LogicalTypeAnnotation.intType(16, true);
            case INT_32 -> LogicalTypeAnnotation.intType(32, true);
            case INT_64 -> LogicalTypeAnnotation.intType(64, true);
            case UINT_8 -> LogicalTypeAnnotation.intType(8, false);
            case UINT_16 -> LogicalTypeAnnotation.intType(16, false);
            case UINT_32 -> LogicalTypeAnnotation.intType(32, false);
            case UINT_64 -> LogicalTypeAnnotation.intType(64, false);
        };
    }
}
