package dev.firth.formats.delta;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Reads partition values from the text that a log or a folder's name gives them. For one thread. */
public final class PartitionText {
    private final @Nullable ZoneId zone;
    private final Consumer<String> warnings;
    private final TimeText time = new TimeText();

    /** With no {@code zone}, a timestamp that names none is read as UTC, with a warning. */
    public PartitionText(@Nullable ZoneId zone, Consumer<String> warnings) {
        this.zone = zone;
        this.warnings = warnings;
    }

    /** A column's text among a file's partition values, by its physical name in any case. */
    public static @Nullable String textOf(Map<String, @Nullable String> values, String name) {
        if (!values.containsKey(name)) {
            for (Map.Entry<String, @Nullable String> value : values.entrySet()) {
                if (value.getKey().equalsIgnoreCase(name)) {
                    return value.getValue();
                }
            }
        }
        return values.get(name);
    }

    /**
     * The value in Iceberg's internal form.
     *
     * @throws IllegalArgumentException if the text is not of the type
     */
    public @Nullable Object parse(String column, Type type, @Nullable String text) {
        if (text != null && text.isEmpty() && type.typeId() == Type.TypeID.STRING) {
            warnings.accept("Partition column " + column + " has an empty string in the log, which was read as null,"
                    + " as the protocol says. Spark returns it as an empty string");
        }
        try {
            return text == null || text.isEmpty() ? null : value(column, type, text);
        } catch (ArithmeticException e) {
            throw new IllegalArgumentException(text, e);
        }
    }

    private @Nullable Object value(String column, Type type, String raw) {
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
            case DATE -> time(text).day();
            case TIMESTAMP -> timestamp(column, (Types.TimestampType) type, time(text));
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

    private long timestamp(String column, Types.TimestampType type, TimeText parsed) {
        if (!type.shouldAdjustToUTC()) {
            return parsed.localMicros();
        } else if (parsed.hasOffset()) {
            return parsed.utcMicros();
        } else if (zone == null) {
            warnings.accept("Partition column " + column + " has timestamps with no zone, which were read as UTC."
                    + " If the writer ran in another zone, name it with --partition-zone");
            return parsed.localMicros();
        }
        LocalDateTime second =
                LocalDateTime.ofEpochSecond(Math.floorDiv(parsed.localMicros(), 1_000_000), 0, ZoneOffset.UTC);
        return second.atZone(zone).toEpochSecond() * 1_000_000 + Math.floorMod(parsed.localMicros(), 1_000_000);
    }
}
