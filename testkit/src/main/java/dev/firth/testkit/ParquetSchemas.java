package dev.firth.testkit;

import dev.firth.testkit.DeltaType.ArrayOf;
import dev.firth.testkit.DeltaType.Decimal;
import dev.firth.testkit.DeltaType.MapOf;
import dev.firth.testkit.DeltaType.Primitive;
import dev.firth.testkit.DeltaType.Struct;
import dev.firth.testkit.WriteOptions.Timestamps;
import java.math.BigInteger;
import java.util.function.BiFunction;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Type.Repetition;
import org.apache.parquet.schema.Types;
import org.jspecify.annotations.Nullable;

/** Lays a Delta schema out in Parquet as Spark does: three-level lists, and field IDs on struct fields only. */
final class ParquetSchemas {
    private final Timestamps timestamps;

    ParquetSchemas(Timestamps timestamps) {
        this.timestamps = timestamps;
    }

    MessageType message(Struct schema) {
        return new MessageType(
                "spark_schema", schema.fields().stream().map(this::field).toList());
    }

    Type field(Field field) {
        Type type = type(field.physicalName(), field.type(), field.nullable());
        return field.id() == 0 ? type : type.withId(field.id());
    }

    private Type type(String name, DeltaType type, boolean nullable) {
        Repetition repetition = nullable ? Repetition.OPTIONAL : Repetition.REQUIRED;
        if (type instanceof Struct struct) {
            return Types.buildGroup(repetition)
                    .addFields(struct.fields().stream().map(this::field).toArray(Type[]::new))
                    .named(name);
        } else if (type instanceof ArrayOf array) {
            return Types.buildGroup(repetition)
                    .as(LogicalTypeAnnotation.listType())
                    .addField(Types.repeatedGroup()
                            .addField(type("element", array.element(), array.containsNull()))
                            .named("list"))
                    .named(name);
        } else if (type instanceof MapOf map) {
            return Types.buildGroup(repetition)
                    .as(LogicalTypeAnnotation.mapType())
                    .addField(Types.repeatedGroup()
                            .addField(type("key", map.key(), false))
                            .addField(type("value", map.value(), map.valueContainsNull()))
                            .named("key_value"))
                    .named(name);
        } else if (type instanceof Decimal decimal) {
            return decimal(name, decimal, repetition);
        }
        BiFunction<PrimitiveTypeName, @Nullable LogicalTypeAnnotation, Type> leaf = (physical, logical) ->
                Types.primitive(physical, repetition).as(logical).named(name);
        return switch ((Primitive) type) {
            case BOOLEAN -> leaf.apply(PrimitiveTypeName.BOOLEAN, null);
            case BYTE -> leaf.apply(PrimitiveTypeName.INT32, LogicalTypeAnnotation.intType(8, true));
            case SHORT -> leaf.apply(PrimitiveTypeName.INT32, LogicalTypeAnnotation.intType(16, true));
            case INTEGER -> leaf.apply(PrimitiveTypeName.INT32, null);
            case LONG -> leaf.apply(PrimitiveTypeName.INT64, null);
            case FLOAT -> leaf.apply(PrimitiveTypeName.FLOAT, null);
            case DOUBLE -> leaf.apply(PrimitiveTypeName.DOUBLE, null);
            case STRING -> leaf.apply(PrimitiveTypeName.BINARY, LogicalTypeAnnotation.stringType());
            case BINARY -> leaf.apply(PrimitiveTypeName.BINARY, null);
            case DATE -> leaf.apply(PrimitiveTypeName.INT32, LogicalTypeAnnotation.dateType());
            case TIMESTAMP ->
                timestamps == Timestamps.INT96
                        ? leaf.apply(PrimitiveTypeName.INT96, null)
                        : leaf.apply(
                                PrimitiveTypeName.INT64,
                                LogicalTypeAnnotation.timestampType(
                                        true, timestamps == Timestamps.MILLIS ? TimeUnit.MILLIS : TimeUnit.MICROS));
            case TIMESTAMP_NTZ ->
                leaf.apply(PrimitiveTypeName.INT64, LogicalTypeAnnotation.timestampType(false, TimeUnit.MICROS));
            case VARIANT ->
                Types.buildGroup(repetition)
                        .as(LogicalTypeAnnotation.variantType((byte) 1))
                        .required(PrimitiveTypeName.BINARY)
                        .named("value")
                        .required(PrimitiveTypeName.BINARY)
                        .named("metadata")
                        .named(name);
        };
    }

    private static Type decimal(String name, Decimal decimal, Repetition repetition) {
        LogicalTypeAnnotation annotation = LogicalTypeAnnotation.decimalType(decimal.scale(), decimal.precision());
        if (decimal.precision() <= 18) {
            return Types.primitive(
                            decimal.precision() <= 9 ? PrimitiveTypeName.INT32 : PrimitiveTypeName.INT64, repetition)
                    .as(annotation)
                    .named(name);
        }
        int length = BigInteger.TEN.pow(decimal.precision()).bitLength() / 8 + 1;
        return Types.primitive(PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY, repetition)
                .length(length)
                .as(annotation)
                .named(name);
    }
}
