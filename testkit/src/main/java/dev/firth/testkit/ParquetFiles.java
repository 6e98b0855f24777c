package dev.firth.testkit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/** Writes rows to Parquet. The file's schema alone decides each value's encoding. */
public final class ParquetFiles {
    private static final long MICROS_PER_DAY = 86_400_000_000L;
    private static final int JULIAN_DAY_OF_EPOCH = 2_440_588;

    private ParquetFiles() {}

    /**
     * Writes a Snappy-compressed file and its folders. Rows are matched to the schema by name, ignoring case, and
     * values that the schema has no column for are left out. They are iterated once, so they may be made on demand.
     *
     * @param schema in Parquet's notation, such as {@code message m { optional int64 id = 1; }}
     */
    public static void write(Path file, String schema, Map<String, String> footer, Iterable<Row> rows) {
        write(file, MessageTypeParser.parseMessageType(schema), footer, rows, Integer.MAX_VALUE);
    }

    static void write(
            Path file, MessageType schema, Map<String, String> footer, Iterable<Row> rows, int rowsPerRowGroup) {
        Disk.unchecked(() -> Files.createDirectories(file.toAbsolutePath().getParent()));
        try (ParquetWriter<Group> writer = ExampleParquetWriter.builder(new LocalOutputFile(file))
                .withConf(new Configuration(false))
                .withType(schema)
                .withExtraMetaData(footer)
                .withCompressionCodec(CompressionCodecName.SNAPPY)
                .withRowGroupRowCountLimit(rowsPerRowGroup)
                .build()) {
            for (Row row : rows) {
                Group group = new SimpleGroup(schema);
                fillStruct(group, row.values());
                writer.write(group);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void fillStruct(Group group, Map<?, ?> values) {
        for (int i = 0; i < group.getType().getFieldCount(); i++) {
            add(group, i, lookUp(values, group.getType().getFieldName(i)));
        }
    }

    private static @Nullable Object lookUp(Map<?, ?> values, String name) {
        if (values.containsKey(name)) {
            return values.get(name);
        }
        for (Map.Entry<?, ?> entry : values.entrySet()) {
            if (name.equalsIgnoreCase((String) entry.getKey())) {
                return entry.getValue();
            }
        }
        return null;
    }

    private static void add(Group parent, int index, @Nullable Object value) {
        if (value == null) {
            return;
        }
        Type type = parent.getType().getType(index);
        if (type.isPrimitive()) {
            addLeaf(parent, index, type.asPrimitiveType(), value);
            return;
        }
        Group group = parent.addGroup(index);
        if (value instanceof List<?> list) {
            boolean threeLevels = wrapsElement(type.asGroupType());
            list.forEach(element -> add(threeLevels ? group.addGroup(0) : group, 0, element));
        } else if (value instanceof Variant variant) {
            fillStruct(group, variant.encode().values());
        } else if (value instanceof Row row) {
            fillStruct(group, row.values());
        } else if (LogicalTypeAnnotation.mapType().equals(type.getLogicalTypeAnnotation())) {
            ((Map<?, ?>) value).forEach((key, child) -> {
                Group entry = group.addGroup(0);
                add(entry, 0, key);
                add(entry, 1, child);
            });
        } else {
            fillStruct(group, (Map<?, ?>) value);
        }
    }

    /** Parquet's rule for telling a three-level list from the older layout, whose repeated field is the element. */
    private static boolean wrapsElement(GroupType list) {
        Type repeated = list.getType(0);
        return !repeated.isPrimitive()
                && repeated.asGroupType().getFieldCount() == 1
                && !repeated.getName().equals("array")
                && !repeated.getName().equals(list.getName() + "_tuple");
    }

    private static void addLeaf(Group group, int index, PrimitiveType type, Object value) {
        switch (type.getPrimitiveTypeName()) {
            case BOOLEAN -> group.add(index, (boolean) value);
            case INT32 -> group.add(index, Math.toIntExact(integer(type, value)));
            case INT64 -> group.add(index, integer(type, value));
            case FLOAT -> group.add(index, ((Number) value).floatValue());
            case DOUBLE -> group.add(index, ((Number) value).doubleValue());
            case INT96 -> {
                long micros = Values.micros(value);
                int day = Math.toIntExact(Math.floorDiv(micros, MICROS_PER_DAY)) + JULIAN_DAY_OF_EPOCH;
                group.add(index, new NanoTime(day, Math.floorMod(micros, MICROS_PER_DAY) * 1000));
            }
            case BINARY, FIXED_LEN_BYTE_ARRAY -> group.add(index, Binary.fromConstantByteArray(bytes(type, value)));
        }
    }

    private static long integer(PrimitiveType type, Object value) {
        if (value instanceof LocalDate date) {
            return date.toEpochDay();
        } else if (value instanceof BigDecimal decimal) {
            return unscaled(type, decimal).longValueExact();
        } else if (type.getLogicalTypeAnnotation() instanceof TimestampLogicalTypeAnnotation timestamp) {
            return switch (timestamp.getUnit()) {
                case MILLIS -> Math.floorDiv(Values.micros(value), 1000);
                case MICROS -> Values.micros(value);
                case NANOS -> Math.multiplyExact(Values.micros(value), 1000);
            };
        }
        return ((Number) value).longValue();
    }

    private static byte[] bytes(PrimitiveType type, Object value) {
        if (value instanceof BigDecimal decimal) {
            byte[] shortest = unscaled(type, decimal).toByteArray();
            byte[] padded = new byte[Math.max(type.getTypeLength(), shortest.length)];
            Arrays.fill(padded, (byte) (decimal.signum() < 0 ? -1 : 0));
            System.arraycopy(shortest, 0, padded, padded.length - shortest.length, shortest.length);
            return padded;
        }
        return value instanceof Bytes bytes ? bytes.toArray() : ((String) value).getBytes(StandardCharsets.UTF_8);
    }

    private static BigInteger unscaled(PrimitiveType type, BigDecimal value) {
        int scale = ((DecimalLogicalTypeAnnotation) type.getLogicalTypeAnnotation()).getScale();
        return value.setScale(scale, RoundingMode.UNNECESSARY).unscaledValue();
    }
}
