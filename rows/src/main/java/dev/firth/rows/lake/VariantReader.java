package dev.firth.rows.lake;

import dev.firth.rows.ColumnType;
import dev.firth.rows.JsonValues;
import dev.firth.rows.Values;
import dev.firth.rows.Variant;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Decodes Parquet's binary variants. */
final class VariantReader {
    private VariantReader() {}

    static Variant read(ByteBuffer metadata, ByteBuffer value) {
        return new Variant(json(new org.apache.parquet.variant.Variant(value, metadata)));
    }

    private static @Nullable Object json(org.apache.parquet.variant.Variant variant) {
        return switch (variant.getType()) {
            case OBJECT -> {
                Map<String, @Nullable Object> object = new LinkedHashMap<>();
                for (int i = 0; i < variant.numObjectElements(); i++) {
                    org.apache.parquet.variant.Variant.ObjectField field = variant.getFieldAtIndex(i);
                    object.put(field.key, json(field.value));
                }
                yield object;
            }
            case ARRAY -> {
                List<@Nullable Object> items = new ArrayList<>();
                for (int i = 0; i < variant.numArrayElements(); i++) {
                    items.add(json(variant.getElementAtIndex(i)));
                }
                yield items;
            }
            case NULL -> null;
            case BOOLEAN -> variant.getBoolean();
            case BYTE, SHORT, INT, LONG -> variant.getLong();
            case STRING -> variant.getString();
            case DECIMAL4, DECIMAL8, DECIMAL16 -> variant.getDecimal();
            case DOUBLE -> JsonValues.scalar(variant.getDouble());
            case FLOAT -> JsonValues.scalar(variant.getFloat());
            case UUID -> variant.getUUID().toString();
            case BINARY -> JsonValues.scalar(IcebergTypes.bytes(variant.getBinary()));
            case DATE -> time(ColumnType.DATE, variant.getInt());
            case TIME -> time(ColumnType.TIME, variant.getLong());
            case TIMESTAMP_TZ -> time(ColumnType.INSTANT, variant.getLong());
            case TIMESTAMP_NTZ -> time(ColumnType.TIMESTAMP, variant.getLong());
            case TIMESTAMP_NANOS_TZ -> JsonValues.scalar(Values.ofNanos(ColumnType.INSTANT, variant.getLong()));
            case TIMESTAMP_NANOS_NTZ -> JsonValues.scalar(Values.ofNanos(ColumnType.TIMESTAMP, variant.getLong()));
        };
    }

    private static @Nullable Object time(ColumnType type, long count) {
        return JsonValues.scalar(Values.ofLong(type, count));
    }
}
