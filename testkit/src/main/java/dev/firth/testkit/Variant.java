package dev.firth.testkit;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.iceberg.variants.ShreddedObject;
import org.apache.iceberg.variants.ValueArray;
import org.apache.iceberg.variants.VariantMetadata;
import org.apache.iceberg.variants.VariantValue;
import org.apache.iceberg.variants.Variants;
import org.jspecify.annotations.Nullable;

/**
 * A variant, compared by meaning and not by encoding.
 *
 * @param value null (the variant null, which is no SQL null), {@code Boolean}, {@code Long}, {@code Double}, {@code
 *     String}, or a {@code List} or string-keyed {@code Map} of these
 */
public record Variant(@Nullable Object value) {
    static Variant decode(VariantValue encoded) {
        return new Variant(plain(encoded));
    }

    /** The two binary children of an unshredded variant column. */
    Row encode() {
        SortedSet<String> names = new TreeSet<>();
        collectNames(value, names);
        VariantMetadata metadata = Variants.metadata(names);
        VariantValue encoded = encoded(metadata, value);
        ByteBuffer metadataBytes = ByteBuffer.allocate(metadata.sizeInBytes()).order(ByteOrder.LITTLE_ENDIAN);
        ByteBuffer valueBytes = ByteBuffer.allocate(encoded.sizeInBytes()).order(ByteOrder.LITTLE_ENDIAN);
        metadata.writeTo(metadataBytes, 0);
        encoded.writeTo(valueBytes, 0);
        return Row.of("metadata", Bytes.of(metadataBytes.clear()), "value", Bytes.of(valueBytes.clear()));
    }

    private static void collectNames(@Nullable Object value, Set<String> names) {
        if (value instanceof Map<?, ?> object) {
            object.forEach((name, child) -> {
                names.add((String) name);
                collectNames(child, names);
            });
        } else if (value instanceof List<?> list) {
            list.forEach(child -> collectNames(child, names));
        }
    }

    private static VariantValue encoded(VariantMetadata metadata, @Nullable Object value) {
        if (value == null) {
            return Variants.ofNull();
        } else if (value instanceof Map<?, ?> map) {
            ShreddedObject object = Variants.object(metadata);
            map.forEach((name, child) -> object.put((String) name, encoded(metadata, child)));
            return object;
        } else if (value instanceof List<?> list) {
            ValueArray array = Variants.array();
            list.forEach(child -> array.add(encoded(metadata, child)));
            return array;
        } else if (value instanceof Boolean flag) {
            return Variants.of(flag.booleanValue());
        } else if (value instanceof Long number) {
            return Variants.of(number.longValue());
        } else if (value instanceof Double number) {
            return Variants.of(number.doubleValue());
        }
        return Variants.of((String) value);
    }

    private static @Nullable Object plain(VariantValue value) {
        return switch (value.type()) {
            case OBJECT -> {
                Map<String, @Nullable Object> object = new TreeMap<>();
                value.asObject()
                        .fieldNames()
                        .forEach(name -> object.put(name, plain(value.asObject().get(name))));
                yield object;
            }
            case ARRAY -> {
                List<@Nullable Object> list = new ArrayList<>();
                for (int i = 0; i < value.asArray().numElements(); i++) {
                    list.add(plain(value.asArray().get(i)));
                }
                yield list;
            }
            case INT8, INT16, INT32 -> ((Number) value.asPrimitive().get()).longValue();
            default -> value.asPrimitive().get();
        };
    }
}
