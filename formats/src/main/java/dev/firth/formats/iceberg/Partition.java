package dev.firth.formats.iceberg;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** A partition tuple, with values in Iceberg's internal form, encoded once for all the files that share it. */
public final class Partition {
    private final @Nullable Object[] values;
    final byte[] encoded;

    private Partition(@Nullable Object[] values, byte[] encoded) {
        this.values = values;
        this.encoded = encoded;
    }

    /** Takes over the array. */
    public static Partition of(IdentitySpec spec, @Nullable Object[] values) {
        AvroBuffer out = new AvroBuffer(32);
        for (int i = 0; i < values.length; i++) {
            Object value = values[i];
            if (value == null) {
                out.writeAbsent();
            } else {
                out.writePresent();
                write(out, spec.fields().get(i).type(), value);
            }
        }
        return new Partition(values, out.toArray());
    }

    /** Returns {@code previous} itself if the next bytes repeat it. */
    static Partition read(IdentitySpec spec, AvroCursor in, @Nullable Partition previous) {
        int start = in.position;
        if (previous != null) {
            int end = start + previous.encoded.length;
            if (end <= in.bytes.length && Arrays.equals(in.bytes, start, end, previous.encoded, 0, end - start)) {
                in.position = end;
                return previous;
            }
        }
        @Nullable Object[] values = new Object[spec.fields().size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = in.isPresent() ? read(in, spec.fields().get(i).type()) : null;
        }
        return new Partition(values, Arrays.copyOfRange(in.bytes, start, in.position));
    }

    /** The values of the identity partitions of any writer's file, by the IDs of their columns. */
    public static Map<Integer, @Nullable Object> identities(ContentFile<?> file, PartitionSpec spec) {
        Map<Integer, @Nullable Object> values = new TreeMap<>();
        List<PartitionField> fields = spec.fields();
        for (int i = 0; i < fields.size(); i++) {
            if (fields.get(i).transform().isIdentity()) {
                values.put(fields.get(i).sourceId(), file.partition().get(i, Object.class));
            }
        }
        return values;
    }

    public @Nullable Object get(int position) {
        return values[position];
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Partition partition && Arrays.equals(encoded, partition.encoded);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(encoded);
    }

    private static void write(AvroBuffer out, Type type, Object value) {
        switch (type.typeId()) {
            case BOOLEAN -> out.writeLittleEndian((Boolean) value ? 1 : 0, 1);
            case INTEGER, DATE, LONG, TIMESTAMP -> out.writeLong(((Number) value).longValue());
            case FLOAT -> out.writeLittleEndian(Float.floatToIntBits((Float) value), 4);
            case DOUBLE -> out.writeLittleEndian(Double.doubleToLongBits((Double) value), 8);
            case STRING -> out.writeString((String) value);
            case BINARY -> {
                ByteBuffer buffer = ((ByteBuffer) value).duplicate();
                byte[] bytes = new byte[buffer.remaining()];
                buffer.get(bytes);
                out.writeBytes(bytes);
            }
            case DECIMAL -> {
                byte[] digits = ((BigDecimal) value).unscaledValue().toByteArray();
                for (int i = digits.length; i < width(type); i++) {
                    out.writeLittleEndian(digits[0] >> 7, 1);
                }
                out.writeRaw(digits);
            }
            default -> throw new IllegalArgumentException("Cannot partition by " + type);
        }
    }

    private static Object read(AvroCursor in, Type type) {
        return switch (type.typeId()) {
            case BOOLEAN -> in.readLittleEndian(1) != 0;
            case INTEGER, DATE -> in.readInt();
            case LONG, TIMESTAMP -> in.readLong();
            case FLOAT -> Float.intBitsToFloat((int) in.readLittleEndian(4));
            case DOUBLE -> Double.longBitsToDouble(in.readLittleEndian(8));
            case STRING -> in.readString();
            case BINARY -> ByteBuffer.wrap(in.readBytes());
            case DECIMAL ->
                new BigDecimal(new BigInteger(in.readFixed(width(type))), ((Types.DecimalType) type).scale());
            default -> throw new IllegalArgumentException("Cannot partition by " + type);
        };
    }

    private static int width(Type decimal) {
        return TypeUtil.decimalRequiredBytes(((Types.DecimalType) decimal).precision());
    }
}
