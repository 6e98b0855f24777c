package dev.firth.testkit;

import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Converts between Iceberg's generic values and {@link Row}'s. A value of the wrong class stays wrong, so that it shows. */
final class IcebergValues {
    private IcebergValues() {}

    /** Takes the named columns only, since a reader may have added some of its own. */
    static Row row(Types.StructType struct, Record record) {
        Map<String, @Nullable Object> values = new LinkedHashMap<>();
        struct.fields().forEach(field -> values.put(field.name(), value(record.getField(field.name()))));
        return new Row(values);
    }

    static @Nullable Object value(@Nullable Object value) {
        if (value instanceof Record record) {
            return row(record.struct(), record);
        } else if (value instanceof List<?> list) {
            return list.stream().map(IcebergValues::value).toList();
        } else if (value instanceof Map<?, ?> map) {
            Map<@Nullable Object, @Nullable Object> result = new LinkedHashMap<>();
            map.forEach((key, child) -> result.put(value(key), value(child)));
            return result;
        } else if (value instanceof ByteBuffer buffer) {
            return Bytes.of(buffer);
        } else if (value instanceof byte[] bytes) {
            return Bytes.of(bytes);
        } else if (value instanceof OffsetDateTime time) {
            return time.toInstant();
        } else if (value instanceof org.apache.iceberg.variants.Variant variant) {
            return Variant.decode(variant.value());
        }
        return value;
    }

    /** The form that {@code Expressions} takes. */
    static Object literal(Object value) {
        if (value instanceof LocalDate date) {
            return Math.toIntExact(date.toEpochDay());
        } else if (value instanceof Instant || value instanceof LocalDateTime) {
            return Values.micros(value);
        }
        return value instanceof Bytes bytes ? ByteBuffer.wrap(bytes.toArray()) : value;
    }
}
