package dev.firth.rows.lake;

import dev.firth.rows.Values;
import dev.firth.rows.Variant;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.variants.ShreddedObject;
import org.apache.iceberg.variants.ValueArray;
import org.apache.iceberg.variants.VariantMetadata;
import org.apache.iceberg.variants.VariantValue;
import org.apache.iceberg.variants.Variants;
import org.jspecify.annotations.Nullable;

/** Firth's values as Iceberg's writers take them. A value that its column cannot hold is refused. */
final class IcebergRecords {
    private static final int MOST_DIGITS = 38;

    private IcebergRecords() {}

    static GenericRecord record(Types.StructType type, @Nullable Object[] values, String path) {
        GenericRecord record = GenericRecord.create(type);
        List<Types.NestedField> fields = type.fields();
        for (int i = 0; i < fields.size(); i++) {
            record.set(i, value(fields.get(i), values[i], path));
        }
        return record;
    }

    private static @Nullable Object value(Types.NestedField field, @Nullable Object value, String path) {
        if (value == null) {
            if (field.isRequired()) {
                throw LakeErrors.unwritable(path + field.name(), "NULL, since it is NOT NULL");
            }
            return null;
        }
        Type type = field.type();
        if (type.isNestedType()) {
            return nested(type, value, path + field.name());
        } else if (type.typeId() == Type.TypeID.STRING && value instanceof byte[]) {
            throw LakeErrors.unwritable(path + field.name(), "text that is not UTF-8");
        } else if (type instanceof Types.FixedType fixed && ((byte[]) value).length != fixed.length()) {
            throw LakeErrors.unwritable(path + field.name(), "other than " + fixed.length() + " bytes");
        }
        try {
            return flat(type, value);
        } catch (ArithmeticException e) {
            throw LakeErrors.unwritable(path + field.name(), "a value beyond the range of " + type);
        }
    }

    private static Object flat(Type type, Object value) {
        return switch (type.typeId()) {
            case INTEGER -> Math.toIntExact((Long) value);
            case DECIMAL -> {
                BigDecimal scaled =
                        ((BigDecimal) value).setScale(((Types.DecimalType) type).scale(), RoundingMode.UNNECESSARY);
                if (scaled.precision() > ((Types.DecimalType) type).precision()) {
                    throw new ArithmeticException();
                }
                yield scaled;
            }
            case DATE -> Math.toIntExact(((LocalDate) value).toEpochDay());
            case TIME -> ((LocalTime) value).toNanoOfDay() / 1000;
            case TIMESTAMP -> count(Values.onTimeLine(value), 1000);
            case TIMESTAMP_NANO -> count(Values.onTimeLine(value), 1);
            case UUID -> UUID.fromString((String) value);
            case FIXED, BINARY, GEOMETRY, GEOGRAPHY -> ByteBuffer.wrap((byte[]) value);
            case VARIANT -> value instanceof Variant variant ? encode(variant) : value;
            default -> value;
        };
    }

    private static long count(Instant time, int unitNanos) {
        long perSecond = 1_000_000_000 / unitNanos;
        // The earliest second that 64 bits reach into does not fit them whole.
        int borrowed = time.getEpochSecond() < 0 ? 1 : 0;
        return Math.addExact(
                Math.multiplyExact(time.getEpochSecond() + borrowed, perSecond),
                time.getNano() / unitNanos - borrowed * perSecond);
    }

    private static Object nested(Type type, Object value, String name) {
        List<Types.NestedField> fields = type.asNestedType().fields();
        String path = name + ".";
        if (type.isStructType()) {
            return record(type.asStructType(), (Object[]) value, path);
        } else if (type.isListType()) {
            List<@Nullable Object> items = new ArrayList<>();
            ((List<?>) value).forEach(item -> items.add(value(fields.get(0), item, path)));
            return items;
        }
        Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
        for (Object entry : (List<?>) value) {
            Object[] pair = (Object[]) entry;
            entries.put(value(fields.get(0), pair[0], path), value(fields.get(1), pair[1], path));
        }
        if (entries.size() < ((List<?>) value).size()) {
            throw LakeErrors.unwritable(name, "a map that has a key twice");
        }
        return entries;
    }

    private static org.apache.iceberg.variants.Variant encode(Variant variant) {
        Set<String> keys = new TreeSet<>();
        collectKeys(variant.json(), keys);
        VariantMetadata metadata = Variants.metadata(keys);
        return org.apache.iceberg.variants.Variant.of(metadata, encode(variant.json(), metadata));
    }

    private static void collectKeys(@Nullable Object json, Set<String> keys) {
        if (json instanceof Map<?, ?> object) {
            object.forEach((key, item) -> {
                keys.add((String) key);
                collectKeys(item, keys);
            });
        } else if (json instanceof List<?> items) {
            items.forEach(item -> collectKeys(item, keys));
        }
    }

    private static VariantValue encode(@Nullable Object json, VariantMetadata metadata) {
        if (json instanceof Map<?, ?> entries) {
            ShreddedObject object = Variants.object(metadata);
            entries.forEach((key, item) -> object.put((String) key, encode(item, metadata)));
            return object;
        } else if (json instanceof List<?> items) {
            ValueArray array = Variants.array();
            items.forEach(item -> array.add(encode(item, metadata)));
            return array;
        } else if (json instanceof BigDecimal number) {
            return encode(number);
        } else if (json instanceof Long whole) {
            return Variants.of(whole.longValue());
        } else if (json instanceof Boolean truth) {
            return Variants.of(truth.booleanValue());
        }
        return json == null ? Variants.ofNull() : Variants.of((String) json);
    }

    private static VariantValue encode(BigDecimal number) {
        long whole = (long) number.precision() - number.scale();
        if (Math.max(whole, 0) + Math.max(number.scale(), 0) <= MOST_DIGITS) {
            return Variants.of(number.scale() < 0 ? number.setScale(0, RoundingMode.UNNECESSARY) : number);
        }
        double near = number.doubleValue();
        if (!Double.isFinite(near) || Values.shortest(near).compareTo(number) != 0) {
            throw new ArithmeticException();
        }
        return Variants.of(near);
    }
}
