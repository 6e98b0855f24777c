package dev.firth.bridge;

import dev.firth.formats.delta.AddFile;
import dev.firth.formats.iceberg.Partition;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Turns the log's partition text into tuples, each distinct one once. For one thread and one batch of files. */
final class PartitionParser {
    private final Layout layout;
    private final @Nullable ZoneId zone;
    private final Notes notes;
    private final TimeText time = new TimeText();
    private final Map<Map<String, @Nullable String>, Partition> known = new HashMap<>();

    /** With no {@code zone}, a timestamp that names none is read as UTC, with a warning. */
    PartitionParser(Layout layout, @Nullable ZoneId zone, Notes notes) {
        this.layout = layout;
        this.zone = zone;
        this.notes = notes;
    }

    Partition parse(AddFile file) {
        Partition partition = known.get(file.partitionValues());
        if (partition == null) {
            @Nullable Object[] values = new Object[layout.partitionColumns().size()];
            for (int i = 0; i < values.length; i++) {
                Column column = layout.partitionColumns().get(i);
                String text = textOf(file.partitionValues(), column.physicalName());
                if (text != null && text.isEmpty() && column.type().typeId() == Type.TypeID.STRING) {
                    notes.warn("Partition column " + column.path() + " has an empty string in the log, which was read"
                            + " as null, as the protocol says. Spark returns it as an empty string");
                }
                try {
                    values[i] = text == null || text.isEmpty() ? null : value(column, text);
                } catch (IllegalArgumentException | ArithmeticException e) {
                    throw BridgeErrors.badPartitionValue(layout.state(), file, column, String.valueOf(text));
                }
            }
            partition = Partition.of(layout.spec(), values);
            known.put(file.partitionValues(), partition);
        }
        return partition;
    }

    private static @Nullable String textOf(Map<String, @Nullable String> values, String name) {
        if (!values.containsKey(name)) {
            for (Map.Entry<String, @Nullable String> value : values.entrySet()) {
                if (value.getKey().equalsIgnoreCase(name)) {
                    return value.getValue();
                }
            }
        }
        return values.get(name);
    }

    private @Nullable Object value(Column column, String raw) {
        Type type = column.type();
        if (type.typeId() == Type.TypeID.STRING) {
            return raw;
        } else if (type.typeId() == Type.TypeID.BINARY) {
            return ByteBuffer.wrap(raw.getBytes(StandardCharsets.UTF_8));
        }
        String text = raw.strip();
        if (text.equals("__HIVE_DEFAULT_PARTITION__")) {
            // It belongs in folder names, but outside text it can mean nothing else.
            return null;
        }
        return switch (type.typeId()) {
            case BOOLEAN -> truth(text);
            case INTEGER -> Integer.parseInt(text);
            case LONG -> Long.parseLong(text);
            case FLOAT -> Float.parseFloat(javaSpelling(text));
            case DOUBLE -> Double.parseDouble(javaSpelling(text));
            case DECIMAL -> decimal((Types.DecimalType) type, text);
            case DATE -> time(text).day;
            case TIMESTAMP -> timestamp(column, time(text));
            default -> throw new IllegalArgumentException(text);
        };
    }

    private static boolean truth(String text) {
        if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
            throw new IllegalArgumentException(text);
        }
        return text.equalsIgnoreCase("true");
    }

    private static String javaSpelling(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "nan" -> "NaN";
            case "inf", "+inf", "infinity", "+infinity" -> "Infinity";
            case "-inf", "-infinity" -> "-Infinity";
            default -> text;
        };
    }

    private static BigDecimal decimal(Types.DecimalType type, String text) {
        BigDecimal value = new BigDecimal(text);
        if (value.signum() != 0
                && (Math.abs((long) value.scale()) > 100
                        || value.precision() - value.scale() > type.precision() - type.scale())) {
            throw new IllegalArgumentException(text);
        }
        return value.setScale(type.scale());
    }

    private TimeText time(String text) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        if (!time.parse(bytes, 0, bytes.length)) {
            throw new IllegalArgumentException(text);
        }
        return time;
    }

    private long timestamp(Column column, TimeText parsed) {
        if (!LeafConversions.hasZone(column.type())) {
            return parsed.localMicros;
        } else if (parsed.hasOffset) {
            return parsed.utcMicros();
        } else if (zone == null) {
            notes.warn("Partition column " + column.path() + " has timestamps with no zone, which were read as UTC."
                    + " If the writer ran in another zone, name it with --partition-zone");
            return parsed.localMicros;
        }
        LocalDateTime second =
                LocalDateTime.ofEpochSecond(Math.floorDiv(parsed.localMicros, 1_000_000), 0, ZoneOffset.UTC);
        return second.atZone(zone).toEpochSecond() * 1_000_000 + Math.floorMod(parsed.localMicros, 1_000_000);
    }
}
