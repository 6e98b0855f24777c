package dev.firth.rows.files;

import dev.firth.rows.ColumnType;
import dev.firth.rows.Values;
import dev.firth.rows.Variant;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.apache.parquet.variant.VariantBuilder;
import org.apache.parquet.variant.VariantObjectBuilder;
import org.jspecify.annotations.Nullable;

/** Encodes Parquet's binary variants. */
public final class VariantBytes {
    private VariantBytes() {}

    record Encoded(byte[] metadata, byte[] value) {}

    /** A stored variant as one value, which {@link ParquetFormat} writes again unchanged. */
    public static byte[] pack(byte[] metadata, byte[] value) {
        return ByteBuffer.allocate(Integer.BYTES + metadata.length + value.length)
                .putInt(metadata.length)
                .put(metadata)
                .put(value)
                .array();
    }

    static Encoded unpack(byte[] packed) {
        int split = Integer.BYTES + ByteBuffer.wrap(packed).getInt();
        return new Encoded(
                Arrays.copyOfRange(packed, Integer.BYTES, split), Arrays.copyOfRange(packed, split, packed.length));
    }

    static Encoded of(Variant variant, String label) {
        VariantBuilder builder = new VariantBuilder();
        append(builder, variant.json(), label);
        org.apache.parquet.variant.Variant built = builder.build();
        return new Encoded(bytes(built.getMetadataBuffer()), bytes(built.getValueBuffer()));
    }

    /** Why Parquet cannot hold a variant, as a {@link dev.firth.rows.sink.SinkColumn.Limit} says it, or null. */
    public static @Nullable String objection(Variant variant) {
        return holds(variant.json()) ? null : "has a number of more than 38 digits, which a variant cannot hold";
    }

    /** The most bytes that a tree takes in both parts. */
    static long bound(@Nullable Object json) {
        long bytes = 24;
        if (json instanceof String text) {
            bytes += 3L * text.length();
        } else if (json instanceof List<?> items) {
            for (Object item : items) {
                bytes += bound(item);
            }
        } else if (json instanceof Map<?, ?> object) {
            for (Map.Entry<?, ?> entry : object.entrySet()) {
                bytes += bound(entry.getKey()) + bound(entry.getValue());
            }
        }
        return bytes;
    }

    private static boolean holds(@Nullable Object json) {
        if (json instanceof BigDecimal number) {
            return asDecimal(number) != null || isDouble(number);
        }
        Collection<?> items =
                json instanceof Map<?, ?> object ? object.values() : json instanceof List<?> list ? list : List.of();
        return items.stream().allMatch(VariantBytes::holds);
    }

    private static void append(VariantBuilder out, @Nullable Object json, String label) {
        if (json == null) {
            out.appendNull();
        } else if (json instanceof Boolean truth) {
            out.appendBoolean(truth);
        } else if (json instanceof String text) {
            out.appendString(text);
        } else if (json instanceof Long whole) {
            appendWhole(out, whole);
        } else if (json instanceof BigDecimal number) {
            BigDecimal exact = asDecimal(number);
            if (exact != null) {
                out.appendDecimal(exact);
            } else if (isDouble(number)) {
                out.appendDouble(number.doubleValue());
            } else {
                throw FileErrors.misfit(label, ColumnType.VARIANT, FileErrors.shown(number));
            }
        } else if (json instanceof Map<?, ?> object) {
            VariantObjectBuilder fields = out.startObject();
            object.forEach((key, item) -> {
                fields.appendKey((String) key);
                append(fields, item, label);
            });
            out.endObject();
        } else {
            VariantBuilder items = out.startArray();
            ((List<?>) json).forEach(item -> append(items, item, label));
            out.endArray();
        }
    }

    private static void appendWhole(VariantBuilder out, long whole) {
        if (whole == (byte) whole) {
            out.appendByte((byte) whole);
        } else if (whole == (short) whole) {
            out.appendShort((short) whole);
        } else if (whole == (int) whole) {
            out.appendInt((int) whole);
        } else {
            out.appendLong(whole);
        }
    }

    private static @Nullable BigDecimal asDecimal(BigDecimal number) {
        BigDecimal least = digits(number) > ParquetTypes.MAX_DIGITS ? number.stripTrailingZeros() : number;
        return digits(least) > ParquetTypes.MAX_DIGITS ? null : least.setScale(Math.max(0, least.scale()));
    }

    private static long digits(BigDecimal number) {
        return Math.max(number.scale(), (long) number.precision() - Math.min(0, number.scale()));
    }

    /** Whether a double reads back as this very number. */
    private static boolean isDouble(BigDecimal number) {
        double near = number.doubleValue();
        return Double.isFinite(near) && Values.shortest(near).compareTo(number) == 0;
    }

    private static byte[] bytes(ByteBuffer buffer) {
        byte[] bytes = new byte[buffer.remaining()];
        buffer.get(buffer.position(), bytes);
        return bytes;
    }
}
