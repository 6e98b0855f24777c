package dev.firth.formats.delta;

import dev.firth.formats.Json;
import dev.firth.formats.parquet.FileField;
import dev.firth.formats.parquet.LeafType;
import dev.firth.formats.parquet.ParquetFile;
import dev.firth.formats.parquet.WriterCalendar;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.parquet.io.api.Binary;
import org.jspecify.annotations.Nullable;

/** Spells a checkpoint's {@code stats_parsed} as JSON statistics, so that one set of rules judges both forms. */
final class StructStats {
    private final FileField root;
    private final WriterCalendar calendar;

    StructStats(ParquetFile file, FileField root) {
        this.root = root;
        this.calendar = WriterCalendar.of(file, ZoneOffset.UTC);
    }

    ByteBuffer toJson(Object stored) {
        return ByteBuffer.wrap(Json.write(value(root, stored)).getBytes(StandardCharsets.UTF_8));
    }

    private @Nullable Object value(FileField field, Object stored) {
        if (field.shape() == FileField.Shape.PRIMITIVE) {
            return leaf(LeafType.of(field), stored);
        } else if (field.shape() != FileField.Shape.STRUCT) {
            return null;
        }
        Map<String, @Nullable Object> object = new LinkedHashMap<>();
        Object[] values = (Object[]) stored;
        for (int i = 0; i < values.length; i++) {
            if (values[i] != null) {
                FileField child = field.children().get(i);
                object.put(child.name(), value(child, values[i]));
            }
        }
        return object;
    }

    private @Nullable Object leaf(LeafType type, Object stored) {
        return switch (type.kind()) {
            case BOOLEAN, INT, LONG -> stored;
            case DECIMAL, VARYING_DECIMAL, UNSIGNED_INT, UNSIGNED_LONG -> type.decimal(stored);
            // As a double, so that the bound holds whether or not the column has been widened since.
            case FLOAT, DOUBLE -> Double.toString(((Number) stored).doubleValue());
            case TEXT -> ((Binary) stored).toStringUsingUTF8();
            case DATE -> LocalDate.ofEpochDay(calendar.day((Integer) stored));
            case MILLIS, MICROS, NANOS, INT96 -> {
                long micros = calendar.micros(type.micros(stored), type.kind() == LeafType.Kind.INT96);
                yield Instant.ofEpochSecond(Math.floorDiv(micros, 1_000_000), Math.floorMod(micros, 1_000_000) * 1000L);
            }
            case BYTES, FIXED_BYTES, NULL, OTHER -> null;
        };
    }
}
